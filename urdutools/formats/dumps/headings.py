"""Finds the header of a table of documents, and the column of its text."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from urdutools.errors import InputError

HEAD_ROWS = 30  # Enough for a title, a header, and some rows to compare them with.
_MOST_NAME_WORDS = 3  # As in "Full News Text". A longer cell is a sentence.
_URDU_NAMES = {
    "متن",
    "جملہ",
    "جملے",
    "عبارت",
    "خبر",
    "سرخی",
    "اردو",
}
_SHOWN_LETTERS = 30  # Of a cell, in a message.
_DIGITS = re.compile(r"\d+")
_NAME = re.compile(r"(?:[^\W\d]|[ \N{ARABIC FATHATAN}-\N{ARABIC SUKUN}])+")  # No digit or punctuation.


class Heading(NamedTuple):
    rows: int  # How many are titles or the header.
    names: list[str]  # A distinct one for each column.
    place: int  # The index of the text's column.

    @property
    def field(self) -> str:
        return self.names[self.place]


def find_heading(head: Sequence[Sequence[str]], field: str, source: str) -> Heading:
    """`head` is a table's first rows, and `field` a column's name or its number from 1."""
    heading = likeliest_heading(head, field, source)
    rows = [cells for cells in head[heading.rows :] if any(cells) and len(cells) == len(heading.names)]
    has_header = any(heading.field in map(str.strip, cells) for cells in head[: heading.rows])
    if not has_header and rows and _may_be_header(rows[0], heading.place, rows[1:]):
        name = rows[0][heading.place].strip()
        remedy = "if it is, give that name to --field, and if not, put a header row above it"
        raise InputError(f"the row with {name!r} may be a header; {remedy}", source)
    return heading


def likeliest_heading(head: Sequence[Sequence[str]], field: str, source: str) -> Heading:
    """A row that may or may not be a header is taken for a document."""
    rows = [[cell.strip() for cell in cells] for cells in head]
    if not any(map(any, rows)):
        return Heading(len(rows), [field], 0)
    heading = _by_number(rows, int(field) - 1) if field.isdecimal() else _by_name(rows, field)
    if heading is None:
        first = next((cells for cells in rows if _filled(cells) > 1), None) or next(filter(any, rows))
        shown = ", ".join(repr(cell[:_SHOWN_LETTERS]) for cell in first)
        remedy = "give the text's name or number to --field, or read a table of tokens with urdu-convert"
        raise InputError(f"has no column {field!r} among {shown}; {remedy}", source)
    return heading


def _by_name(rows: list[list[str]], name: str) -> Heading | None:
    wanted = name.strip().casefold()
    found = [index for index, cells in enumerate(rows) if wanted in map(str.casefold, cells)]
    found = [index for index in found if not _is_later_document(rows, index, index > found[0])]
    if not found:
        return None
    index = max(found, key=lambda index: _filled(rows[index]))  # A title may be that very word.
    header = rows[index]
    place = header.index(name) if name in header else list(map(str.casefold, header)).index(wanted)
    return Heading(index + 1, _distinct(header), place)


def _is_later_document(rows: list[list[str]], index: int, name_seen: bool) -> bool:
    """Whether a row holds the name only as a value, as where a column of media types has `text`."""
    cells = rows[index]
    has_values = any(cell.isdecimal() or _is_sentence(cell) for cell in cells)
    full_rows_above = sum(_filled(above) >= max(_filled(cells), 2) for above in rows[:index])
    return has_values and (name_seen or full_rows_above > 0)


def _by_number(rows: list[list[str]], place: int) -> Heading | None:
    width = Counter(len(cells) for cells in rows if any(cells)).most_common(1)[0][0]
    if not 0 <= place < width:
        return None
    full = next((index for index, cells in enumerate(rows) if _filled(cells) >= min(width, 2)), 0)
    first_text = next((index for index in range(full, len(rows)) if any(rows[index][place : place + 1])), full)
    for index in (full, first_text):  # A title may have a second cell, such as a date.
        later = [cells for cells in rows[index + 1 :] if len(cells) == width]
        if _is_header(rows[index], place, later):
            return Heading(index + 1, _distinct(rows[index]), place)
    # Without a header, a row above is a title only if it cannot be a document.
    documents = (
        index
        for index, cells in enumerate(rows[:full])
        if len(cells) == width and (cells[place] or cells[0].isdecimal())
    )
    start = next(documents, full)
    names = [""] * width
    names[place] = "text"
    return Heading(start, _distinct(names), place)


def _is_header(cells: list[str], place: int, later: list[list[str]]) -> bool:
    name = "".join(cells[place : place + 1])
    if name in _URDU_NAMES or cells == list(map(str, range(len(cells)))):  # pandas numbers unnamed columns so.
        return True
    if not name or _is_sentence(name) or any(map(str.isdecimal, cells)) or not later:
        return False
    later = [row for row in later if row[place] != name]  # Files joined by cat repeat their headers.
    columns = list(zip(*later, strict=True))
    if name.casefold() in ("text", "sentence"):
        return True
    if any(_recurs(cell, column) for cell, column in zip(cells, columns, strict=False)):
        return False
    heads_numbers = any(all(map(str.isdecimal, column)) for column in columns)
    heads_urdu = name.isascii() and not "".join(row[place] for row in later).isascii()
    return heads_numbers or heads_urdu


def _may_be_header(cells: Sequence[str], place: int, later: Sequence[Sequence[str]]) -> bool:
    """Whether a row is all names, above sentences. In the script of those, it could as well be a short document."""
    names = [cell.strip() for cell in cells if cell.strip()]
    if not cells[place].strip() or not all(_NAME.fullmatch(name) and not _is_sentence(name) for name in names):
        return False
    if any(_recurs(cell, column) for cell, column in zip(cells, zip(*later, strict=True), strict=False)):
        return False
    return sum(_is_sentence(row[place]) for row in later) > len(later) / 2


def _is_sentence(cell: str) -> bool:
    return len(cell.split()) > _MOST_NAME_WORDS


def _recurs(cell: str, column: Sequence[str]) -> bool:
    """Whether a cell is a label that comes again below, or an id such as `s1` above `s2`. Then it is no name."""
    return bool(cell) and _DIGITS.sub("0", cell) in {_DIGITS.sub("0", below) for below in column}


def _filled(cells: Sequence[str]) -> int:
    return sum(map(bool, cells))


def _distinct(header: Sequence[str]) -> list[str]:
    """A column with no name, or with that of an earlier one, is named by its number."""
    names: list[str] = []
    for number, name in enumerate(header, 1):
        while not name or name in names:
            name = f"{name or 'column'}{number}"
        names.append(name)
    return names
