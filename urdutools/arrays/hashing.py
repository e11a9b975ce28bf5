"""64-bit hashes of strings and features, and a table to find them in.

Model files store these hashes, so the functions and constants here are part of the file format.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from urdutools.arrays.batches import shifted
from urdutools.arrays.types import Array, Codes, Index
from urdutools.arrays.unicode import code_points

_BASE = 0x9E3779B97F4A7C15  # Odd, so that it has an inverse modulo 2**64.
_INVERSE_BASE = pow(_BASE, -1, 1 << 64)
_MIX_MULTIPLIER = np.uint64(0xD6E8FEB86659FD93)
_HALF_BITS = np.uint64(32)
_HIGHEST_KEY = np.uint64(2**64 - 1)
_KEPT_POWERS = 1 << 16  # Enough for a usual batch of words.
_FEW_KEYS = 100  # For fewer, numpy's binary search is quicker than the several steps through the buckets.


def mix(state: Codes, values: Array) -> Codes:
    """A hash of each pair of a hash and a value, with well-spread high bits."""
    mixed = state + values.astype(np.uint64, copy=False)
    mixed ^= mixed >> _HALF_BITS
    mixed *= _MIX_MULTIPLIER
    return mixed


def _powers(base: int, count: int) -> Codes:
    """1, base, base**2 and so on, modulo 2**64."""
    return _kept_powers(base)[:count] if count <= _KEPT_POWERS else _new_powers(base, count)


@cache
def _kept_powers(base: int) -> Codes:
    return _new_powers(base, _KEPT_POWERS)


def _new_powers(base: int, count: int) -> Codes:
    powers = np.full(count, base, np.uint64)
    powers[0] = 1
    return np.cumprod(powers, out=powers)


class Substrings:
    """Polynomial hashes of any ranges of one text, in constant time each.

    A string's hash is the sum of (code point + 1) * base**i over its characters, with i counted from 1.
    For a range, that is a difference of two prefix sums, divided by base**start.
    """

    def __init__(self, characters: Array) -> None:
        self.characters = characters
        prefix_count = len(characters) + 1
        terms = (characters + np.uint64(1)) * _powers(_BASE, prefix_count)[1:]
        self._prefix_sums = np.zeros(prefix_count, np.uint64)
        np.cumsum(terms, out=self._prefix_sums[1:])
        self._inverse_powers = _powers(_INVERSE_BASE, prefix_count)

    def __call__(self, starts: Index, ends: Index) -> Codes:
        return (self._prefix_sums.take(ends) - self._prefix_sums.take(starts)) * self._inverse_powers.take(starts)

    def from_each(self, longest: int) -> Codes:
        """(longest, places): row n has the hashes of n + 1 characters, from each place at which the longest fits."""
        hashes = shifted(self._prefix_sums[1:], longest) - self._prefix_sums[:-longest]
        hashes *= self._inverse_powers[:-longest]
        return hashes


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
    """Finds the positions of hashes in a sorted array.

    A key's high bits are its bucket. A search starts at the bucket's first key and walks on from there.
    """

    def __init__(self, keys: Codes) -> None:
        if keys.dtype != np.uint64 or keys.ndim != 1 or (keys[1:] <= keys[:-1]).any():
            raise ValueError("keys must be sorted, distinct 64-bit hashes")
        self.size = len(keys)
        bucket_bits = self.size.bit_length() + 1  # Two to four buckets a key, so that most searches do not walk.
        self._shift = np.uint64(64 - bucket_bits)
        self._keys = np.append(keys, _HIGHEST_KEY)  # The sentinel ends every walk.
        # A key is the start for its own bucket, unless another came first, and for the empty buckets before it.
        buckets_per_key: Index = np.diff(self._buckets(keys), prepend=-1, append=1 << bucket_bits)
        self._bucket_starts = np.arange(self.size + 1, dtype=np.int32).repeat(buckets_per_key)

    def _buckets(self, keys: Codes) -> Index:
        return (keys >> self._shift).view(np.intp)

    def find(self, keys: Codes) -> Index:
        """Each key's position, or `size` where it is absent."""
        wanted = keys.ravel()
        positions = self._keys.searchsorted(wanted) if len(wanted) < _FEW_KEYS else self._search_buckets(wanted)
        # The same as positions[absent] = size, which is slow when present and absent keys are mixed.
        absent = self._keys.take(positions) != wanted
        np.maximum(positions, absent * self.size, out=positions)
        return positions.reshape(keys.shape)

    def _search_buckets(self, wanted: Codes) -> Index:
        """The position of the first key that is not below each."""
        positions = self._bucket_starts.take(self._buckets(wanted)).astype(np.intp)
        walking = (self._keys.take(positions) < wanted).nonzero()[0]
        while len(walking):
            next_positions = positions.take(walking) + 1
            positions[walking] = next_positions
            walking = walking[self._keys.take(next_positions) < wanted.take(walking)]
        return positions
