"""CSV as spreadsheets save it, with commas, semicolons or tabs."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import IO

from urdutools.errors import InputError
from urdutools.formats.cells import as_typed, inert
from urdutools.formats.rows import Row
from urdutools.streams.reader import source_name, stream_blocks

_HEAD_LINES = 50  # The delimiter is the mark that most of these lines have.


def read_rows(path: str, encoding: str = "utf-8", sheet: str | None = None) -> Iterator[Row]:
    def decoded() -> Iterator[str]:
        for block in stream_blocks(path, encoding):
            yield from io.StringIO(block.check_decoded())

    lines = decoded()
    head = list(islice(lines, _HEAD_LINES))
    counts = Counter(mark for line in head for mark in ",;\t" if mark in line)
    reader = csv.reader(chain(head, lines), delimiter=max(",;\t", key=counts.__getitem__), strict=True)
    number = 1
    try:
        for cells in reader:
            yield number, list(map(as_typed, cells))
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f'broken CSV ({error}); write a quotation mark as """"', source_name(path), number) from None


def write_rows(rows: Iterable[Sequence[str]], stream: IO[bytes]) -> None:
    # Without a byte order mark Excel does not read it as UTF-8.
    text = io.TextIOWrapper(stream, "utf-8-sig", newline="")
    try:
        csv.writer(text).writerows(map(inert, row) for row in rows)
    finally:
        text.detach()
