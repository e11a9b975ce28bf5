"""Stores a matrix that is mostly zeros as three arrays of a model."""

from collections.abc import Mapping

import numpy as np

from urdutools.arrays.spans import ranges
from urdutools.arrays.types import Array, Index, Scores


def pack(name: str, matrix: Array) -> dict[str, Array]:
    rows, columns = matrix.nonzero()
    small = np.min_scalar_type(matrix.shape[1])
    return {
        f"{name}.counts": np.bincount(rows, minlength=len(matrix)).astype(small),
        f"{name}.columns": columns.astype(small),
        f"{name}.values": matrix[rows, columns].astype(np.float32),
    }


class SparseRows:
    """The rows of a packed matrix, and after them a row of zeros for whatever was not found."""

    def __init__(self, arrays: Mapping[str, Array], name: str, rows: int, width: int) -> None:
        self._counts = np.append(arrays[f"{name}.counts"], 0).astype(np.intp)
        self._columns, self._values = arrays[f"{name}.columns"], arrays[f"{name}.values"]
        self._starts = self._counts.cumsum() - self._counts
        self._width = width
        sized = len(self._counts) == rows + 1 and self._columns.shape == self._values.shape == (self._counts.sum(),)
        if not sized or self._columns.max(initial=0) >= width or self._columns.dtype.kind != "u":
            raise ValueError(f"{name} is inconsistent")

    def sum(self, rows: Index, targets: Index, size: int) -> Scores:
        """A (size, width) matrix in which each of `rows` is added to its row of `targets`."""
        counts = self._counts.take(rows)
        entries = ranges(self._starts.take(rows), counts)
        cells = (targets * self._width).repeat(counts) + self._columns.take(entries)
        sums = np.bincount(cells, self._values.take(entries), size * self._width)
        return sums.astype(np.float32).reshape(size, self._width)

    def take(self, rows: Index) -> Scores:
        return self.sum(rows, np.arange(len(rows)), len(rows))

    def dense(self) -> Scores:
        matrix = np.zeros((len(self._counts), self._width), np.float32)
        matrix.ravel()[np.arange(0, matrix.size, self._width).repeat(self._counts) + self._columns] = self._values
        return matrix
