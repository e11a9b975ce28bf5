"""Numbers the distinct strings of a stream, so that work is done once per type."""

import math
import mmap
from collections import defaultdict
from collections.abc import Callable
from itertools import count, islice

import numpy as np
from numpy.typing import DTypeLike

from urdutools.arrays.pieces import Coded, Pieces, windows
from urdutools.arrays.types import Array, Index

_SLOT_BITS = 20
_HEAD = 16
_ODD = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F], np.uint64)
# Row n fills a head's bytes from n on with 0xFF, which UTF-8 never holds; the last row blanks longer strings.
_FILL = np.frombuffer(b"".join(bytes(n).ljust(_HEAD, b"\xff") for n in (*range(_HEAD + 1), 0)), np.uint64).reshape(
    -1, 2
)
_BYTES_PER_TYPE = 64
_FEW = 64


def _blank(shape: tuple[int, ...], dtype: DTypeLike) -> Array:
    """A large array gets pages of its own, which go back to the system with it and not into the allocator's heap."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    if size < 1 << 20:
        return np.empty(shape, dtype)
    return np.frombuffer(mmap.mmap(-1, size, mmap.MAP_PRIVATE), dtype).reshape(shape)


class Growing:
    """An array that rows are appended to in amortised constant time."""

    def __init__(self, dtype: DTypeLike, *row_shape: int) -> None:
        self._buffer = np.empty((0, *row_shape), dtype)
        self.array: Array = self._buffer

    def __len__(self) -> int:
        return len(self.array)

    def grow(self, rows: int) -> Array:
        """Appends `rows` rows and returns them, to be filled."""
        old, new = len(self), len(self) + rows
        if new > len(self._buffer):
            # Pages that are never written cost nothing, so ample room saves copies for free.
            ample = min(1 << 18, (1 << 23) // math.prod(self._buffer.shape[1:])) if new > 1000 else 0
            self._buffer = _blank((max(2 * new, ample), *self._buffer.shape[1:]), self._buffer.dtype)
            self._buffer[:old] = self.array
        self.array = self._buffer[:new]
        return self.array[old:]

    def extend(self, rows: Array) -> None:
        self.grow(len(rows))[:] = rows


class Vocabulary:
    """Maps strings to ids, and tells `on_new` of each string when it gets one. Id 0 is the empty string.

    A string's first 16 bytes are looked up in an array table; only misses and longer strings reach the
    dict. The first string to want a slot keeps it, which favours frequent words.
    """

    def __init__(self, on_new: Callable[[list[str]], None]) -> None:
        self._on_new = on_new
        self._ids = defaultdict(count(1).__next__, {b"": 0})
        self._bytes = 0
        self._slots = np.zeros(1 << _SLOT_BITS, np.int32)
        self._heads = Growing(np.uint64, 2)
        self._heads.grow(1)[:] = 0xFEFEFEFEFEFEFEFE  # Empty slots point here, and match no UTF-8.
        on_new([""])

    @property
    def load(self) -> int:
        """The number of types, long ones counting for several. Owners start afresh when it is too high."""
        return len(self._ids) + self._bytes // _BYTES_PER_TYPE

    def lookup(self, strings: Pieces) -> Index:
        if len(strings.starts) < _FEW:
            return self._lookup_listed(strings.list())
        padded = bytes(strings.data) + bytes(_HEAD)
        heads = windows(padded, "V16")[strings.starts].view(np.uint64).reshape(-1, 2)
        heads |= _FILL.take(strings.lengths, axis=0, mode="clip")
        slots = heads[:, 0] * _ODD[0]
        slots ^= slots >> np.uint64(29)
        slots += heads[:, 1]
        slots *= _ODD[1]
        slots = (slots >> np.uint64(64 - _SLOT_BITS)).view(np.intp)
        ids = self._slots.take(slots).astype(np.intp)
        missed = (self._heads.array.take(ids, axis=0) != heads).view(np.uint16).ravel().nonzero()[0]
        if len(missed):
            ids[missed] = self._lookup_missed(strings.take(missed), heads.take(missed, axis=0), slots.take(missed))
        return ids

    def _lookup_missed(self, strings: Pieces, heads: Array, slots: Index) -> Index:
        """Asks the dict once for each string, however often it comes, and lets it claim a free slot."""
        short, rows = (strings.lengths <= _HEAD) & (strings.lengths > 0), np.arange(len(slots))
        holders = self._slots.take(slots)
        self._slots[slots] = rows
        twins = self._slots.take(slots)
        self._slots[slots] = holders
        twins = np.where(short & (heads.take(twins, axis=0) == heads).all(axis=1), twins, rows)
        asked = (twins == rows).nonzero()[0]
        ids = np.empty(len(rows), np.intp)
        ids[asked] = self._lookup_listed(strings.take(asked).list())
        claims = asked[(short & (holders == 0)).take(asked)]
        self._slots[slots[claims]] = ids[claims]
        self._heads.array[ids[claims]] = heads[claims]
        return ids.take(twins)

    def _lookup_listed(self, strings: list[bytes]) -> Index:
        known = len(self._ids)
        ids = np.fromiter(map(self._ids.__getitem__, strings), np.intp, len(strings))
        if len(self._ids) > known:
            fresh = list(islice(reversed(self._ids), len(self._ids) - known))[::-1]
            self._heads.grow(len(fresh))
            self._bytes += sum(map(len, fresh))
            self._on_new(list(map(bytes.decode, fresh)))
        return ids


def coded(strings: Pieces) -> Coded:
    """The same strings, each distinct one held once."""
    values: list[str] = []
    ids = Vocabulary(values.extend).lookup(strings)
    return Coded([value.encode() for value in values], ids)


class TypeCache:
    """Remembers a run of array rows for each distinct string, in bounded memory.

    `compute` takes new strings, and returns their rows end to end and the number of rows of each.
    """

    LIMIT = 170_000

    def __init__(self, compute: Callable[[list[str]], tuple[Array, Index]]) -> None:
        self._compute = compute
        self._clear()

    def _clear(self) -> None:
        rows, _ = self._compute([""])
        self._rows = Growing(rows.dtype, *rows.shape[1:])
        self._starts, self._counts = Growing(np.intp), Growing(np.intp)
        self._vocabulary = Vocabulary(self._add)

    def _add(self, strings: list[str]) -> None:
        rows, counts = self._compute(strings)
        self._starts.extend(counts.cumsum() - counts + len(self._rows))
        self._counts.extend(counts)
        self._rows.extend(rows)

    def __call__(self, strings: Pieces) -> tuple[Array, Index, Index]:
        """All rows, and for each string its first row and its number of rows."""
        if self._vocabulary.load > self.LIMIT:
            self._clear()
        ids = self._vocabulary.lookup(strings)
        return self._rows.array, self._starts.array.take(ids), self._counts.array.take(ids)

    def values(self, strings: Pieces) -> Array:
        """Each string's row, where `compute` gives exactly one."""
        rows, starts, _ = self(strings)
        return rows.take(starts, axis=0)
