"""Finds the space-delimited chunks of a text, and the few that are more than plain letters."""

from typing import NamedTuple

import numpy as np

from urdutools.arrays.pieces import windows
from urdutools.arrays.types import Index, Mask
from urdutools.arrays.unicode import character_table

SEPARATORS = " \t\n"
_IS_SEPARATOR = character_table(SEPARATORS)
_CONTINUATION_BYTES = slice(0x80, 0xC0)  # No character of UTF-8 starts with these.
# `take` first widens its indices to eight bytes each. A slice of this many stays in the processor's cache.
_SLICE_BYTES = 1 << 15
_FIRST_THREE_BYTES = np.uint32(0xFFFFFF)


def find_chunks(data: bytes) -> tuple[Index, Index]:
    """The starts and ends of the runs between separators."""
    raw = np.frombuffer(b"\n%b\n" % data, np.uint8)
    # One pass over the text finds the spaces and control characters; only those are looked at again.
    candidates = (raw <= ord(" ")).nonzero()[0]
    separators = _kept(candidates, _IS_SEPARATOR.take(raw.take(candidates)))
    # A place in `raw` is one more than in the data.
    starts = separators[:-1]
    ends = separators[1:] - 1
    filled = ends > starts
    return _kept(starts, filled), _kept(ends, filled)


def _kept(values: Index, keep: Mask) -> Index:
    return values if np.count_nonzero(keep) == len(keep) else values[keep]


class Holders(NamedTuple):
    """The ranges that hold any of some positions."""

    indices: Index
    # The first and the last position in each.
    firsts: Index
    lasts: Index

    @classmethod
    def of(cls, positions: Index, starts: Index, ends: Index) -> "Holders":
        """Both the positions and the ranges come in order."""
        if not len(starts) or not len(positions):
            return cls(positions[:0], positions[:0], positions[:0])
        owners = ends.searchsorted(positions, "right")
        is_inside = (starts.take(owners, mode="clip") <= positions) & (owners < len(starts))
        owners = _kept(owners, is_inside)
        positions = _kept(positions, is_inside)
        is_bound = np.ones(len(owners) + 1, bool)
        is_bound[1:-1] = owners[1:] != owners[:-1]
        bounds = is_bound.nonzero()[0]
        return cls(owners.take(bounds[:-1]), positions.take(bounds[:-1]), positions.take(bounds[1:] - 1))


class Sieve:
    """Finds the special characters of a text: those outside a plain set, whose members have up to three bytes."""

    def __init__(self, plain: str) -> None:
        is_special = np.ones((256, 256), bool)  # (second byte, first byte)
        is_special[:, _CONTINUATION_BYTES] = False
        long_plain = []
        for character in plain + SEPARATORS:
            encoded = character.encode()
            if len(encoded) == 1:
                is_special[:, encoded[0]] = False
            elif len(encoded) == 2:
                is_special[encoded[1], encoded[0]] = False
            else:
                long_plain.append(encoded)
        self._is_special = is_special.ravel()  # By byte pair.
        self._long_plain = np.array(sorted(int.from_bytes(encoded, "little") for encoded in long_plain), np.uint32)

    def __call__(self, data: bytes) -> Index:
        """The position of each special character."""
        padded = data + bytes(3)
        pairs = windows(padded, "<u2")[: len(data)]
        is_special = np.empty(len(pairs), bool)
        for start in range(0, len(pairs), _SLICE_BYTES):
            part = slice(start, start + _SLICE_BYTES)
            self._is_special.take(pairs[part], out=is_special[part], mode="wrap")
        positions = is_special.nonzero()[0]
        if not len(positions) or not len(self._long_plain):
            return positions
        triples = windows(padded, "<u4")[positions] & _FIRST_THREE_BYTES
        return positions[self._long_plain.take(self._long_plain.searchsorted(triples), mode="clip") != triples]

    def at(self, data: bytes, positions: Index) -> Mask:
        """Whether a special character starts at each position. One of three bytes always counts as special here."""
        raw = np.frombuffer(data, np.uint8)
        pairs = raw.take(positions + 1, mode="clip").astype(np.intp)
        pairs <<= 8
        pairs += raw.take(positions, mode="clip")
        return self._is_special.take(pairs, mode="wrap")
