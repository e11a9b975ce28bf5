"""Excel workbooks."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, islice
from typing import IO, NamedTuple

from urdutools.errors import InputError, UrduToolsError, extra
from urdutools.formats.rows import Row
from urdutools.streams.reader import source_name

# The most that a sheet and a cell can hold.
_EXCEL_ROWS = 1_048_576
_EXCEL_CHARACTERS = 32_767
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# The XML of a merged cell that ends in another row than its first.
_MERGED_DOWN = re.compile(rb'mergeCell ref="[A-Z]+(\d+):[A-Z]+(?!\1")\d')


class MergedCell(NamedTuple):
    """Its value is stored in its first row alone. Rows and columns count from 1."""

    top: int
    rows: range  # Those below the top.
    column: int


class Worksheet:
    """One sheet of a workbook, with its cells as text."""

    def __init__(self, path: str, sheet: str | None) -> None:
        self._openpyxl = extra("openpyxl", "excel")
        self._source = source_name(path)
        with open(0 if path == "-" else path, "rb", closefd=path != "-") as stream:
            self._content = io.BytesIO(stream.read())
        with _reading_workbook(self._source):
            sheets = self._openpyxl.load_workbook(self._content, read_only=True, data_only=True).worksheets
            for each in sheets:
                each.reset_dimensions()  # Some programs record a wrong size, which would cut the rows short.
            filled = [each for each in sheets if any(map(any, each.values))]
            chosen = [each for each in filled if sheet in (None, each.title)]
            if len(chosen) != 1 and (filled or sheet):
                titles = ", ".join(repr(each.title) for each in filled)
                raise InputError(f"has the sheets {titles}; name one of them with --sheet", self._source)
            self._title = chosen[0].title if chosen else None  # An empty workbook has no sheet to choose.
            self.rows = [list(map(_text, row)) for each in chosen for row in each.values]

    def merged_cells(self) -> list[MergedCell]:
        """None are listed unless one is merged over several rows.

        openpyxl tells of them only when it loads a workbook whole, which is too slow to do for nothing.
        """
        with _reading_workbook(self._source), zipfile.ZipFile(self._content) as archive:
            parts = (archive.read(name) for name in archive.namelist() if "worksheets/" in name)
            if self._title is None or not any(map(_MERGED_DOWN.search, parts)):
                return []
            areas = self._openpyxl.load_workbook(self._content)[self._title].merged_cells.ranges
        return [MergedCell(area.min_row, range(area.min_row + 1, area.max_row + 1), area.min_col) for area in areas]


def read_rows(path: str, encoding: str = "utf-8", sheet: str | None = None) -> Iterator[Row]:
    return enumerate(Worksheet(path, sheet).rows, 1)


@contextmanager
def _reading_workbook(source: str) -> Iterator[None]:
    try:
        # openpyxl warns of styles and extensions, which are not read here.
        with warnings.catch_warnings(action="ignore"):
            yield
    except UrduToolsError:
        raise
    except Exception as error:  # The zip, XML and workbook layers each have error classes of their own.
        raise InputError(f"cannot be read as an .xlsx workbook: {error}", source) from None


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"  # Excel keeps 15 digits.
    if isinstance(value, datetime.datetime):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, bool):
        return str(value).upper()
    # A workbook holds a carriage return as this escape, which openpyxl leaves in the text.
    return "" if value is None else str(value).replace("_x000D_", "\r")


def write_rows(rows: Iterable[Sequence[str | float | None]], stream: IO[bytes]) -> None:
    openpyxl = extra("openpyxl", "excel")
    listed = list(islice(rows, _EXCEL_ROWS + 1))
    if len(listed) > _EXCEL_ROWS:
        raise InputError(f"a sheet holds at most {_EXCEL_ROWS:,} rows; use --to csv")
    for value in set(chain.from_iterable(listed)):
        if isinstance(value, str) and (len(value) > _EXCEL_CHARACTERS or _NOT_XML.search(value)):
            raise InputError(f"a cell cannot hold {value[:20]!r}, for its length or a control character; use --to csv")
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet("tokens")

    def as_text(value: object) -> object:
        """openpyxl would take these for a formula and an error code."""
        if not isinstance(value, str) or not value.startswith(("=", "#")):
            return value
        cell = openpyxl.cell.WriteOnlyCell(sheet, value)
        cell.data_type = "s"
        cell.quotePrefix = True
        return cell

    # After a failure openpyxl leaves its files open, and they would fail again, with a traceback, when collected.
    content = io.BytesIO()
    try:
        for row in listed:
            sheet.append(list(map(as_text, row)))
        sheet.close()
    except OSError:
        with suppress(OSError, StopIteration):
            sheet.close()
        raise
    workbook.save(content)
    stream.write(content.getvalue())
