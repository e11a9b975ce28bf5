"""CSV as spreadsheets save it, with commas, semicolons or tabs."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import IO

from urdutools.errors import InputError
from urdutools.formats.cells import as_typed, inert
from urdutools.formats.rows import Row
from urdutools.streams.reader import source_name, stream_blocks

_HEAD_LINES = 50  # The delimiter is the mark that most of these lines have.
_MIN_DELIMITED_SHARE = 0.25  # Of the rows. In a list of words, a rarer mark is a word or part of one.
DELIMITERS = ",;\t|"
DECLARATION = re.compile(r"sep=([,;\t|])\s*")  # A first line by which Excel is told the delimiter.


def read_rows(path: str, encoding: str = "utf-8", sheet: str | None = None) -> Iterator[Row]:
    def decoded() -> Iterator[str]:
        for block in stream_blocks(path, encoding):
            yield from io.StringIO(block.check_decoded())

    lines = decoded()
    head = list(islice(lines, _HEAD_LINES))
    declared = DECLARATION.fullmatch(head[0]) if head else None
    if declared:
        head[0] = "\n"
    delimiter = declared[1] if declared else _delimiter(head)
    reader = csv.reader(chain(head, lines), delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 1
    try:
        for cells in reader:
            if reader.line_num > number and any(_holds_rows(cell, delimiter) for cell in cells):
                raise csv.Error("a quoted cell takes in several rows")
            yield number, list(map(as_typed, cells))
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f'broken CSV ({error}); write a quotation mark as """"', source_name(path), number) from None


def _holds_rows(cell: str, delimiter: str) -> bool:
    """Two tokens `"` that were not quoted make one cell of all that lies between them."""
    return cell.startswith(delimiter) and "\n" in cell and cell.endswith((delimiter, "\n"))


def _delimiter(head: Sequence[str]) -> str:
    """The mark that parts most rows into the same number of cells. Under our header of one column it is a comma."""
    if head and head[0].strip() == "form":
        return ","

    def even_rows(mark: str) -> int:
        rows = (re.sub(r'"[^"]*"', "", line) for line in head)
        counts = Counter(row.count(mark) for row in rows if mark in row)
        return max(counts.values(), default=0)

    best = max(DELIMITERS, key=even_rows)
    filled_lines = sum(bool(line.strip()) for line in head)
    return best if even_rows(best) > _MIN_DELIMITED_SHARE * filled_lines else ","


def write_rows(rows: Iterable[Sequence[str]], stream: IO[bytes]) -> None:
    # Without a byte order mark Excel does not read it as UTF-8.
    text = io.TextIOWrapper(stream, "utf-8-sig", newline="")
    try:
        csv.writer(text).writerows(map(inert, row) for row in rows)
    finally:
        text.detach()
