"""The flat table as an Excel workbook."""

from collections.abc import Iterator, Sequence
from typing import IO, Any

import numpy as np

from urdutools.errors import extra
from urdutools.formats.exports.collection import Collection
from urdutools.formats.exports.flat import FlatTable
from urdutools.formats.xlsx import write_rows

extra("openpyxl", "excel")


def write(collection: Collection, stream: IO[bytes]) -> None:
    write_rows(_rows(FlatTable(collection)), stream)


def _rows(table: FlatTable) -> Iterator[Sequence[Any]]:
    yield list(table.types)
    for part in table.parts():
        yield from zip(*(np.array(values, object).take(ids).tolist() for values, ids in part), strict=True)
