"""The flat table as CSV."""

import re
from codecs import BOM_UTF8
from typing import IO

from urdutools.arrays.fusing import fused
from urdutools.arrays.pieces import Coded, join
from urdutools.formats.cells import inert
from urdutools.formats.exports.collection import Collection
from urdutools.formats.exports.flat import FlatTable

# Some spreadsheets part cells at semicolons or tabs, and what follows one must not start a cell.
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')
_BYTES_AT_A_TIME = 16 << 20  # Every row repeats its document's metadata, which may be long.


def write(collection: Collection, stream: IO[bytes]) -> None:
    table = FlatTable(collection)
    # Without a byte order mark Excel does not read it as UTF-8.
    stream.write(BOM_UTF8 + b",".join(map(_cell, table.types)) + b"\r\n")
    endings = [b","] * (len(table.types) - 1) + [b"\r\n"]
    for part in table.parts():
        columns = [
            Coded([_cell(value) + ending for value in values], ids)
            for (values, ids), ending in zip(part, endings, strict=True)
        ]
        longest_row = sum(max(map(len, column.values)) for column in columns)
        step = _BYTES_AT_A_TIME // longest_row + 1
        for start in range(0, len(columns[0].ids), step):
            some_rows = (Coded(values, ids[start : start + step]) for values, ids in columns)
            stream.write(join(*fused(*some_rows)))


def _cell(value: object) -> bytes:
    text = "" if value is None else inert(str(value))
    if _NEEDS_QUOTES.search(text):
        text = '"' + text.replace('"', '""') + '"'
    return text.encode()
