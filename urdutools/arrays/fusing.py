"""Joins neighbouring columns of few values into one, as writing costs by the piece and not by the byte."""

import numpy as np

from urdutools.arrays.pieces import Coded, Column
from urdutools.arrays.types import Index

_POSSIBLE_KEYS_PER_ROW = 4  # Beyond this, finding the combinations that occur costs more than writing a column.


class _Fusion:
    """A run of columns. Two rows have the same key if they agree in them all."""

    def __init__(self, first: Coded) -> None:
        self._columns: list[Coded | bytes] = [first]
        self._keys: Index = first.ids.astype(np.intp)
        self._size = len(first.values)  # Every key is below this.

    def add(self, column: Column) -> bool:
        """Takes in the next column, if it can."""
        if isinstance(column, bytes):
            self._columns.append(column)
            return True
        if not isinstance(column, Coded):
            return False
        width = len(column.values)
        largest_size = _POSSIBLE_KEYS_PER_ROW * len(self._keys)
        if self._size * width > largest_size:
            self._renumber()
        if self._size * width > largest_size:
            return False
        self._columns.append(column)
        self._keys *= width
        self._keys += column.ids
        self._size *= width
        return True

    def _renumber(self) -> None:
        """Leaves out the keys that no row has."""
        occurs = np.zeros(self._size, bool)
        occurs[self._keys] = True
        distinct = occurs.nonzero()[0]
        numbers = np.empty(self._size, np.intp)
        numbers[distinct] = np.arange(len(distinct))
        self._keys = numbers.take(self._keys)
        self._size = len(distinct)

    def column(self) -> Coded:
        """Only the combinations that occur are spelt, each from one row that has it."""
        self._renumber()
        rows = np.empty(self._size, np.intp)
        rows[self._keys] = np.arange(len(self._keys))
        spelt = [
            [column] * len(rows)
            if isinstance(column, bytes)
            else list(map(column.values.__getitem__, column.ids.take(rows).tolist()))
            for column in self._columns
        ]
        return Coded(list(map(b"".join, zip(*spelt, strict=True))), self._keys)


def fused(*columns: Column) -> list[Column]:
    """The same rows in fewer columns. It pays where columns of many values go together, as tags and features do."""
    parts: list[Column | _Fusion] = []
    for column in columns:
        last = parts[-1] if parts else None
        if isinstance(last, _Fusion) and last.add(column):
            continue
        if isinstance(last, bytes) and isinstance(column, bytes):
            parts[-1] = last + column
        elif isinstance(last, bytes) and isinstance(column, Coded):
            parts[-1] = _Fusion(Coded([last + value for value in column.values], column.ids))
        else:
            parts.append(_Fusion(column) if isinstance(column, Coded) else column)
    return [part.column() if isinstance(part, _Fusion) else part for part in parts]
