"""Parts the lines of CSV and TSV into rows, where a quoted cell may run over several."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from urdutools.errors import InputError
from urdutools.formats.csv import DECLARATION

_QUOTED = r'"(?:[^"]++|"")*+'  # A quoted cell, but for its closing mark.
_CELL = rf'(?:{_QUOTED}"|(?!")[^\t\n]*+)'
_WELL_QUOTED_ROW = re.compile(rf"(?:{_CELL}\t)*+{_CELL}\n")
_ENDS_IN_QUOTES = re.compile(rf"(?:{_CELL}\t)*+{_QUOTED}")
_STAYS_IN_QUOTES = re.compile(r'(?:[^"]++|"")*+')
_ALL_QUOTED_ROW = re.compile(r'(?:(?:"[^"\t]*"|[\d.]*)[\t\n])+')
_NEEDS_QUOTES = re.compile(r'["\t\n,;]')  # What makes a spreadsheet quote a cell of TSV.


class Row(NamedTuple):
    number: int  # Of its first line.
    cells: list[str]
    written: str  # As the file has it.


def quoted_rows(lines: Iterable[str], delimiter: str, source: str) -> Iterator[Row]:
    taken: list[str] = []

    def noted() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    number = 1
    try:
        for cells in csv.reader(noted(), delimiter=delimiter, skipinitialspace=True, strict=True):
            written = "".join(taken)
            yield Row(number, [] if number == 1 and DECLARATION.fullmatch(written) else cells, written)
            number += len(taken)
            taken.clear()
    except csv.Error as error:
        cause = f"broken CSV ({error}); in a quoted cell, write each quotation mark twice"
        raise InputError(cause, source, number) from None


class _Lines:
    """Lines that can be given back, when they were taken in vain in search of a closing mark."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._lines = iter(lines)
        self._given_back: deque[str] = deque()

    def take(self) -> str:
        """The next line, or an empty string after the last."""
        return self._given_back.popleft() if self._given_back else next(self._lines, "")

    def give_back(self, lines: list[str]) -> None:
        self._given_back.extendleft(reversed(lines))


def tabbed_rows(source: Iterable[str]) -> Iterator[Row]:
    """Spreadsheets and pandas quote cells, while in a corpus's TSV a quotation mark is part of the text.

    So a row counts as quoted only if its marks pair up, and a cell needs them or the first row has them throughout.
    """
    lines = _Lines(source)
    number = 1
    tabs = 0  # Between the cells of the first row that has any.
    always_quoted = False
    while line := lines.take():
        is_first = not tabs
        if is_first:
            tabs = line.count("\t")
            always_quoted = bool(tabs and '"' in line and _ALL_QUOTED_ROW.fullmatch(line))
        row = Row(number, line[:-1].split("\t"), line)
        if line.startswith('"') or '\t"' in line:
            later = _up_to_closing_mark(line, lines, tabs)
            quoted = _as_quoted(number, [line, *later])
            if quoted and (always_quoted or _needs_quotes(quoted, row)):
                row = quoted
            else:
                lines.give_back(later)
        if is_first:
            tabs = len(row.cells) - 1
        yield row
        number += row.written.count("\n")


def _up_to_closing_mark(first: str, lines: _Lines, tabs: int) -> list[str]:
    """Takes the lines over which a quoted cell of the `first` may run on."""
    later: list[str] = []
    may_be_whole = tabs > 0 and first.count("\t") == tabs and '""' not in first
    is_open = _ENDS_IN_QUOTES.fullmatch(first)
    while is_open and (line := lines.take()):
        if may_be_whole and line.count("\t") == tabs:  # Two whole rows, so the mark is text.
            lines.give_back([line])
            break
        later.append(line)
        is_open = _STAYS_IN_QUOTES.fullmatch(line) or _ENDS_IN_QUOTES.fullmatch("".join([first, *later]))
    return later


def _as_quoted(number: int, lines: list[str]) -> Row | None:
    """The lines as one row, if their marks pair up."""
    written = "".join(lines)
    if not _WELL_QUOTED_ROW.fullmatch(written):
        return None
    return Row(number, next(csv.reader(lines, delimiter="\t")), written)


def with_quoted_cell(row: Row, place: int, text: str) -> str | None:
    """A row of TSV as it was written but for one cell, if that had quotes and its new text needs them too.

    In a corpus's TSV the marks may have been part of the text, so they must not be lost.
    """
    old = row.cells[place]
    is_alone = sum(old in cell for cell in row.cells) == 1
    if is_alone and row.written.count(_in_quotes(old)) == 1 and _NEEDS_QUOTES.search(text):
        return row.written.replace(_in_quotes(old), _in_quotes(text))
    return None


def _in_quotes(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'


def _needs_quotes(quoted: Row, literal: Row) -> bool:
    """Of two readings of a row: whether a spreadsheet had any cause to quote the cells in which they differ."""
    has_quoted_blank = '""' in literal.cells
    return has_quoted_blank or any(_NEEDS_QUOTES.search(cell) for cell in quoted.cells if cell not in literal.cells)
