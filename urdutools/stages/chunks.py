"""Finds the space-delimited chunks of a text, and the few that are more than plain letters."""

import numpy as np

from urdutools.arrays.pieces import windows
from urdutools.arrays.types import Index

SEPARATORS = " \t\n"
_SLICE = 1 << 15


def find_chunks(data: bytes) -> tuple[Index, Index]:
    """The starts and ends of the runs between separators."""
    raw = np.frombuffer(data, np.uint8)
    low = (raw <= ord(" ")).nonzero()[0]
    found = raw.take(low)
    gaps = np.concatenate(([-1], low[(found == ord(" ")) | (found - np.uint8(ord("\t")) < 2)], [len(data)]))
    starts, ends = gaps[:-1] + 1, gaps[1:]
    filled = ends > starts
    return starts[filled], ends[filled]


class Sieve:
    """Picks out the ranges of a text that hold a character outside a plain set, of one or two bytes each."""

    def __init__(self, plain: str) -> None:
        table = np.ones((256, 256), bool)  # (second byte, first byte), as a little-endian pair reads.
        table[:, 0x80:0xC0] = False  # No character starts with these.
        for character in plain + SEPARATORS:
            first, *second = character.encode()
            table[second[0] if second else slice(None), first] = False
        self._table = table.ravel()

    def positions(self, data: bytes) -> Index:
        """Where each character that is not plain starts."""
        pairs = windows(data + b"\n", "<u2")
        # A slice at a time, as `take` first widens its indices to eight bytes each.
        slices = (
            self._table.take(pairs[start : start + _SLICE], mode="wrap") for start in range(0, len(pairs), _SLICE)
        )
        return np.concatenate([np.zeros(0, bool), *slices]).nonzero()[0]

    def at(self, data: bytes, starts: Index) -> Index:
        """The indices of the `starts` where such a character is."""
        return self._table.take(windows(data + b"\n", "<u2")[starts], mode="wrap").nonzero()[0]

    def __call__(self, data: bytes, starts: Index, ends: Index) -> Index:
        """The indices of the ranges, which come in order, that hold such a character."""
        if not len(starts):
            return starts
        positions = self.positions(data)
        holders = ends.searchsorted(positions, "right")
        marked = np.zeros(len(starts) + 1, bool)
        marked[holders[starts.take(holders, mode="clip") <= positions]] = True
        return marked[:-1].nonzero()[0]
