"""Joins neighbouring columns of few values into one, as writing costs by the piece and not by the byte."""

import numpy as np

from urdutools.arrays.pieces import Coded, Column

_POSSIBLE_PAIRS_PER_ROW = 4  # Beyond this, finding the pairs that occur costs more than writing a column.


def fused(*columns: Column) -> list[Column]:
    """The same rows in fewer columns. It pays where columns of many values go together, as tags and features do."""
    parts: list[Column] = []
    for column in columns:
        last = parts[-1] if parts else None
        if isinstance(last, bytes) and isinstance(column, bytes):
            parts[-1] = last + column
        elif isinstance(last, bytes) and isinstance(column, Coded):
            parts[-1] = Coded([last + value for value in column.values], column.ids)
        elif isinstance(last, Coded) and isinstance(column, bytes):
            parts[-1] = Coded([value + column for value in last.values], last.ids)
        elif isinstance(last, Coded) and isinstance(column, Coded) and _few_pairs(last, column):
            parts[-1] = _paired(last, column)
        else:
            parts.append(column)
    return parts


def _few_pairs(left: Coded, right: Coded) -> bool:
    return len(left.values) * len(right.values) <= _POSSIBLE_PAIRS_PER_ROW * len(left.ids)


def _paired(left: Coded, right: Coded) -> Coded:
    """Only the pairs that occur are made."""
    width = len(right.values)
    pairs = left.ids.astype(np.intp, copy=False) * width + right.ids
    occurs = np.zeros(len(left.values) * width, bool)
    occurs[pairs] = True
    distinct = occurs.nonzero()[0]
    numbers = np.empty(len(occurs), np.intp)
    numbers[distinct] = np.arange(len(distinct))
    values = [left.values[pair // width] + right.values[pair % width] for pair in distinct.tolist()]
    return Coded(values, numbers.take(pairs))
