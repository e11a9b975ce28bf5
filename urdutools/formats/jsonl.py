"""JSON Lines. A record is edited in place, so what is not ours keeps its very bytes."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from json.encoder import encode_basestring
from typing import Any, NamedTuple

import numpy as np

from urdutools.arrays.pieces import Column, weave, where
from urdutools.arrays.types import Index
from urdutools.errors import InputError, OptionError
from urdutools.formats.documents import Origin
from urdutools.formats.jsontext import DECODER, list_items, with_value
from urdutools.formats.rows import Row, tables_of
from urdutools.formats.sniff import plain_name
from urdutools.formats.table import Table
from urdutools.streams.blocks import Block
from urdutools.tokens import Annotation, Tokens, line_ends

SENTENCES = "sentences"

_BETWEEN = b"\n\n"  # What parts the records' texts. A blank line ends even a wrapped paragraph.


class Record(NamedTuple):
    line: str  # As it was written.
    number: int  # Of that line in its file.
    id: str  # Empty if it has none.
    text: str
    has_sentences: bool


@dataclass
class Records:
    """A block's records, as `Documents`."""

    block: Block
    records: list[Record]

    @cached_property
    def ids(self) -> Sequence[str]:
        return [record.id for record in self.records]

    @cached_property
    def _texts(self) -> list[bytes]:
        return [record.text.encode() for record in self.records]

    def text(self) -> bytes:
        return _BETWEEN.join([*self._texts, b""])

    def first_lines(self) -> Index:
        return np.cumsum([0, *(text.count(b"\n") + len(_BETWEEN) for text in self._texts)])

    def with_text(self, text: bytes) -> bytes:
        line_starts = np.append(0, line_ends(text) + 1)
        bounds = line_starts.take(self.first_lines()).tolist()
        lines = []
        for record, old, (start, end) in zip(self.records, self._texts, pairwise(bounds), strict=True):
            new = text[start : end - len(_BETWEEN)]
            line = record.line
            if new != old:
                line = with_value(line, self.block.layout.field, encode_basestring(new.decode()))
            lines.append(line.encode())
        return b"\n".join([*lines, b""])

    def origin(self, lines: Index) -> Origin:
        owners = self.first_lines().searchsorted(lines, "right") - 1
        numbers = np.array([record.number for record in self.records], np.intp)
        return Origin(self.block, lambda: numbers.take(owners), self, owners)


def read_documents(block: Block) -> Records:
    lines = (line.strip(" \t\r\N{ZERO WIDTH NO-BREAK SPACE}") for line in block.check_decoded().split("\n"))
    return Records(block, [_record(line, block, index) for index, line in enumerate(lines) if line])


def _record(line: str, block: Block, index: int) -> Record:
    try:
        values = DECODER.decode(line)
    except (json.JSONDecodeError, RecursionError) as error:
        cause = f"{error.msg} at column {error.colno}" if isinstance(error, ValueError) else "nested too deep"
        raise block.error(f"broken JSON ({cause}); each line must be one whole object", index) from None
    if not isinstance(values, dict):
        raise block.error("the line is not a JSON object; JSONL has one a line", index)
    text = values.get(block.layout.field)
    if not isinstance(text, str):
        raise block.error(f"the record has no text under {block.layout.field!r}; name its key with --field", index)
    name = values.get("id")
    if "\\" in line and ("\\ud" in line or "\\uD" in line):  # Only such an escape can give a surrogate.
        try:
            f"{text}{name}".encode()
        except UnicodeEncodeError:
            raise block.error("the text holds half a surrogate pair; mend the \\u escape", index) from None
    if isinstance(name, bytes):  # A number.
        name = name.decode()
    return Record(line, block.line + index, name if isinstance(name, str) else "", text, SENTENCES in values)


def posts(block: Block) -> tuple[list[bytes], bytes, Index]:
    """A block's records or filled lines, their texts as one, and the line of that text at which each starts."""
    if block.layout.format == "jsonl":
        documents = read_documents(block)
        return [record.line.encode() for record in documents.records], documents.text(), documents.first_lines()
    block.check_decoded()
    lines = list(filter(bytes.strip, block.data.split(b"\n")))
    return lines, b"\n".join([*lines, b""]), np.arange(len(lines) + 1)


def read_tables(block: Block) -> Iterator[Table]:
    """The sentences that `tokenize` or `tag` wrote into each record, or else its text, taken as tokenized."""
    rows: list[Row] = []
    keys: list[str] = []  # Those of the first sentence, which all must have.
    for record in read_documents(block).records:
        untagged = [{"tokens": line.split()} for line in record.text.split("\n")]
        try:
            for sentence in json.loads(record.line).get(SENTENCES, untagged):
                keys = keys or ["tokens", *(key for key in sentence if key != "tokens")]
                rows += [(record.number, cells) for cells in _token_cells(sentence, keys)]
                rows.append((record.number, []))
        except (ValueError, LookupError, TypeError, AttributeError):
            cause = f"{SENTENCES!r} must hold objects with the same keys, each a list as long as 'tokens'"
            raise InputError(cause, block.source, record.number) from None
    return tables_of(rows, ["form", *map(plain_name, keys[1:])], block.source)


def _token_cells(sentence: dict[str, Any], keys: list[str]) -> list[list[str]]:
    columns = [sentence[key] for key in keys]
    if len(sentence.keys()) != len(keys) or not all(isinstance(column, list) for column in columns):
        raise ValueError
    return [list(map(str, cells)) for cells in zip(*columns, strict=True)]


def write(tokens: Tokens, origin: Origin) -> bytes:
    if isinstance(origin.documents, Records) and origin.owners is not None:
        return _with_sentences(origin.documents.records, tokens, origin.owners)
    if not origin.converted:
        block = origin.block
        raise OptionError(f"only JSONL can be written as JSONL, and {block.source} is {block.layout.format}")
    records = [
        Record(json.dumps({"text": text}, ensure_ascii=False), number=0, id="", text=text, has_sentences=False)
        for text in tokens.texts.strings()
    ]
    return _with_sentences(records, tokens, np.arange(len(records)))


def _with_sentences(records: Sequence[Record], tokens: Tokens, owners: Index) -> bytes:
    """The records, each with its sentences as objects of equally long lists. `owners` has each sentence's record."""
    follows_another = np.diff(owners, prepend=-1) == 0
    columns: list[Column] = [where(follows_another, b",")]
    for index, annotation in enumerate([Annotation("tokens", tokens.forms), *tokens.annotations]):
        opening = f"{',' if index else '{'}{encode_basestring(annotation.field)}:[".encode()
        items = list_items(annotation.values, tokens.bounds, numbers=annotation.field.endswith("Confidence"))
        columns += [opening, items, b"]"]
    sentences = weave(*columns, b"}")

    data = bytes(sentences.data)
    first_sentences = owners.searchsorted(np.arange(len(records) + 1))
    bounds = np.append(sentences.starts, len(data)).take(first_sentences).tolist()
    output = []
    for record, (start, end) in zip(records, pairwise(bounds), strict=True):
        if record.has_sentences:
            output.append(with_value(record.line, SENTENCES, f"[{data[start:end].decode()}]").encode() + b"\n")
        else:
            unclosed = record.line[:-1].encode()
            output += [unclosed, b',"%b":[' % SENTENCES.encode(), data[start:end], b"]}\n"]
    return b"".join(output)
