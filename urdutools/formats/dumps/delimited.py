"""CSV and TSV with a document in each row."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from itertools import chain, islice, tee
from string import whitespace
from typing import IO

from urdutools.errors import InputError
from urdutools.formats.cells import inert
from urdutools.formats.csv import DECLARATION, DELIMITERS
from urdutools.formats.dumps.headings import HEAD_ROWS, find_heading, likeliest_heading
from urdutools.formats.dumps.quoting import Row, quoted_rows, tabbed_rows, with_quoted_cell
from urdutools.formats.dumps.records import Numbered, Reading, Returned
from urdutools.formats.jsontext import DECODER
from urdutools.streams.blocks import Block, Layout
from urdutools.streams.reader import MAX_RECORD_BYTES, source_name, stream_blocks

_HEAD_LINES = 500  # A row may have many lines, and the delimiter takes several rows to tell.
_MARK = "\N{ZERO WIDTH NO-BREAK SPACE}"  # The byte order mark.
_UNDECODED = re.compile("[\udc80-\udcff]")


class Delimited:
    """A `DocumentTable`. Rows with more or fewer cells than the header are bad, as their text may be cut short."""

    def __init__(self, path: str, reading: Reading, tabs: bool) -> None:
        csv.field_size_limit(MAX_RECORD_BYTES)
        self.source = source_name(path)
        self._reading = reading
        self._block = Block(b"", Layout("text"))  # The latest, which knows how the file is encoded.
        lines = self._lines(path)
        head_lines = list(islice(lines, _HEAD_LINES))
        declared = DECLARATION.fullmatch(head_lines[0]) if head_lines else None
        if declared:
            self.delimiter = declared[1]
        else:
            self.delimiter = "\t" if tabs else self._likeliest_delimiter(head_lines)

        rows = self._parsed(chain(head_lines, lines), self.delimiter)
        head = list(islice(rows, HEAD_ROWS))
        self.heading = find_heading([row.cells for row in head], reading.field, self.source)
        self.field = self.heading.field
        # Only a spreadsheet doubles a mark, and only other columns show where a row ends.
        self._quotes_may_be_text = tabs and len(self.heading.names) == 1 and '""' not in "".join(head_lines)
        self.columns: object = (self.heading.names, self.delimiter)
        self._top = "".join(row.written for row in head[: self.heading.rows])
        self._check_decoded(Row(1, [], self._top))
        self._rows: Iterator[Row] = chain(head[self.heading.rows :], rows)
        self._behind: Iterator[Row] = iter(())  # The same rows, for a writer. A pipe cannot be read twice.
        if reading.written_back:
            self._rows, self._behind = tee(self._rows)

    def _lines(self, path: str) -> Iterator[str]:
        for block in stream_blocks(path, self._reading.encoding, on_read=self._reading.on_read):
            self._block = block
            yield from io.StringIO(block.data.decode(errors="surrogateescape"))

    def _likeliest_delimiter(self, lines: Sequence[str]) -> str:
        """That under which the text's column is found, and most rows are as wide as the header.

        A mark that always has a space after it is more likely part of the text.
        """
        sample = "".join(lines)

        def fit(delimiter: str) -> tuple[float, bool, int]:
            rows: list[list[str]] = []
            with suppress(InputError):  # The lines may end in the middle of a row.
                rows.extend(row.cells for row in islice(self._parsed(lines, delimiter), HEAD_ROWS))
            try:
                heading = likeliest_heading(rows, self._reading.field, self.source)
            except InputError:
                return -1, False, sum(map(len, rows))  # Most cells make the clearest message.
            width = len(heading.names)
            share = sum(len(cells) == width for cells in rows) / max(len(rows), 1)
            is_punctuation = sample.count(delimiter) == sample.count(delimiter + " ")
            if width == 1:  # Any mark that a file lacks gives it one column.
                share /= 2
            elif is_punctuation and len(rows[0]) == 1 and self._reading.field == "1":  # One column, with commas in it.
                share = 0
            return share, not is_punctuation, width

        return max(DELIMITERS, key=fit)

    def _parsed(self, lines: Iterable[str], delimiter: str) -> Iterator[Row]:
        return tabbed_rows(lines) if delimiter == "\t" else quoted_rows(lines, delimiter, self.source)

    def records(self) -> Iterator[Numbered]:
        names = self.heading.names
        top_lines = self._top.splitlines(keepends=True)
        for row in self._rows:
            if not row.written.strip(self.delimiter + whitespace):  # Spreadsheets write an empty row as delimiters.
                continue
            if row.written.lstrip(_MARK) in top_lines:  # Files joined by cat repeat their headers.
                continue
            if self._repeats_header(row):
                continue
            try:
                self._check_decoded(row)
                self._check_width(row)
                self._check_quotes(row)
            except InputError as error:
                self._reading.on_bad(self._as_block(row).original(), error)
            else:
                yield row.number, dict(zip(names, row.cells, strict=False))

    def _repeats_header(self, row: Row) -> bool:
        """With its columns in another order, all rows after it would be misread."""
        names = self.heading.names
        if self.field not in row.cells and _MARK + self.field not in row.cells:
            return False
        cells = [cell.lstrip(_MARK) for cell in row.cells]
        if cells != names and sorted(cells) == sorted(names):
            cause = "the header comes again with its columns in another order; give the files without joining them"
            raise InputError(cause, self.source, row.number)
        return cells == names

    def _as_block(self, row: Row) -> Block:
        data = row.written.encode(errors="surrogateescape")
        return Block(data, self._block.layout, self.source, row.number, self._block.transcoded)

    def _check_decoded(self, row: Row) -> None:
        if _UNDECODED.search(row.written):
            self._as_block(row).check_decoded()

    def _check_width(self, row: Row) -> None:
        width = len(self.heading.names)
        if len(row.cells) < width or any(row.cells[width:]):
            remedy = f"put a cell that holds {self.delimiter!r} or a line break in double quotes"
            raise InputError(f"the row has {len(row.cells)} cells, not {width}; {remedy}", self.source, row.number)

    def _check_quotes(self, row: Row) -> None:
        if self._quotes_may_be_text and "\n" in row.cells[0]:
            remedy = "give --from csv if they are one cell, or --from text if the marks are part of the text"
            raise InputError(f"quotation marks enclose several lines; {remedy}", self.source, row.number)

    def rows_again(self, keep: bool) -> Iterator[Row]:
        rows = copy(self._behind)
        if not keep:
            self._behind = iter(())  # Or it would hold every row in memory.
        return rows

    def writer(self, stream: IO[bytes], adds_sentences: bool, again: bool) -> "_Writer":
        # Without a byte order mark Excel does not read it as UTF-8.
        marked = self._block.marked or self._block.transcoded
        stream.write((codecs.BOM_UTF8 if marked else b"") + self._top.encode())
        return _Writer(stream, again)


class _Writer:
    """A row whose text is unchanged keeps its very bytes."""

    def __init__(self, stream: IO[bytes], again: bool) -> None:
        self._stream = stream
        self._again = again
        self._table: Delimited | None = None
        self._originals: Iterator[Row] = iter(())

    def write(self, rows: Returned) -> None:
        table: Delimited = rows.table
        if table is not self._table:
            self._table = table
            self._originals = table.rows_again(self._again)
        for number, record in zip(rows.numbers, rows.records, strict=True):
            row = next(row for row in self._originals if row.number == number)
            text = DECODER.decode(record.decode())[table.field]
            self._stream.write(_with_text(row, table.heading.place, text, table.delimiter).encode())

    def close(self, whole: bool) -> None:
        pass


def _with_text(row: Row, place: int, text: str, delimiter: str) -> str:
    old = row.cells[place]
    if text == old:
        return row.written
    cells = list(row.cells)
    cells[place] = inert(text) if inert(old) == old else text  # Taking a mark off its start must not make a formula.
    if row.written == delimiter.join(row.cells) + "\n" and not {delimiter, "\n"} & set(text):
        return delimiter.join(cells) + "\n"
    if delimiter == "\t" and (written := with_quoted_cell(row, place, cells[place])):
        return written
    line = io.StringIO()
    csv.writer(line, delimiter=delimiter, lineterminator="\n").writerow(cells)
    return line.getvalue()
