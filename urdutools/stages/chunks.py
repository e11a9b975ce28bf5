"""Finds the space-delimited chunks of a text, and the few that are more than plain letters."""

import numpy as np

from urdutools.arrays.pieces import windows
from urdutools.arrays.types import Array, Index

SEPARATORS = " \t\n"
_CONTINUATION_BYTES = slice(0x80, 0xC0)  # No character of UTF-8 starts with these.
# `take` first widens its indices to eight bytes each. A slice of this many stays in the processor's cache.
_SLICE_BYTES = 1 << 15


def find_chunks(data: bytes) -> tuple[Index, Index]:
    """The starts and ends of the runs between separators."""
    raw = np.frombuffer(data, np.uint8)
    # One pass over the text finds the spaces and control characters; only those are looked at again.
    candidates = (raw <= ord(" ")).nonzero()[0]
    values = raw.take(candidates)
    is_separator = (values == ord(" ")) | (values == ord("\t")) | (values == ord("\n"))
    separators = np.concatenate(([-1], candidates[is_separator], [len(data)]))
    starts = separators[:-1] + 1
    ends = separators[1:]
    filled = ends > starts
    return starts[filled], ends[filled]


def _byte_pairs(data: bytes) -> Array:
    """Each byte and the next as one number, the second byte being the high one."""
    return windows(data + b"\n", "<u2")


class Sieve:
    """Picks out the ranges of a text that hold a special character: one outside a plain set, of one or two bytes."""

    def __init__(self, plain: str) -> None:
        is_special = np.ones((256, 256), bool)  # (second byte, first byte)
        is_special[:, _CONTINUATION_BYTES] = False
        for character in plain + SEPARATORS:
            encoded = character.encode()
            if len(encoded) == 1:
                is_special[:, encoded[0]] = False
            else:
                is_special[encoded[1], encoded[0]] = False
        self._is_special = is_special.ravel()  # By byte pair.

    def __call__(self, data: bytes, starts: Index, ends: Index) -> Index:
        """The indices of the ranges, which come in order, that hold a special character."""
        if not len(starts):
            return starts
        positions = self._special_positions(data)
        next_ranges = ends.searchsorted(positions, "right")
        is_inside = starts.take(next_ranges, mode="clip") <= positions
        holds_special = np.zeros(len(starts) + 1, bool)  # The last takes what lies beyond all ranges.
        holds_special[next_ranges[is_inside]] = True
        return holds_special[:-1].nonzero()[0]

    def starting(self, data: bytes, starts: Index) -> Index:
        """The indices of the ranges that start with a special character."""
        return self._is_special.take(_byte_pairs(data)[starts], mode="wrap").nonzero()[0]

    def _special_positions(self, data: bytes) -> Index:
        pairs = _byte_pairs(data)
        masks = [
            self._is_special.take(pairs[start : start + _SLICE_BYTES], mode="wrap")
            for start in range(0, len(pairs), _SLICE_BYTES)
        ]
        return np.concatenate([np.zeros(0, bool), *masks]).nonzero()[0]
