"""64-bit hashes of strings and features, and a table to find them in.

Model files store these hashes, so the functions and constants here are part of the file format.
"""

from collections.abc import Sequence

import numpy as np

from urdutools.arrays.types import Array, Codes, Index
from urdutools.arrays.unicode import code_points

_BASE = 0x9E3779B97F4A7C15
_MIX = np.uint64(0xD6E8FEB86659FD93)
_HALF = np.uint64(32)


def mix(state: Codes, values: Array) -> Codes:
    """A hash of each pair of a hash and a value, with well-spread high bits."""
    mixed = state + values.astype(np.uint64, copy=False)
    mixed ^= mixed >> _HALF
    mixed *= _MIX
    return mixed


class Substrings:
    """Polynomial hashes of any ranges of one text, in constant time each."""

    def __init__(self, characters: Array) -> None:
        self.characters = characters
        powers = np.empty((2, len(characters) + 1), np.uint64)
        powers[0], powers[1], powers[:, 0] = _BASE, pow(_BASE, -1, 1 << 64), 1
        forward, self._inverse = np.cumprod(powers, axis=1, out=powers)
        self._sums = np.zeros(len(characters) + 1, np.uint64)
        np.cumsum((characters + np.uint64(1)) * forward[1:], out=self._sums[1:])

    def __call__(self, starts: Index, ends: Index) -> Codes:
        return (self._sums.take(ends) - self._sums.take(starts)) * self._inverse.take(starts)


def shifts(lengths: Index) -> Codes:
    """The factors by which hash(a + b) = hash(a) + factor * hash(b), for strings `a` of these lengths."""
    return np.uint64(_BASE) ** lengths.astype(np.uint64)


def laid_out(strings: Sequence[str]) -> tuple[Substrings, Index, Index]:
    """The strings as ranges of one text: its hasher, their starts and their ends."""
    lengths = np.fromiter(map(len, strings), np.intp, len(strings))
    ends = lengths.cumsum()
    return Substrings(code_points("".join(strings))), ends - lengths, ends


def hash_strings(strings: Sequence[str]) -> Codes:
    hasher, starts, ends = laid_out(strings)
    return hasher(starts, ends)


class KeyIndex:
    """Finds the positions of hashes in a sorted array, by way of their high bits."""

    def __init__(self, keys: Codes) -> None:
        if keys.dtype != np.uint64 or keys.ndim != 1 or (keys[1:] <= keys[:-1]).any():
            raise ValueError("keys must be sorted, distinct 64-bit hashes")
        self.size = len(keys)
        bits = self.size.bit_length() + 1
        self._shift = np.uint64(64 - bits)
        self._keys = np.append(keys, np.uint64(2**64 - 1))
        gaps: Index = np.diff((keys >> self._shift).view(np.intp), prepend=-1, append=1 << bits)
        self._first = np.arange(self.size + 1, dtype=np.int32).repeat(gaps)

    def find(self, keys: Codes) -> Index:
        """Each key's position, or `size` where it is absent."""
        wanted = keys.ravel()
        rows = self._first.take((wanted >> self._shift).view(np.intp)).astype(np.intp)
        found = self._keys.take(rows)
        behind = (found < wanted).nonzero()[0]
        while len(behind):
            rows[behind] = further = rows.take(behind) + 1
            found[behind] = met = self._keys.take(further)
            behind = behind[met < wanted.take(behind)]
        return np.maximum(rows, (found != wanted) * self.size, out=rows).reshape(keys.shape)
