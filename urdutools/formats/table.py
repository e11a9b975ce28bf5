"""Tokens that are rows of cells, which is what every tagged format is read as."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from urdutools.arrays.pieces import Coded, Pieces, windows
from urdutools.arrays.types import Array, Index, Mask
from urdutools.arrays.vocabulary import coded
from urdutools.formats.checks import check_forms
from urdutools.formats.grid import Grid
from urdutools.formats.registry import format_named
from urdutools.formats.tidy import Lines, tidied
from urdutools.streams.blocks import Block
from urdutools.tokens import Tokens

CONLLU_FIELDS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")

_RANGE_OR_EMPTY_NODE = re.compile(rb"\d+[-.]\d+")


@dataclass
class Table(Tokens):
    """Its `data` is tidy: tabs between cells, and one blank line after each sentence.

    A cell is numbered by its place in the line. A column is numbered from the form, which in CoNLL-U is cell 1.
    """

    block: Block
    grid: Grid
    line_numbers: Index  # For each line, its place in the block as it was read.
    rows: Index  # For each token, its line. Comments, ranges and empty nodes are no tokens.

    @property
    def conllu(self) -> bool:
        return self.block.layout.format == "conllu"

    @property
    def form_cell(self) -> int:
        return 1 if self.conllu else 0

    @property
    def names(self) -> tuple[str, ...]:
        """The name of each cell, or none if the file has no header."""
        return CONLLU_FIELDS if self.conllu else self.block.layout.header

    @property
    def width(self) -> int:
        return self.block.layout.width - self.form_cell

    def column(self, index: int) -> Pieces:
        return self.cells(self.form_cell + index) if index else self.forms

    def given(self, name: str) -> Pieces | None:
        if name.lower() in self.names:
            return self.cells(self.names.index(name.lower()))
        if self.conllu and misc_key(name):
            return self.misc(misc_key(name))
        return None

    def misc(self, key: str) -> Pieces:
        """Each token's value of a key in CoNLL-U's MISC. Where it has none that is O, as outside an entity."""
        item = re.compile(rb"(?:^|\|)%b=([^|]+)" % key.encode())
        cells = coded(self.cells(CONLLU_FIELDS.index("misc")))
        values = [match[1] if match else b"O" for match in map(item.search, cells.values)]
        return Coded(values, cells.ids).pieces()

    def cells(self, index: int, rows: Index | None = None) -> Pieces:
        """The cells at one place of each token's line, or of the lines `rows`."""
        return self.grid.cells(index, self.rows if rows is None else rows)

    def lines(self) -> Pieces:
        """Every line, without its line break."""
        return self.grid.lines

    def sentences_before(self, lines: Index) -> Index:
        """How many sentences start above each of these lines."""
        return self.rows.take(self.bounds[:-1]).searchsorted(lines)

    def document_starts(self) -> list[int]:
        """For each -DOCSTART- row, the sentence that follows it."""
        sentences: list[int] = self.sentences_before(self.grid.document_starts.nonzero()[0]).tolist()
        return sentences

    def source_lines(self, tokens: Index) -> Index:
        """The numbers of these tokens' lines in their file."""
        return self.line_numbers.take(self.rows.take(tokens)) + self.block.line

    def rewritten(self, data: bytes, line_numbers: Index | None = None) -> "Table":
        """The table that results from an edit of `data`."""
        return _Edited(replace(self.block, data=data), self.line_numbers if line_numbers is None else line_numbers)


class _Edited(Table):
    """Parses its data only when more than that is asked for, as an edited table is often just written out."""

    def __init__(self, block: Block, line_numbers: Index) -> None:
        self.block = block
        self.data = block.data
        self.annotations = []
        self._numbers = line_numbers

    def __getattr__(self, name: str) -> Any:
        vars(self).update(vars(parse_rows(self.block, self._numbers)), annotations=self.annotations)
        return object.__getattribute__(self, name)


def misc_key(column: str) -> str:
    """The key of MISC that a column name stands for, if any. Such keys start with a capital."""
    if column.lower() == "ner":
        return "NER"
    return column if re.fullmatch(r"[A-Z][A-Za-z0-9]*", column) and column.lower() not in CONLLU_FIELDS else ""


def read_table(block: Block) -> Table:
    """A block in any format that is read as a table."""
    table: Table = format_named(block.layout.format).module.read_table(block)
    return table


def table_of(block: Block, sentences: Iterable[tuple[int, Sequence[Sequence[bytes]]]], width: int) -> Table:
    """For a format that parses its own data. A sentence is its line in the block, from 0, and a row per token.

    A row has `width` cells, the form first, and none holds a tab or a line break.
    """
    lines: list[bytes] = []
    numbers: list[int] = []
    for number, rows in sentences:
        lines += [*map(b"\t".join, rows), b""]
        numbers += [number] * (len(rows) + 1)
    data = b"\n".join([*lines, b""])
    return parse_rows(replace(block, data=data, layout=replace(block.layout, width=width)), np.array(numbers, np.intp))


def parse_rows(block: Block, line_numbers: Index | None = None) -> Table:
    """Tab-separated rows. `line_numbers` says where each line came from, if the data is no longer as it was read."""
    conllu = block.layout.format == "conllu"
    lines = tidied(block, line_numbers)
    grid = lines.grid
    rows = grid.filled(comments=conllu).nonzero()[0]
    if conllu:
        rows = rows[_are_words(lines, rows)]
    forms = grid.cells(1 if conllu else 0, rows)
    if line_numbers is None and block.layout.guessed and not conllu:
        check_forms(forms, lines.block, lines.numbers.take(rows))
    bounds = _sentence_bounds(rows, grid.blank.nonzero()[0])
    table = Table(grid.data, forms.starts, forms.ends, bounds, lines.block, grid, lines.numbers, rows)
    table.spans = forms  # Saves working them out again.
    return table


def _sentence_bounds(rows: Index, blank_lines: Index) -> Index:
    bounds = np.concatenate(([0], rows.searchsorted(blank_lines)))
    # Comments that stand alone between blank lines are no sentence.
    return bounds[np.concatenate(([True], bounds[1:] > bounds[:-1]))]


def _are_words(lines: Lines, rows: Index) -> Mask:
    """Whether each CoNLL-U row's ID is a plain number, and not that of a range or an empty node."""
    ids = lines.grid.cells(0, rows)
    # One test covers IDs of one or two digits, which are nearly all.
    pairs = windows(ids.data, "<u2")[ids.starts]
    first_bytes = pairs & 0xFF
    second_bytes = pairs >> 8
    plain = is_digit(first_bytes) & (is_digit(second_bytes) | (ids.lengths == 1)) & (ids.lengths <= 2)
    others = (~plain).nonzero()[0]
    for other, cell in zip(others.tolist(), ids.take(others).list(), strict=True):
        plain[other] = cell.isdigit()
        if not plain[other] and not _RANGE_OR_EMPTY_NODE.fullmatch(cell):
            cause = f"{cell.decode()[:20]!r} is not a CoNLL-U word ID; remove a title row or mend this one"
            raise lines.block.error(cause, lines.numbers[rows[other]])
    return plain


def is_digit(unsigned: Array) -> Mask:
    """Whether each byte is an ASCII digit. Smaller bytes wrap round to large values."""
    return unsigned - np.uint8(ord("0")) < 10
