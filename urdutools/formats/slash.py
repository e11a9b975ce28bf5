"""Slash: a sentence a line, as word/TAG word/TAG. With several models, each word has several tags."""

import re
from collections.abc import Collection

from urdutools.arrays.fusing import fused
from urdutools.arrays.pieces import Coded, join, where
from urdutools.arrays.vocabulary import coded
from urdutools.errors import InputError
from urdutools.formats.columns import each_after
from urdutools.formats.documents import Origin
from urdutools.formats.table import Table, table_of
from urdutools.streams.blocks import Block
from urdutools.tokens import Annotation, Tokens

_TAG = re.compile(rb"[A-Z]\S+|[OX_]|[01]\.\d{3}|\d+:\d+")  # A label, a confidence or a range.
_MANY_WORDS = 5  # So many different words do not all have a slash of their own by chance.


def read_table(block: Block) -> Table:
    sentences = [line.split() for line in block.data.split(b"\n")[:-1]]
    tags = _tag_count({word for words in sentences for word in words})
    rows = ((index, [_cells(word, tags, block, index) for word in words]) for index, words in enumerate(sentences))
    return table_of(block, rows, width=1 + tags)


def _tag_count(words: Collection[bytes]) -> int:
    """As many tags as every word has. Other slashes belong to the forms, as in 1/2/NUM."""
    count = 1
    while words:
        rows = [word.rsplit(b"/", count + 1) for word in words]
        if not all(len(row) == count + 2 and all(row) for row in rows):
            break
        parts = {row[1] for row in rows}
        are_many = len(rows) >= _MANY_WORDS and not all(map(bytes.isdigit, parts))
        if not are_many and not all(map(_TAG.fullmatch, parts)):
            break
        count += 1
    return count


def _cells(word: bytes, tags: int, block: Block, index: int) -> list[bytes]:
    cells = word.rsplit(b"/", tags)
    if len(cells) <= tags or not all(cells):
        raise block.error(f"{word.decode()[:20]!r} is not word/TAG; give each word a tag", index)
    return cells


def write(tokens: Tokens, origin: Origin) -> bytes:
    if not len(tokens):
        return b""
    annotations = tokens.annotations
    if isinstance(tokens, Table) and tokens.block.layout.format == "slash":  # New tags follow the old ones.
        annotations = [*(Annotation("", tokens.column(index)) for index in range(1, tokens.width)), *annotations]
    if not annotations:
        raise origin.block.error("has no tags to write after slashes; use --to text", 0)
    # A space would part a form from its tag, so `_` stands for it.
    forms = tokens.forms._replace(data=bytes(tokens.forms.data).replace(b" ", b"_"))
    tags = [_checked(annotation, origin.block) for annotation in annotations]
    return join(forms, *fused(*each_after(b"/", tags), where(tokens.last, b"\n", b" ")))


def _checked(annotation: Annotation, block: Block) -> Annotation:
    values, ids = annotation.values if isinstance(annotation.values, Coded) else coded(annotation.values)
    for index, value in enumerate(values):
        if b"/" in value and index in ids:
            raise InputError(f"the tag {value.decode()!r} has a slash of its own; use --to columns", block.source)
    return annotation._replace(values=Coded([value.replace(b" ", b"_") or b"_" for value in values], ids))
