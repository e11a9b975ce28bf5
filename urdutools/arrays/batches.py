"""Lays sequences out so that many of them advance together: padded, and step by step."""

from collections.abc import Iterator

import numpy as np

from urdutools.arrays.pieces import ranges
from urdutools.arrays.types import Array, Index, Mask


def runs(active: Mask) -> tuple[Index, Index]:
    """The starts and lengths of the stretches of True in a mask that starts and ends with False."""
    changes = (active[1:] != active[:-1]).nonzero()[0] + 1
    starts = changes[::2]
    ends = changes[1::2]
    return starts, ends - starts


def length_batches(lengths: Index, most_runs: int, most_tokens: int) -> Iterator[Index]:
    """Indices of runs, longest first, in batches of bounded size. A run that is too long is a batch by itself."""
    longest = int(lengths.max(initial=0))
    # In a narrow integer type, the stable sort is a radix sort.
    shortfalls = (longest - lengths).astype(np.min_scalar_type(longest))
    waiting = shortfalls.argsort(kind="stable")
    while len(waiting):
        tokens_so_far = lengths.take(waiting[: most_runs + 1]).cumsum()
        batch_size = max(int(tokens_so_far.searchsorted(most_tokens)), 1)
        yield waiting[:batch_size]
        waiting = waiting[batch_size:]


class Steps:
    """Runs, longest first, laid out step by step: every run's first position, then every second one, and so on.

    For runs of 3, 2 and 1 positions that start at 10, 20 and 30:

        positions  10 20 30 | 11 21 | 12
        counts     3          2       1      the runs still going at each step
        slices     0:3        3:5     5:6    each step's rows

    A row is an index into `positions`, and into any array in the same order.
    """

    def __init__(self, starts: Index, lengths: Index) -> None:
        finished_runs = np.bincount(lengths).cumsum()[:-1]
        counts = len(lengths) - finished_runs
        end_rows = counts.cumsum()
        self._lengths = lengths
        self._counts = counts
        self._first_rows = end_rows - counts
        self.positions = starts.take(self._run_of_each_row()) + self._step_of_each_row()
        self.counts: list[int] = counts.tolist()
        self.slices = list(map(slice, self._first_rows.tolist(), end_rows.tolist()))

    def _run_of_each_row(self) -> Index:
        return ranges(np.zeros_like(self._counts), self._counts)

    def _step_of_each_row(self) -> Index:
        return np.arange(len(self._counts)).repeat(self._counts)

    def earlier(self) -> Index:
        """For each row after the first step, the row before it in its run."""
        return ranges(self._first_rows[:-1], self._counts[1:])

    def mirrored(self) -> Index:
        """For each row, the one that is as far from its run's end as it is from the start."""
        run_numbers = self._run_of_each_row()
        mirrored_steps = self._lengths.take(run_numbers) - 1 - self._step_of_each_row()
        return self._first_rows.take(mirrored_steps) + run_numbers


def surroundings(items: Index, bounds: Index) -> tuple[Index, Index]:
    """All the items of the groups that these lie in, and the bounds of the groups among those."""
    is_wanted = np.zeros(len(bounds) - 1, bool)
    is_wanted[bounds.searchsorted(items, "right") - 1] = True
    sizes = np.diff(bounds)[is_wanted]
    return ranges(bounds[:-1][is_wanted], sizes), np.concatenate(([0], sizes.cumsum()))


def padded_places(bounds: Index, padding: int) -> tuple[Index, int]:
    """Each token's position when `padding` empty ones lie round every sentence, and the number of all positions."""
    token_count = int(bounds[-1])
    sentence_lengths = bounds[1:] - bounds[:-1]
    all_padding = padding * len(bounds)
    padding_before = np.arange(padding, all_padding, padding).repeat(sentence_lengths)
    return np.arange(token_count) + padding_before, token_count + all_padding


def padded(values: Index, places: Index, size: int) -> Index:
    """The values at their places, with zeros between."""
    result = np.zeros(size, values.dtype)
    result[places] = values
    return result


def shifted(values: Array, count: int) -> Array:
    """`count` rows that view a contiguous array, row n from its nth value. The last row ends where it does."""
    return np.ndarray((count, len(values) - count + 1), values.dtype, values, strides=values.strides * 2)
