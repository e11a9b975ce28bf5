"""Stores a matrix that is mostly zeros as three arrays of a model."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from urdutools.arrays.pieces import ranges
from urdutools.arrays.types import Array, Index, Scores
from urdutools.models.model import require, stored


def pack(name: str, matrix: Array) -> dict[str, Array]:
    cells = np.flatnonzero(matrix)
    return pack_cells(name, cells, matrix.ravel()[cells], matrix.shape)


def pack_cells(name: str, cells: Index, values: Array, shape: tuple[int, ...]) -> dict[str, Array]:
    """From the flat, sorted indices of a matrix's values."""
    rows, columns = np.divmod(cells, shape[1])
    small = np.min_scalar_type(shape[1])
    return {
        f"{name}.counts": np.bincount(rows, minlength=shape[0]).astype(small),
        f"{name}.columns": columns.astype(small),
        f"{name}.values": values.astype(np.float32),
    }


class SparseRows:
    """The rows of a packed matrix, and after them a row of zeros for whatever was not found."""

    def __init__(self, arrays: Mapping[str, Array], name: str, rows: int, width: int) -> None:
        counts = stored(arrays, f"{name}.counts", "u", rows).astype(np.intp)
        self._counts = np.pad(counts, (0, 1))
        self._starts = self._counts.cumsum() - self._counts
        self._columns = stored(arrays, f"{name}.columns", "u", counts.sum())
        self._values = stored(arrays, f"{name}.values", "f", counts.sum())
        self._width = width
        require(self._columns.max(initial=0) < width, f"{name} has too many columns")

    @cached_property
    def totals(self) -> Scores:
        sums = np.append(0, self._values.cumsum(dtype=np.float64))
        return (sums.take(self._starts + self._counts) - sums.take(self._starts)).astype(np.float32)

    def sum(self, rows: Index, targets: Index, size: int, factors: Array | None = None) -> Scores:
        """A (size, width) matrix in which each of `rows`, times its factor, is added to its row of `targets`."""
        counts = self._counts.take(rows)
        entries = ranges(self._starts.take(rows), counts)
        cells = (targets * self._width).repeat(counts) + self._columns.take(entries)
        values = self._values.take(entries)
        sums = np.bincount(cells, values if factors is None else values * factors.repeat(counts), size * self._width)
        return sums.astype(np.float32).reshape(size, self._width)

    def take(self, rows: Index) -> Scores:
        return self.sum(rows, np.arange(len(rows)), len(rows))

    def dense(self) -> Scores:
        matrix = np.zeros((len(self._counts), self._width), np.float32)
        matrix.ravel()[np.arange(0, matrix.size, self._width).repeat(self._counts) + self._columns] = self._values
        return matrix
