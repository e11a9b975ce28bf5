"""Plain text. As output, and as input to a conversion, it has a sentence a line and a space between tokens."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from urdutools.arrays.pieces import Pieces, weave, where
from urdutools.arrays.types import Index
from urdutools.formats.documents import Origin
from urdutools.formats.rows import Row, tables_of
from urdutools.formats.table import Table
from urdutools.streams.blocks import Block
from urdutools.tokens import Tokens


@dataclass(frozen=True)
class PlainText:
    """Each line counts as a document, and has no id."""

    block: Block

    @property
    def ids(self) -> Sequence[str]:
        return [""] * self.block.lines

    @property
    def metadata(self) -> Sequence[dict[str, str]]:
        return [{}] * self.block.lines

    def text(self) -> bytes:
        return self.block.data

    def first_lines(self) -> Index:
        return np.arange(self.block.lines + 1)

    def with_text(self, text: bytes) -> bytes:
        return text

    def recorded(self, tokens: Tokens, lines: Index, keep_morphology: bool) -> dict[str, Pieces]:
        return {}

    def origin(self, lines: Index) -> Origin:
        return Origin(self.block, lambda: lines + self.block.line)


def read_documents(block: Block) -> PlainText:
    block.check_decoded()
    return PlainText(block)


def read_tables(block: Block) -> Iterator[Table]:
    return tables_of(_rows(block), ["form"], block.source)


def _rows(block: Block) -> Iterator[Row]:
    for number, line in enumerate(block.data.decode().split("\n"), block.line):
        for form in line.split():
            yield number, [form]
        yield number, []


def write(tokens: Tokens, origin: Origin) -> bytes:
    return as_text(tokens).data


def as_text(tokens: Tokens) -> Tokens:
    """The same tokens and annotations in a text of their own."""
    text = weave(tokens.forms, where(tokens.last, b"\n", b" "))
    return Tokens(bytes(text.data), text.starts, text.ends - 1, tokens.bounds, annotations=list(tokens.annotations))
