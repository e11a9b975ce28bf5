"""Numbers the distinct strings of a stream, so that work is done once per type."""

import math
import mmap
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import count, islice
from typing import TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from urdutools.arrays.pieces import Coded, Pieces, windows
from urdutools.arrays.types import Array, Index

# A string's head is its first bytes, as two 64-bit halves. Most Urdu words fit: a letter takes two bytes.
_HEAD_BYTES = 16
# UTF-8 never holds these two bytes, so neither can be mistaken for text.
_PAST_END = b"\xff"
_NO_HEAD = 0xFEFEFEFEFEFEFEFE

# The table grows with the types, so that few of them want the same slot. At its largest it suits a full cache.
_SLOTS_PER_TYPE = 16
_FEWEST_SLOT_BITS = 16  # Enough for the first block, whose types are not known yet.
_MOST_SLOT_BITS = 20
_FREE = 0  # What a slot holds until a string claims it.
_FIRST_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_SECOND_MULTIPLIER = np.uint64(0xC2B2AE3D27D4EB4F)
_HIGH_TO_LOW = np.uint64(29)

_BYTES_PER_TYPE = 64  # This much text counts as one more type, so that long strings cannot fill the memory.
_FEW_STRINGS = 64  # For fewer, the dict alone is quicker than the array steps.

# Taking in one new string costs as much as a hundred more would. So once many small lookups have each met new strings,
# as when a program tags a sentence at a time, each such lookup takes in some expected strings too.
_SMALL_INTAKES = 8
_STRINGS_AHEAD = 1000

Expected: TypeAlias = Callable[[], Sequence[bytes]]  # Gives the strings that are likely to come, the likeliest first.

_LARGE_CACHE = 170_000  # Types that a cache keeps, if it is asked about every word.
SMALL_CACHE = 70_000  # Enough for one that is asked about few of the tokens.

_OWN_PAGES_BYTES = 1 << 20  # A smaller array is not worth a system call.
# An array that outgrows a few rows belongs to a large input, and gets room for a full cache at once.
_FEW_ROWS = 1000
_AMPLE_ROWS = 1 << 18
_AMPLE_ITEMS = 1 << 23


def _blank(shape: tuple[int, ...], dtype: DTypeLike) -> Array:
    """A large array gets pages of its own, which go back to the system with it and not into the allocator's heap."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    if size < _OWN_PAGES_BYTES:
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
        old_length = len(self)
        new_length = old_length + rows
        if new_length > len(self._buffer):
            self._make_room(new_length)
        self.array = self._buffer[:new_length]
        return self.array[old_length:]

    def _make_room(self, length: int) -> None:
        row_shape = self._buffer.shape[1:]
        capacity = 2 * length
        if length > _FEW_ROWS:
            # Pages that are never written cost nothing, so ample room saves copies for free.
            ample = min(_AMPLE_ROWS, _AMPLE_ITEMS // math.prod(row_shape))
            capacity = max(capacity, ample)
        self._buffer = _blank((capacity, *row_shape), self._buffer.dtype)
        self._buffer[: len(self)] = self.array

    def extend(self, rows: Array) -> None:
        self.grow(len(rows))[:] = rows


def _fillers() -> Array:
    """Row n covers a head's bytes from n on. The last row, for strings too long for a head, covers them all."""
    kept_bytes = [*range(_HEAD_BYTES + 1), 0]
    rows = [bytes(kept).ljust(_HEAD_BYTES, _PAST_END) for kept in kept_bytes]
    return np.frombuffer(b"".join(rows), np.uint64).reshape(-1, 2)


_FILLERS = _fillers()


def _heads_of(strings: Pieces) -> Array:
    """(strings, 2). A string that is too long for a head has that of the empty string."""
    data = bytes(strings.data) + bytes(_HEAD_BYTES)
    heads = windows(data, f"V{_HEAD_BYTES}")[strings.starts].view(np.uint64).reshape(-1, 2)
    heads |= _FILLERS.take(strings.lengths, axis=0, mode="clip")
    return heads


def _slots_of(heads: Array, slot_bits: int) -> Index:
    """A multiplicative hash of each head, cut to its high bits."""
    hashes = heads[:, 0] * _FIRST_MULTIPLIER
    hashes ^= hashes >> _HIGH_TO_LOW
    hashes += heads[:, 1]
    hashes *= _SECOND_MULTIPLIER
    hashes >>= np.uint64(64 - slot_bits)
    return hashes.view(np.intp)


def _differing_rows(heads: Array, others: Array) -> Index:
    # A row's two booleans are read as one number, as any() is slow along so short an axis.
    halves_differ = heads != others
    return halves_differ.view(np.uint16).ravel().nonzero()[0]


class Vocabulary:
    """Maps strings to ids, and tells `on_new` of each string when it gets one. Id 0 is the empty string.

    A dict holds every string, and a hash table of arrays stands in front of it. A string's head picks
    a slot of the table, and the slot holds an id. If that id's head is the same, the string is found;
    otherwise it is a miss, and goes to the dict. Empty and long strings always miss.
    The first string to want a slot keeps it, which favours frequent words.
    """

    def __init__(self, on_new: Callable[[list[str]], None], expected: Expected = tuple) -> None:
        self._on_new = on_new
        self._expected = expected
        self._small_intakes = 0
        self._ids = defaultdict(count(1).__next__, {b"": 0})  # An unknown string gets the next id.
        self._text_bytes = 0
        self._slot_bits = _FEWEST_SLOT_BITS
        self._table = np.zeros(1 << self._slot_bits, np.int32)  # For each slot, an id or _FREE.
        self._heads = Growing(np.uint64, 2)  # A row for each id, filled in if it claims a slot.
        self._heads.grow(1)[_FREE] = _NO_HEAD
        on_new([""])

    @property
    def load(self) -> int:
        """The number of types, long ones counting for several. Owners start afresh when it is too high."""
        return len(self._ids) + self._text_bytes // _BYTES_PER_TYPE

    def lookup(self, strings: Pieces) -> Index:
        if len(strings.starts) < _FEW_STRINGS:
            return self._lookup_in_dict(strings.list())
        self._grow_table()
        heads = _heads_of(strings)
        slots = _slots_of(heads, self._slot_bits)
        ids = self._table.take(slots).astype(np.intp)
        missed = _differing_rows(self._heads.array.take(ids, axis=0), heads)
        if len(missed):
            ids[missed] = self._lookup_missed(strings.take(missed), heads.take(missed, axis=0), slots.take(missed))
        return ids

    def _grow_table(self) -> None:
        """One more bit parts each slot in two, so every id that has a slot still gets one."""
        slot_bits = min((len(self._ids) * _SLOTS_PER_TYPE).bit_length(), _MOST_SLOT_BITS)
        if slot_bits <= self._slot_bits:
            return
        ids = self._table.compress(self._table != _FREE)
        self._slot_bits = slot_bits
        self._table = np.zeros(1 << slot_bits, np.int32)
        self._table[_slots_of(self._heads.array.take(ids, axis=0), slot_bits)] = ids

    def _lookup_missed(self, strings: Pieces, heads: Array, slots: Index) -> Index:
        """Asks the dict once for each string, however often it comes, and lets it claim a free slot."""
        rows = np.arange(len(slots))
        fits_head = (strings.lengths > 0) & (strings.lengths <= _HEAD_BYTES)

        # A row is represented by the last row that wants its slot, if that is the same string, or else by itself.
        last_rows = self._last_row_per_slot(slots)
        same_string = fits_head & (heads.take(last_rows, axis=0) == heads).all(axis=1)
        representatives = np.where(same_string, last_rows, rows)

        asked = (representatives == rows).nonzero()[0]
        ids = np.empty(len(rows), np.intp)
        ids[asked] = self._lookup_in_dict(strings.take(asked).list())

        may_claim = fits_head & (self._table.take(slots) == _FREE)
        claiming = asked[may_claim.take(asked)]
        self._table[slots[claiming]] = ids[claiming]
        self._heads.array[ids[claiming]] = heads[claiming]
        return ids.take(representatives)

    def _last_row_per_slot(self, slots: Index) -> Index:
        """For each row, the last row with the same slot. Borrowing the table as scratch space saves a sort."""
        saved = self._table.take(slots)
        self._table[slots] = np.arange(len(slots))
        last_rows = self._table.take(slots)
        self._table[slots] = saved
        return last_rows

    def _lookup_in_dict(self, strings: list[bytes]) -> Index:
        known_count = len(self._ids)
        ids = np.fromiter(map(self._ids.__getitem__, strings), np.intp, len(strings))
        if 0 < len(self._ids) - known_count < _FEW_STRINGS:
            self._number_expected()
        new_count = len(self._ids) - known_count
        if new_count:
            new_strings = list(islice(reversed(self._ids), new_count))
            new_strings.reverse()
            self._heads.grow(new_count)
            self._text_bytes += sum(map(len, new_strings))
            self._on_new(list(map(bytes.decode, new_strings)))
        return ids

    def _number_expected(self) -> None:
        start = (self._small_intakes - _SMALL_INTAKES) * _STRINGS_AHEAD
        self._small_intakes += 1
        if start >= 0:
            list(map(self._ids.__getitem__, self._expected()[start : start + _STRINGS_AHEAD]))


def coded(strings: Pieces) -> Coded:
    """The same strings, each distinct one held once."""
    values: list[str] = []
    ids = Vocabulary(values.extend).lookup(strings)
    return Coded([value.encode() for value in values], ids)


class TypeCache:
    """Remembers a run of array rows for each distinct string, in bounded memory.

    `compute` takes new strings, and returns their rows end to end and the number of rows of each.
    When the vocabulary's load passes `limit`, all is forgotten.
    """

    def __init__(
        self, compute: Callable[[list[str]], tuple[Array, Index]], expected: Expected = tuple, limit: int = _LARGE_CACHE
    ) -> None:
        self._compute = compute
        self._expected = expected
        self._limit = limit
        self._clear()

    def _clear(self) -> None:
        rows, _ = self._compute([""])
        self._rows = Growing(rows.dtype, *rows.shape[1:])
        self._starts = Growing(np.intp)  # For each type, its first row.
        self._counts = Growing(np.intp)  # For each type, its number of rows.
        self._vocabulary = Vocabulary(self._add, self._expected)

    def _add(self, strings: list[str]) -> None:
        rows, counts = self._compute(strings)
        self._starts.extend(counts.cumsum() - counts + len(self._rows))
        self._counts.extend(counts)
        self._rows.extend(rows)

    def __call__(self, strings: Pieces) -> tuple[Array, Index, Index]:
        """All rows, and for each string its first row and its number of rows."""
        if self._vocabulary.load > self._limit:
            self._clear()
        ids = self._vocabulary.lookup(strings)
        return self._rows.array, self._starts.array.take(ids), self._counts.array.take(ids)

    def values(self, strings: Pieces) -> Array:
        """Each string's row, where `compute` gives exactly one."""
        rows, starts, _ = self(strings)
        return rows.take(starts, axis=0)
