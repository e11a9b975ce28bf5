"""Turns rows as people save them into tidy ones: tabs between cells, and one blank line after each sentence."""

import codecs
import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from urdutools.arrays.pieces import Pieces, join, splice, windows
from urdutools.arrays.types import Index, Mask
from urdutools.formats.grid import Grid
from urdutools.formats.headers import (
    FORM_NAMES,
    OTHER_HEADER,
    TAG_NAMES,
    TITLE_LINES,
    cells_of,
    headers_clash,
    is_usual_header,
    plain_name,
    sentence_place,
)
from urdutools.streams.blocks import Block, Layout

_BOM = re.compile(rb"^(?:\xef\xbb\xbf)++(?!\t)", re.MULTILINE)
# A spreadsheet quotes a cell that holds a quotation mark or a list separator. Any other quotes are the word's own.
_QUOTED = re.compile(rb'"(?<![^\t\n]")(?=[^"\t\n]*(?:[,;]|""))((?:[^"\t\n]|"")+)"(?![^\t\n])')
_PREFIX_BYTES = 8  # So many show that a row is no header, for nearly all rows.


class Lines(NamedTuple):
    """A block's lines, at some step of being tidied."""

    block: Block
    grid: Grid
    numbers: Index  # For each line, its place in the block as it was read.

    def rewritten(self, data: bytes, numbers: Index) -> "Lines":
        return Lines(replace(self.block, data=data), Grid(data), numbers)


def tidied(block: Block, numbers: Index | None) -> Lines:
    """Tidy data is only looked at, never copied."""
    saved_columns = numbers is None and block.layout.format == "columns"
    if saved_columns and b'"' in block.data:
        block = replace(block, data=unquoted(block.data))
    grid = Grid(block.data)
    lines = Lines(block, grid, np.arange(len(grid.blank)) if numbers is None else numbers)
    lines = _without_marks(lines) or lines
    if saved_columns:
        _check_header_was_no_token(block)
        lines = _without_headers(lines) or lines
    # One repair may uncover the need for another, as when a row of spaces becomes a second blank line.
    while repaired := _with_tidy_rows(lines) or _with_documents_apart(lines) or _with_one_blank_line(lines):
        lines = repaired
    if saved_columns:
        lines = _with_sentences_apart(lines) or lines
    return lines


def unquoted(data: bytes) -> bytes:
    """Tab-separated text without the quotes that a spreadsheet put round its cells."""
    return _QUOTED.sub(lambda cell: cell[1].replace(b'""', b'"'), data)


def _without_headers(lines: Lines) -> Lines | None:
    """Files joined by cat keep their header rows. Each becomes a blank line, as it ends a sentence."""
    block, grid, numbers = lines
    header = block.layout.header
    names = {*FORM_NAMES, *header[:1]}
    spellings = {spelling.encode() for name in names for spelling in (name, name.title(), name.upper())}
    suspects = _opening_like(grid, spellings)
    places = grid.lines.take(suspects)
    rows = places.list()
    headers = {row for row in set(rows) if _is_header(cells_of(row.decode(errors="replace")), header)}
    headers = {row for row in headers if not _ends_in_tag(row, block)}
    if not headers:
        return None
    clashing = {row for row in headers if headers_clash(header, cells_of(row.decode(errors="replace")))}
    if clashing:
        raise block.error(OTHER_HEADER, numbers[suspects[min(map(rows.index, clashing))]])
    places = places.take(np.array([row in headers for row in rows]).nonzero()[0])
    blanks = Pieces.of([b""] * len(places.starts))
    return lines.rewritten(splice(grid.data, (places.starts, places.ends, [blanks])), numbers)


def _ends_in_tag(header: bytes, block: Block) -> bool:
    """Whether a row that looks like a header is a token, as `text pos` is where other words are tagged `pos`."""
    name = header.split()[-1]
    return name in block.layout.tags or _row_tagged(name, block) is not None


def _row_tagged(tag: bytes, block: Block) -> int | None:
    """The index of the first line that ends in this tag and is no header."""
    data = block.data
    for match in re.finditer(re.escape(tag) + b"\n", data):
        row = data[data.rfind(b"\n", 0, match.start()) + 1 : match.end()]
        cells = cells_of(row.decode(errors="replace"))
        if len(cells) > 1 and cells[-1].encode() == tag and not _is_header(cells, block.layout.header):
            return data.count(b"\n", 0, match.start())
    return None


def _check_header_was_no_token(block: Block) -> None:
    """The first lines, by which a header is told, may not have shown that its last name is a tag."""
    title = "".join(block.layout.titles[-1:])
    if plain_name(title) in TAG_NAMES and (line_index := _row_tagged(title.encode(), block)) is not None:
        remedy = "if it is a token put a header row above it, and if not rename its column"
        cause = f"{title!r} is a tag here, so line {block.layout.skip} may be no header; {remedy}"
        raise block.error(cause, line_index)


def _opening_like(grid: Grid, openings: set[bytes]) -> Index:
    """The lines whose first bytes are those of one of the openings."""
    # The second byte, which in UTF-8 tells Urdu letters apart, rules out most lines cheaply.
    is_known = np.zeros(256, bool)
    is_known[[*b"\t ", *(opening[1] for opening in openings if len(opening) > 1)]] = True
    suspects = is_known.take(grid.array.take(grid.lines.starts + 1, mode="clip")).nonzero()[0]
    # (suspects,): the first bytes of each as one number.
    numbers = windows(grid.data + bytes(_PREFIX_BYTES), "<u8")[grid.lines.starts.take(suspects)]
    alike = np.zeros(len(suspects), bool)
    for prefix in {opening[:_PREFIX_BYTES] for opening in openings}:
        alike |= numbers & (256 ** len(prefix) - 1) == int.from_bytes(prefix, "little")
    return suspects[alike]


def _is_header(cells: list[str], header: tuple[str, ...]) -> bool:
    return is_usual_header(cells) or (len(cells) > 1 and tuple(map(plain_name, cells)) == header)


def _with_documents_apart(lines: Lines) -> Lines | None:
    """A -DOCSTART- row ends the sentence before it."""
    return _with_blanks_before(lines, lines.grid.document_starts.nonzero()[0])


def _with_sentences_apart(lines: Lines) -> Lines | None:
    """A new value in a column named `sentence` starts a sentence. An empty cell carries on the one above."""
    header = lines.block.layout.header
    place = sentence_place(header)
    if place is None or FORM_NAMES.isdisjoint(header):
        return None
    rows = lines.grid.filled(comments=False).nonzero()[0]
    values = np.array(lines.grid.cells(place, rows).list(), object)
    given = (values != b"") & (values != b"_")
    rows, values = rows[given], values[given]
    return _with_blanks_before(lines, rows[1:][values[1:] != values[:-1]])


def _with_blanks_before(lines: Lines, rows: Index) -> Lines | None:
    """Puts a blank line before each of these rows that follows another."""
    _, grid, numbers = lines
    rows = rows[rows > 0]
    crowded = rows[~grid.blank[rows - 1]]
    if not len(crowded):
        return None
    starts = grid.lines.starts.take(crowded)
    data = splice(grid.data, (starts, starts, [Pieces.of([b"\n"] * len(crowded))]))
    return lines.rewritten(data, np.insert(numbers, crowded, numbers.take(crowded)))


def _without_marks(lines: Lines) -> Lines | None:
    """Files joined by cat keep their byte order marks."""
    grid = lines.grid
    suspects = grid.lines.starts[grid.first_bytes == codecs.BOM_UTF8[0]]
    if not any(_BOM.match(grid.data, start) for start in suspects.tolist()):
        return None
    return lines.rewritten(_BOM.sub(b"", grid.data), lines.numbers)


def _with_tidy_rows(lines: Lines) -> Lines | None:
    block, grid, numbers = lines
    is_row = grid.filled(comments=block.layout.format == "conllu")
    suspects = (_looks_untidy(grid, block.layout.width) & is_row).nonzero()[0]
    if not len(suspects):
        return None
    places = grid.lines.take(suspects)
    old = places.list()
    new = [_tidy_row(row, block, number) for row, number in zip(old, numbers[suspects].tolist(), strict=True)]
    if new == old:
        return None
    return lines.rewritten(splice(grid.data, (places.starts, places.ends, [Pieces.of(new)])), numbers)


def _looks_untidy(grid: Grid, width: int) -> Mask:
    """Whether each line has the wrong number of cells, or one that is empty or has a space at either end."""
    first_bytes = grid.array.take(grid.stops[:-1] + 1)
    last_bytes = grid.array.take(grid.stops[1:] - 1)  # For an empty cell, the tab or line break before it.
    untidy_cells = (last_bytes <= ord(" ")) | (first_bytes == ord(" "))
    untidy_cells[grid.line_stops[:-1][grid.blank]] = False
    untidy = grid.widths != width
    untidy[grid.line_stops.searchsorted(untidy_cells.nonzero()[0], "right") - 1] = True
    return untidy


def _with_one_blank_line(lines: Lines) -> Lines | None:
    _, grid, numbers = lines
    follows_blank = np.concatenate(([True], grid.blank[:-1]))
    needless = grid.blank & follows_blank
    if needless.any():
        kept = (~needless).nonzero()[0]
        return lines.rewritten(join(grid.lines.take(kept), b"\n"), numbers[kept])
    if len(grid.blank) and not grid.blank[-1]:
        return lines.rewritten(grid.data + b"\n", np.append(numbers, numbers[-1] + 1))
    return None


def _tidy_row(row: bytes, block: Block, line_index: int) -> bytes:
    """A row as it was meant, whatever spaces were typed round or in place of its tabs."""
    layout = block.layout
    line = block.line + line_index
    if not row.strip(b" \t"):
        return b""
    cells = [cell.strip(b" ") for cell in row.split(b"\t")]
    # Stray tabs at the end of the row go first, and then those at its start.
    while len(cells) > layout.width and not (cells[-1] and cells[0]):
        cells.pop(0 if cells[-1] else -1)
    if len(cells) < layout.width and _parted_by_spaces(row, layout, first=line == 1):
        cells = row.strip().rsplit(None, layout.width - 1)
    if len(cells) != layout.width:
        hint = "remove a title row, or " if line <= TITLE_LINES else ""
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
    # The last word must look like a tag. Otherwise a title, or a form with a space that has lost its tag,
    # would pass for a row.
    tag = cells[-1] if cells else b""
    if tag.isascii() and (tag in layout.tags or not first):
        return True
    return tag.isupper() and not row.isascii()
