"""Lays sequences out so that many of them advance together: padded, and step by step."""

from collections.abc import Iterator

import numpy as np

from urdutools.arrays.pieces import ranges
from urdutools.arrays.types import Index, Mask


def runs(active: Mask) -> tuple[Index, Index]:
    """The starts and lengths of the stretches of True in a mask that starts and ends with False."""
    edges = (active[1:] != active[:-1]).nonzero()[0] + 1
    return edges[::2], edges[1::2] - edges[::2]


def length_batches(lengths: Index, most_runs: int, most_tokens: int) -> Iterator[Index]:
    """Indices of runs, longest first, in batches of bounded size."""
    longest = int(lengths.max(initial=0))
    order = (longest - lengths).astype(np.min_scalar_type(longest)).argsort(kind="stable")
    while len(order):
        fitting = int(lengths.take(order[: most_runs + 1]).cumsum().searchsorted(most_tokens))
        yield order[: fitting or 1]
        order = order[fitting or 1 :]


class Steps:
    """Runs, longest first, laid out step by step: every run's first position, then every second one, and so on."""

    def __init__(self, starts: Index, lengths: Index) -> None:
        counts = len(lengths) - np.bincount(lengths).cumsum()[:-1]
        ends = counts.cumsum()
        self.positions = starts.take(ranges(np.zeros_like(counts), counts)) + np.arange(len(counts)).repeat(counts)
        self.counts: list[int] = counts.tolist()
        self.slices = list(map(slice, (ends - counts).tolist(), ends.tolist()))
        self._lengths, self._counts = lengths, counts

    def earlier(self) -> Index:
        """For each position after the first step, the index of the one before it in its run."""
        return ranges(self._counts.cumsum()[:-1] - self._counts[:-1], self._counts[1:])

    def mirrored(self) -> Index:
        """For each position, the index of the one that is as far from its run's end as it is from the start."""
        members = ranges(np.zeros_like(self._counts), self._counts)
        steps = self._lengths.take(members) - 1 - np.arange(len(self._counts)).repeat(self._counts)
        return (self._counts.cumsum() - self._counts).take(steps) + members


def padded_places(bounds: Index, padding: int) -> tuple[Index, int]:
    """Where each token goes when `padding` slots lie round every sentence, and the number of all slots."""
    sizes = bounds[1:] - bounds[:-1]
    shifts = np.arange(padding, padding * len(bounds), padding).repeat(sizes)
    return np.arange(bounds[-1]) + shifts, int(bounds[-1]) + padding * len(bounds)


def padded(values: Index, places: Index, size: int) -> Index:
    slots = np.zeros(size, values.dtype)
    slots[places] = values
    return slots
