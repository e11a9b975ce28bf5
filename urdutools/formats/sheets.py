"""Reads and writes the cells of spreadsheets: Excel workbooks and CSV."""

import csv
import datetime
import io
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import IO, TypeAlias

from urdutools.errors import InputError, UrduToolsError, extra
from urdutools.formats.cells import as_typed, inert
from urdutools.streams.reader import source_name, stream_blocks

SHEETS = ("xlsx", "csv")
# A row's number and its cells.
Row: TypeAlias = tuple[int, list[str]]

_EXCEL_ROWS, _EXCEL_CHARACTERS = 1_048_576, 32_767


def read_xlsx(path: str, sheet: str | None) -> Iterator[Row]:
    openpyxl, source = extra("openpyxl", "excel"), source_name(path)
    with open(0 if path == "-" else path, "rb", closefd=path != "-") as stream:
        content = io.BytesIO(stream.read())
    try:
        # openpyxl warns of styles and extensions, which are not read here.
        with warnings.catch_warnings(action="ignore"):
            sheets = openpyxl.load_workbook(content, read_only=True, data_only=True).worksheets
            for each in sheets:
                each.reset_dimensions()  # Some programs record a wrong size, which would cut the rows short.
            filled = [each for each in sheets if any(map(any, each.values))]
            chosen = [each for each in filled if sheet in (None, each.title)]
            if len(chosen) != 1 and (filled or sheet):
                titles = ", ".join(repr(each.title) for each in filled)
                raise InputError(f"has the sheets {titles}; name one of them with --sheet", source)
            rows = [list(map(_text, row)) for each in chosen for row in each.values]
    except UrduToolsError:
        raise
    except Exception as error:  # The zip, XML and workbook layers each have error classes of their own.
        raise InputError(f"cannot be read as an .xlsx workbook: {error}", source) from None
    return enumerate(rows, 1)


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"  # Excel keeps 15 digits.
    if isinstance(value, datetime.datetime):
        return value.isoformat().removesuffix("T00:00:00")
    return "" if value is None else str(value).upper() if isinstance(value, bool) else str(value)


def read_csv(path: str, encoding: str) -> Iterator[Row]:
    def decoded() -> Iterator[str]:
        for block in stream_blocks(path, encoding):
            yield from io.StringIO(block.check_decoded())

    lines = decoded()
    head = list(islice(lines, 50))
    counts = Counter(mark for line in head for mark in ",;\t" if mark in line)
    reader = csv.reader(chain(head, lines), delimiter=max(",;\t", key=counts.__getitem__), strict=True)
    number = 1
    try:
        for cells in reader:
            yield number, list(map(as_typed, cells))
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f'broken CSV ({error}); write a quotation mark as """"', source_name(path), number) from None


def write_csv(rows: Iterable[Sequence[str]], stream: IO[bytes]) -> None:
    # Without a byte order mark Excel does not read it as UTF-8.
    text = io.TextIOWrapper(stream, "utf-8-sig", newline="")
    try:
        csv.writer(text).writerows(map(inert, row) for row in rows)
    finally:
        text.detach()


def write_xlsx(rows: Iterable[Sequence[str]], stream: IO[bytes]) -> None:
    openpyxl = extra("openpyxl", "excel")
    listed = list(islice(rows, _EXCEL_ROWS + 1))
    if len(listed) > _EXCEL_ROWS:
        raise InputError(f"a sheet holds at most {_EXCEL_ROWS:,} rows; use --to csv")
    for value in set(chain.from_iterable(listed)):
        if len(value) > _EXCEL_CHARACTERS or openpyxl.cell.cell.ILLEGAL_CHARACTERS_RE.search(value):
            raise InputError(f"a cell cannot hold {value[:20]!r}, for its length or a control character; use --to csv")
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet("tokens")

    def as_text(value: str) -> object:
        """openpyxl would take these for a formula and an error code."""
        if not value.startswith(("=", "#")):
            return value
        cell = openpyxl.cell.WriteOnlyCell(sheet, value)
        cell.data_type = "s"
        cell.quotePrefix = True
        return cell

    for row in listed:
        sheet.append(list(map(as_text, row)))
    workbook.save(stream)
