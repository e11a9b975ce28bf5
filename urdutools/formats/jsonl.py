"""Reads and writes JSON Lines. A record is edited in place, so what is not ours keeps its very bytes."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from json.encoder import encode_basestring

import numpy as np

from urdutools.arrays.pieces import Coded, Column, Pieces, weave, where
from urdutools.arrays.types import Index
from urdutools.streams.blocks import Block
from urdutools.tokens import Annotation, Tokens

SENTENCES = "sentences"

# Numbers are read as their bytes: an id keeps its digits, and none is too long to parse.
_DECODER = json.JSONDecoder(parse_int=str.encode, parse_float=str.encode)
_PUNCTUATION = re.compile(r"[ \t\r]*[{:,][ \t\r]*")
_NEEDS_ESCAPE = np.zeros(256, bool)
_NEEDS_ESCAPE[[*range(32), ord('"'), ord("\\")]] = True
_BETWEEN = b"\n\n"  # A blank line ends even a wrapped paragraph.


@dataclass
class Records:
    lines: list[str]
    numbers: list[int]  # Each record's line in the source.
    ids: list[str]  # Its "id", or nothing.
    texts: list[str]
    has_sentences: list[bool]
    field: str

    @classmethod
    def of(cls, block: Block) -> "Records":
        records = cls([], [], [], [], [], block.layout.field)
        for index, line in enumerate(block.check_decoded().split("\n")):
            if not (line := line.strip(" \t\r\N{ZERO WIDTH NO-BREAK SPACE}")):
                continue
            try:
                record = _DECODER.decode(line)
            except (json.JSONDecodeError, RecursionError) as error:
                cause = f"{error.msg} at column {error.colno}" if isinstance(error, ValueError) else "nested too deep"
                raise block.error(f"broken JSON ({cause}); each line must be one whole object", index) from None
            if not isinstance(record, dict):
                raise block.error("the line is not a JSON object; JSONL has one a line", index)
            if not isinstance(text := record.get(records.field), str):
                raise block.error(f"the record has no text under {records.field!r}; name its key with --field", index)
            name = record.get("id")
            if "\\" in line and ("\\ud" in line or "\\uD" in line):
                try:
                    f"{text}{name}".encode()
                except UnicodeEncodeError:
                    raise block.error("the text holds half a surrogate pair; mend the \\u escape", index) from None
            records.lines.append(line)
            records.numbers.append(block.line + index)
            records.ids.append(name if isinstance(name, str) else name.decode() if isinstance(name, bytes) else "")
            records.texts.append(text)
            records.has_sentences.append(SENTENCES in record)
        return records

    @cached_property
    def _encoded(self) -> list[bytes]:
        return list(map(str.encode, self.texts))

    def text(self) -> bytes:
        """All the texts as one."""
        return _BETWEEN.join([*self._encoded, b""])

    def first_lines(self) -> Index:
        """The line of `text()`, from 0, at which each text starts, and then the number of lines."""
        return np.cumsum([0, *(text.count(b"\n") + len(_BETWEEN) for text in self._encoded)])

    def with_text(self, text: bytes, breaks: Index) -> bytes:
        """The records with their texts taken from a changed `text()`, whose line `breaks` are given."""
        edges = np.append(0, breaks + 1).take(self.first_lines()).tolist()
        texts = (text[start : end - len(_BETWEEN)] for start, end in pairwise(edges))
        edited = (
            line if new == old else _with_value(line, self.field, encode_basestring(new.decode()))
            for line, old, new in zip(self.lines, self._encoded, texts, strict=True)
        )
        return b"\n".join([*map(str.encode, edited), b""])

    def with_sentences(self, tokens: Tokens, annotations: Sequence[Annotation], owners: Index) -> bytes:
        """The records, each with the sentences that it `owns` as objects of equally long lists."""
        columns: list[Column] = [where(np.diff(owners, prepend=-1) == 0, b",")]
        for index, annotation in enumerate([Annotation("tokens", tokens.forms), *annotations]):
            opening = f"{',' if index else '{'}{encode_basestring(annotation.field)}:[".encode()
            columns += [opening, _lists(annotation, tokens), b"]"]
        sentences = weave(*columns, b"}")
        edges = np.append(sentences.starts, len(sentences.data)).take(
            owners.searchsorted(np.arange(len(self.lines) + 1))
        )
        output, data = [], bytes(sentences.data)
        for line, had, (start, end) in zip(self.lines, self.has_sentences, pairwise(edges.tolist()), strict=True):
            if had:
                output.append(_with_value(line, SENTENCES, f"[{data[start:end].decode()}]").encode() + b"\n")
            else:
                output += [line[:-1].encode(), b',"%b":[' % SENTENCES.encode(), data[start:end], b"]}\n"]
        return b"".join(output)


def posts(block: Block) -> tuple[list[bytes], bytes, Index]:
    """A block's records or filled lines, their texts as one, and the line of that text at which each starts."""
    if block.layout.format == "jsonl":
        records = Records.of(block)
        return [line.encode() for line in records.lines], records.text(), records.first_lines()
    block.check_decoded()
    lines = list(filter(bytes.strip, block.data.split(b"\n")))
    return lines, b"\n".join([*lines, b""]), np.arange(len(lines) + 1)


def _lists(annotation: Annotation, tokens: Tokens) -> Pieces:
    """For each sentence, the items of a JSON list of its values."""
    values, quote = annotation.values, b"" if annotation.field.endswith("Confidence") else b'"'
    if isinstance(values, Coded):
        items = weave(Coded([quote + _escaped(value) + quote + b"," for value in values.values], values.ids))
    else:
        items = weave(_escaped_pieces(values), b'","')
        items = Pieces(b'"' + bytes(items.data), items.starts, items.lengths)
    starts = items.starts.take(tokens.bounds[:-1])
    return Pieces(items.data, starts, items.ends.take(tokens.bounds[1:] - 1) - starts - 1)


def _escaped(value: bytes) -> bytes:
    return encode_basestring(value.decode())[1:-1].encode()


def _escaped_pieces(values: Pieces) -> Pieces:
    data = bytes(values.data)
    places = _NEEDS_ESCAPE.take(np.frombuffer(data, np.uint8)).nonzero()[0]
    rows = (places.searchsorted(values.ends) > places.searchsorted(values.starts)).nonzero()[0]
    return values.replaced(rows, Pieces.of(list(map(_escaped, values.take(rows).list()))))


def _with_value(line: str, key: str, value: str) -> str:
    """A valid object with the value of a top-level key replaced. As for a parser, the last of two counts."""
    start = end = position = 0
    while opening := _PUNCTUATION.match(line, position):
        name, position = _DECODER.raw_decode(line, opening.end())
        colon = _PUNCTUATION.match(line, position)
        assert colon
        _, position = _DECODER.raw_decode(line, colon.end())
        if name == key:
            start, end = colon.end(), position
    return line[:start] + value + line[end:]
