"""Reads the formats with a row per token: conllu, columns and slash."""

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from urdutools.arrays.pieces import Pieces, join, splice, windows
from urdutools.arrays.types import Index, Mask
from urdutools.streams.blocks import Block, Layout
from urdutools.tokens import Tokens

CONLLU_FIELDS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")

_TAB, _NEWLINE, _SPACE = 9, 10, 32
_SPECIAL_ID = re.compile(rb"\d+[-.]\d+")
_BOM = re.compile(rb"^(?:\xef\xbb\xbf)++(?!\t)", re.MULTILINE)


@dataclass
class Table(Tokens):
    """Tokens that are rows of tidy data: tabs between cells, and one blank line after each sentence."""

    block: Block
    stops: Index  # Where each cell ends, at a tab or a line break, after a leading -1.
    line_stops: Index  # For each line, and one past the last, the index in `stops` before its first cell.
    line_numbers: Index  # For each line, its place in the block as it was read.
    rows: Index  # For each token, its line. Comments, ranges and empty nodes are no tokens.

    @property
    def conllu(self) -> bool:
        return self.block.layout.format == "conllu"

    @property
    def width(self) -> int:
        return self.block.layout.width - self.conllu

    def column(self, index: int) -> Pieces:
        return self.cells(index + self.conllu) if index else self.forms

    def given(self, name: str) -> Pieces | None:
        names = CONLLU_FIELDS if self.conllu else self.block.layout.header
        return self.cells(names.index(name.lower())) if name.lower() in names else None

    def cells(self, index: int, rows: Index | None = None) -> Pieces:
        """The cells at one place of each token's line, or of the lines `rows`."""
        before = self.line_stops.take(self.rows if rows is None else rows)
        starts = self.stops[index:].take(before) + 1
        return Pieces(self.data, starts, self.stops[index + 1 :].take(before) - starts)

    def lines(self) -> Pieces:
        """Every line, without its line break."""
        edges = self.stops.take(self.line_stops)
        return Pieces(self.data, edges[:-1] + 1, edges[1:] - edges[:-1] - 1)

    def source_lines(self, tokens: Index) -> Index:
        return self.line_numbers.take(self.rows.take(tokens)) + self.block.line

    def rewritten(self, data: bytes, line_numbers: Index | None = None) -> "Table":
        """The table that results from an edit of `data`."""
        return _Edited(replace(self.block, data=data), self.line_numbers if line_numbers is None else line_numbers)


class _Edited(Table):
    """Parses its data only when more than that is asked for, as an edited table is often just written out."""

    def __init__(self, block: Block, line_numbers: Index) -> None:
        self.block, self.data, self._numbers = block, block.data, line_numbers
        self.annotations = []

    def __getattr__(self, name: str) -> Any:
        vars(self).update(vars(parse_rows(self.block, self._numbers)), annotations=self.annotations)
        return object.__getattribute__(self, name)


def read_table(block: Block) -> Table:
    if block.layout.format == "slash":
        return parse_rows(*_slash_rows(block))
    return parse_rows(block, None)


def parse_rows(block: Block, line_numbers: Index | None) -> Table:
    """`line_numbers` says where each line came from, if the data is no longer as it was read."""
    data, layout = block.data, block.layout
    conllu = layout.format == "conllu"
    raw = np.frombuffer(data, np.uint8)
    ends = (raw - np.uint8(_TAB) < 2).nonzero()[0]
    stops = np.concatenate(([-1], ends))
    # Index -1 reads the data's last line break, which stands in for one before its start.
    line_stops = (raw.take(stops, mode="wrap") == _NEWLINE).nonzero()[0] if data else np.zeros(1, np.intp)
    edges = stops.take(line_stops)
    starts, widths = edges[:-1] + 1, line_stops[1:] - line_stops[:-1]
    numbers = np.arange(len(starts)) if line_numbers is None else line_numbers
    first_bytes = raw.take(starts)
    blank = first_bytes == _NEWLINE
    # Files joined by cat keep their byte order marks.
    if any(_BOM.match(data, start) for start in starts[first_bytes == 0xEF].tolist()):
        return parse_rows(replace(block, data=_BOM.sub(b"", data)), numbers)
    is_row = ~blank & (first_bytes != ord("#")) if conllu else ~blank

    # A cell is untidy if it is empty or has a space at either end.
    untidy_cells = (raw.take(ends - 1) <= _SPACE) | (raw.take(stops[:-1] + 1) == _SPACE)
    untidy_cells[line_stops[:-1][blank]] = False
    untidy = widths != layout.width
    untidy[line_stops.searchsorted(untidy_cells.nonzero()[0], "right") - 1] = True
    suspects = (untidy & is_row).nonzero()[0]
    lines = Pieces(data, starts, edges[1:] - starts)
    if len(suspects):
        old = lines.take(suspects)
        rows = old.list()
        new = [_tidy(row, block, number) for row, number in zip(rows, numbers[suspects].tolist(), strict=True)]
        if new != rows:
            return parse_rows(replace(block, data=splice(data, (old.starts, old.ends, [Pieces.of(new)]))), numbers)
    needless = blank & np.concatenate(([True], blank[:-1]))
    if needless.any():
        kept = (~needless).nonzero()[0]
        return parse_rows(replace(block, data=join(lines.take(kept), b"\n")), numbers[kept])
    if len(blank) and not blank[-1]:
        return parse_rows(replace(block, data=data + b"\n"), np.append(numbers, numbers[-1] + 1))

    rows = is_row.nonzero()[0]
    empty = np.zeros(0, np.intp)
    table = Table(data, empty, empty, empty, block, stops, line_stops, numbers, rows)
    if conllu:
        table.rows = rows = rows[_are_words(table)]
    forms = table.cells(int(conllu))
    table.spans, table.starts, table.ends = forms, forms.starts, forms.ends
    bounds = np.concatenate(([0], rows.searchsorted(blank.nonzero()[0])))
    table.bounds = bounds[np.concatenate(([True], bounds[1:] > bounds[:-1]))]
    return table


def _are_words(table: Table) -> Mask:
    """Whether each row's ID is a plain number, and not that of a range or an empty node."""
    ids = table.cells(0)
    # One test covers IDs of one or two digits, which are nearly all.
    pairs = windows(table.data, "<u2")[ids.starts]
    digits = ((pairs & 0xFF) - np.uint16(48) < 10) & (((pairs >> 8) - np.uint16(48) < 10) | (ids.lengths == 1))
    plain = digits & (ids.lengths <= 2)
    others = (~plain).nonzero()[0]
    for row, cell in zip(others.tolist(), ids.take(others).list(), strict=True):
        plain[row] = cell.isdigit()
        if not plain[row] and not _SPECIAL_ID.fullmatch(cell):
            cause = f"{cell.decode()[:20]!r} is not a CoNLL-U word ID; remove a title row or mend this one"
            raise table.block.error(cause, table.line_numbers[table.rows[row]])
    return plain


def _tidy(row: bytes, block: Block, line_index: int) -> bytes:
    """A row as it was meant, whatever spaces were typed round or in place of its tabs."""
    layout = block.layout
    if not row.strip(b" \t"):
        return b""
    cells = [cell.strip(b" ") for cell in row.split(b"\t")]
    while len(cells) > layout.width and not (cells[-1] and cells[0]):
        cells.pop(0 if cells[-1] else -1)
    if len(cells) < layout.width and _parted_by_spaces(row, layout, first=block.line + line_index == 1):
        cells = row.strip().rsplit(None, layout.width - 1)
    if len(cells) != layout.width:
        hint = "remove a title row, or " if block.line + line_index <= 3 else ""
        cause = f"{len(cells)} of {layout.width} columns" if len(cells) < layout.width else f"{len(cells)} columns"
        raise block.error(f"the row has {cause}; {hint}give it {layout.width}, parted by tabs", line_index)
    if layout.format == "conllu":
        return b"\t".join(cell or b"_" for cell in cells)
    if not cells[0]:
        raise block.error("the row has no form in its first column; fill it or remove the row", line_index)
    return b"\t".join(cells)


def _parted_by_spaces(row: bytes, layout: Layout, first: bool) -> bool:
    cells = row.split()
    if layout.format == "conllu":
        return len(cells) == layout.width
    # Otherwise a title, or a form with a space that has lost its tag, would pass for a row.
    tag = cells[-1] if cells else b""
    return (
        (tag in layout.tags and tag.isascii()) or (tag.isascii() and not first) or (tag.isupper() and not row.isascii())
    )


def _slash_rows(block: Block) -> tuple[Block, Index]:
    rows, counts = [], []
    for index, line in enumerate(block.data.split(b"\n")[:-1]):
        pairs = [pair.rpartition(b"/") for pair in line.split()]
        for form, _, tag in pairs:
            if not (form and tag):
                raise block.error(f"{(form + tag).decode()[:20]!r} is not word/TAG; give each word a tag", index)
        rows.append(b"".join([b"%b\t%b\n" % (form, tag) for form, _, tag in pairs]) + b"\n")
        counts.append(len(pairs) + 1)
    layout = replace(block.layout, width=2)
    return replace(block, data=b"".join(rows), layout=layout), np.arange(len(counts)).repeat(counts)
