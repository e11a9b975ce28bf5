"""Reads the comments of CoNLL-U, for a conversion to JSONL."""

import re
from collections.abc import Collection

from urdutools.formats.table import Table

_KEYED = re.compile(r"(?:meta::)?([^=]*[^= ]) ?= ?(.*)")
# A record's `id` is its document's, and its `text` is the tokens with spaces between.
_RECORD_KEYS = {"newdoc id": "id", "text": "sentence_text"}
_OTHERS = "comments"
_REMARK = re.compile(rb"\n#(?! ?(?:sent_id|text) ?=)")


def has_remarks(table: Table) -> bool:
    """Whether any comment says more than a sentence's id and text, which a conversion back makes anew."""
    return table.conllu and bool(_REMARK.search(b"\n" + table.data))


def sentence_comments(table: Table) -> list[list[str]]:
    """Those of each sentence, without the `#`. Any after the last sentence go with that."""
    comments: list[list[str]] = [[] for _ in table.sizes]
    lines = (table.grid.first_bytes == ord("#")).nonzero()[0]
    owners = table.sentences_before(lines).clip(max=len(comments) - 1)
    for owner, comment in zip(owners.tolist(), table.lines().take(lines).list(), strict=True):
        comments[owner].append(comment[1:].decode().strip())
    return comments


def as_record(text: str, comments: list[str], reserved: Collection[str]) -> dict[str, object]:
    """A comment `key = value` gives a key. The rest, and any whose key is taken, are listed under one."""
    record: dict[str, object] = {"text": text}
    others = []
    for comment in comments:
        if comment == f"text = {text}":
            continue
        keyed = _KEYED.fullmatch(comment)
        key = _RECORD_KEYS.get(keyed[1], keyed[1]) if keyed else _OTHERS
        if keyed and key not in (*record, *reserved, _OTHERS):
            record[key] = keyed[2]
        else:
            others.append(comment)
    return record | {_OTHERS: others} if others else record
