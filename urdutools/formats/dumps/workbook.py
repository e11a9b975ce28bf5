"""Excel workbooks with a document in each row of a sheet."""

import io
import warnings
from collections.abc import Iterator
from copy import copy
from pathlib import Path
from typing import IO, Any

from urdutools.errors import InputError, extra
from urdutools.formats.dumps.headings import HEAD_ROWS, find_heading
from urdutools.formats.dumps.records import Numbered, Reading, Returned
from urdutools.formats.jsontext import DECODER
from urdutools.formats.xlsx import MergedCell, Worksheet
from urdutools.streams.reader import source_name


class Workbook:
    """A `DocumentTable`. It is held in memory."""

    def __init__(self, path: str, reading: Reading) -> None:
        self.path = path
        self.source = source_name(path)
        if path == "-" and reading.written_back:
            raise InputError("a workbook cannot be written back from a pipe; name its file", self.source)
        self.sheet = reading.sheet
        worksheet = Worksheet(path, reading.sheet)
        merged = worksheet.merged_cells()
        width = max(map(len, worksheet.rows), default=0)
        self._rows = [cells + [""] * (width - len(cells)) for cells in worksheet.rows]
        self.heading = find_heading(self._rows[:HEAD_ROWS], reading.field, self.source)
        self.field = self.heading.field
        self.columns = object()  # Each has its own styles and other sheets, so no two are written as one.
        # By a merged cell's top row and column, the other rows that its value belongs to.
        self.shared = {(cell.top, cell.column): self._rows_sharing(cell) for cell in merged}
        for (top, column), numbers in self.shared.items():
            for number in numbers:
                self._rows[number - 1][column - 1] = self.value(top, column)

    def _rows_sharing(self, cell: MergedCell) -> list[int]:
        """A value that stands beside several texts belongs to each of them."""
        is_metadata = cell.column <= len(self.heading.names) and cell.column != self.heading.place + 1
        if cell.top <= self.heading.rows or not is_metadata:
            return []
        return [number for number in cell.rows if number <= len(self._rows) and self.text(number)]

    def records(self) -> Iterator[Numbered]:
        for number, cells in enumerate(self._rows[self.heading.rows :], self.heading.rows + 1):
            if any(cells):
                yield number, dict(zip(self.heading.names, cells, strict=True))

    def text(self, number: int) -> str:
        return self.value(number, self.heading.place + 1)

    def value(self, number: int, column: int) -> str:
        """Rows and columns count from 1."""
        return self._rows[number - 1][column - 1]

    def writer(self, stream: IO[bytes], adds_sentences: bool, again: bool) -> "_Writer":
        return _Writer(self, stream)


class _Writer:
    """Edits the workbook, so that other cells keep their types and styles, and other sheets stay."""

    def __init__(self, table: Workbook, stream: IO[bytes]) -> None:
        self._table = table
        self._stream = stream
        self._texts: dict[int, str] = {}  # By row, for those that stay.

    def write(self, rows: Returned) -> None:
        for number, record in zip(rows.numbers, rows.records, strict=True):
            self._texts[number] = DECODER.decode(record.decode())[self._table.field]

    def close(self, whole: bool) -> None:
        if not whole:
            return
        table = self._table
        openpyxl = extra("openpyxl", "excel")
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(Path(table.path).read_bytes()), rich_text=True)
        filled = (each for each in book.worksheets if any(map(any, each.values)))
        sheet = book[table.sheet] if table.sheet else next(filled, book.active)
        dropped = {number for number, _ in table.records()} - self._texts.keys()
        if dropped:
            _unmerge(sheet, table, min(dropped))
        last_row = sheet.max_row
        last_column = openpyxl.utils.get_column_letter(sheet.max_column)
        gone = 0
        for number in range(table.heading.rows + 1, last_row + 1):
            cell = sheet.cell(number, table.heading.place + 1)
            # A formula's stored result is not saved, so the next command would find no text.
            is_computed = cell.data_type == "f" and bool(table.text(number))
            if number in self._texts and (is_computed or self._texts[number] != table.text(number)):
                cell.value = self._texts[number]
                cell.data_type = "s"  # Never a formula.
            if number in dropped:
                gone += 1
            elif gone:
                sheet.move_range(f"A{number}:{last_column}{number}", rows=-gone, translate=True)
        if gone:
            sheet.delete_rows(last_row - gone + 1, gone)
            _move_links(sheet)
        content = io.BytesIO()
        book.save(content)
        self._stream.write(content.getvalue())


def _unmerge(sheet: Any, table: Workbook, first_dropped: int) -> None:
    """A merged area does not move with its rows, so each row that shared it gets a copy instead."""
    moving = [area for area in sheet.merged_cells.ranges if area.max_row >= first_dropped]
    for area in moving:
        sheet.unmerge_cells(area.coord)
        first = sheet.cell(area.min_row, area.min_col)
        for number in table.shared.get((first.row, first.column), ()):
            cell = sheet.cell(number, first.column)
            cell._style = copy(first._style)  # As openpyxl's own copy of a sheet does it.
            cell.hyperlink = copy(first.hyperlink)
            # A formula would point at other rows from here, so its result stands in.
            cell.value = table.value(number, first.column) if first.data_type == "f" else first.value
            if isinstance(cell.value, str):
                cell.data_type = "s"  # Never a formula.


def _move_links(sheet: Any) -> None:
    """openpyxl leaves the link of a moved cell at its old place, where it would belong to another document."""
    for cells in sheet.iter_rows():
        for cell in cells:
            if cell.hyperlink:
                cell.hyperlink.ref = cell.coordinate
