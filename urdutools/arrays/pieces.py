"""Builds output from byte ranges, with no Python work per token."""

import io
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from urdutools.arrays.types import Array, Index, Mask

_LONG = 255  # Pieces of so many units or more are copied one by one, so that lengths sort as single bytes.
_LENGTHS = np.arange(_LONG + 1, dtype=np.uint8)
_SMALLEST_GROUP = 20  # Fewer pieces of one length than this are quicker to copy one by one.
_FEW_STRINGS = 400  # Fewer pieces are quicker to decode one by one than to join first.
# numpy has quick loops for copying items of these numbers of bytes.
_NARROW_ITEM = 8
_WIDE_ITEM = 16
_ROWS_PER_VALUE = 8  # A value that is made in Python must serve about so many rows to pay.


class Pieces(NamedTuple):
    """A byte string per row, each a range of `data`."""

    data: bytes | Array
    starts: Index
    lengths: Index

    @classmethod
    def of(cls, strings: Sequence[bytes]) -> "Pieces":
        lengths = np.fromiter(map(len, strings), np.intp, len(strings))
        return cls(b"".join(strings), lengths.cumsum() - lengths, lengths)

    @property
    def ends(self) -> Index:
        return self.starts + self.lengths

    def take(self, rows: Index) -> "Pieces":
        return Pieces(self.data, self.starts.take(rows), self.lengths.take(rows))

    def replaced(self, rows: Index, new: "Pieces") -> "Pieces":
        if not len(rows):
            return self
        starts = self.starts.copy()
        starts[rows] = new.starts + len(self.data)
        lengths = self.lengths.copy()
        lengths[rows] = new.lengths
        return Pieces(bytes(self.data) + bytes(new.data), starts, lengths)

    def only(self, keep: Mask) -> "Pieces":
        """The same rows, with all others emptied."""
        return Pieces(self.data, self.starts, self.lengths * keep)

    def equal(self, byte: bytes) -> Mask:
        """Whether each piece is this one byte."""
        return (self.lengths == 1) & (np.frombuffer(self.data, np.uint8).take(self.starts, mode="clip") == ord(byte))

    def strings(self) -> list[str]:
        """The pieces decoded. They hold no line break."""
        if len(self.starts) < _FEW_STRINGS:
            return list(map(bytes.decode, self.list()))
        return join(self, b"\n").decode().split("\n")[:-1]

    def list(self) -> list[bytes]:
        data = bytes(self.data)
        return [data[start:end] for start, end in zip(self.starts.tolist(), self.ends.tolist(), strict=True)]


class Coded(NamedTuple):
    """A byte string per row, each one of a few `values`."""

    values: Sequence[bytes]
    ids: Index

    def pieces(self) -> Pieces:
        return Pieces.of(self.values).take(self.ids)


class Sparse(NamedTuple):
    """Pieces for some `rows` of a column that is otherwise empty."""

    pieces: Pieces
    rows: Index


Column: TypeAlias = Pieces | Coded | Sparse | bytes
_Part: TypeAlias = Pieces | Sparse | bytes  # A column as it is copied.


def where(mask: Mask, then: bytes, otherwise: bytes = b"") -> Coded:
    return Coded((otherwise, then), mask.astype(np.intp))


def numerals(numbers: Index) -> Pieces:
    """Non-negative integers in decimal."""
    largest = int(numbers.max(initial=0))
    if largest < len(numbers) // _ROWS_PER_VALUE:
        return Coded([b"%d" % number for number in range(largest + 1)], numbers).pieces()
    # Every number is written at full width, and its piece leaves out the leading zeros.
    width = len(str(largest))
    digits = np.empty((len(numbers), width), np.uint8)
    lengths = np.ones(len(numbers), np.intp)
    rest = numbers
    for place in reversed(range(width)):
        tens = rest // 10
        digits[:, place] = rest - 10 * tens + ord("0")
        lengths += tens > 0
        rest = tens
    ends = np.arange(1, len(numbers) + 1) * width
    return Pieces(digits.tobytes(), ends - lengths, lengths)


def ranges(starts: Index, counts: Index) -> Index:
    """`arange(start, start + count)` for each pair, end to end."""
    ends = counts.cumsum()
    total = ends[-1] if len(ends) else 0
    shifts = starts + counts - ends  # From where each range lies in the result to where it starts.
    return shifts.repeat(counts) + np.arange(total)


def windows(data: bytes | bytearray | Array, dtype: str) -> Array:
    """A view of `data` whose item `i` is made of the bytes from `i` on."""
    return np.ndarray(len(data) - np.dtype(dtype).itemsize + 1, dtype, data, strides=(1,))


def weave(*columns: Column) -> Pieces:
    """Each row's strings joined, and the rows laid end to end in the result's `data`."""
    row_count = _row_count(columns)
    parts = [column.pieces() if isinstance(column, Coded) else column for column in filter(None, columns)]
    row_lengths = _row_lengths(parts, row_count)
    row_ends = row_lengths.cumsum()
    row_starts = row_ends - row_lengths
    # Unlike an array, a BytesIO hands over its bytes without a copy, once nothing else looks at them.
    output = io.BytesIO(bytes(row_ends[-1] if row_count else 0))
    _fill(np.frombuffer(output.getbuffer(), np.uint8), parts, row_starts, row_ends)
    return Pieces(output.getvalue(), row_starts, row_lengths)


def join(*columns: Column) -> bytes:
    return bytes(weave(*columns).data)


def splice(data: bytes, *edits: tuple[Index, Index, Sequence[Column]]) -> bytes:
    """`data` with ranges replaced. Each edit is (starts, ends, new columns), with a range per row.

    Within a row the edits come in order, and each row lies before the next.
    """
    if not len(edits[0][0]):
        return data
    _, row_ends, _ = edits[-1]
    kept_from = np.concatenate(([0], row_ends[:-1]))
    columns: list[Column] = []
    for starts, ends, new_columns in edits:
        kept = Pieces(data, kept_from, starts - kept_from)
        columns += [kept, *new_columns]
        kept_from = ends
    return join(*columns) + data[row_ends[-1] :]


def _row_lengths(parts: Sequence[_Part], row_count: int) -> Index:
    lengths = np.zeros(row_count, np.intp)
    for part in parts:
        if isinstance(part, Sparse):
            lengths[part.rows] += part.pieces.lengths
        else:
            lengths += len(part) if isinstance(part, bytes) else part.lengths
    return lengths


def _row_count(columns: Sequence[Column]) -> int:
    for column in columns:
        if isinstance(column, Pieces):
            return len(column.starts)
        if isinstance(column, Coded):
            return len(column.ids)
    raise ValueError("one column must have a string for every row")


def _fill(output: Array, parts: Sequence[_Part], row_starts: Index, row_ends: Index) -> None:
    if not len(output):
        return
    offsets = row_starts.copy()  # Where each row's next piece goes.
    for part in parts:
        if isinstance(part, Sparse):
            _copy_rounded(part.pieces, output, offsets.take(part.rows), row_ends.take(part.rows))
            offsets[part.rows] += part.pieces.lengths
        elif isinstance(part, bytes):
            windows(output, f"V{len(part)}")[offsets] = np.void(part)
            offsets += len(part)
        else:
            _copy_with_room(part, output, offsets, row_ends)
            offsets += part.lengths


def _copy_with_room(pieces: Pieces, output: Array, offsets: Index, row_ends: Index) -> None:
    """Where every row has room, copies a fixed number of bytes for all; later columns overwrite the excess."""
    if len(offsets) < _SMALLEST_GROUP or (row_ends - offsets).min() < _WIDE_ITEM:
        return _copy(pieces, output, offsets)
    item_size = _NARROW_ITEM if pieces.lengths.max() <= _NARROW_ITEM else _WIDE_ITEM
    too_long = (pieces.lengths > item_size).nonzero()[0]
    if len(too_long) > len(offsets) // 2:  # Most would be copied twice.
        return _copy(pieces, output, offsets)
    source = pieces.data
    if pieces.starts.max() + item_size > len(source):
        source = bytes(source) + bytes(item_size)
    _copy_items(source, pieces.starts, output, offsets, item_size)
    _copy(pieces.take(too_long), output, offsets.take(too_long))


def _copy_rounded(pieces: Pieces, output: Array, offsets: Index, row_ends: Index) -> None:
    """For pieces of many lengths. Where every row has room, these are rounded up, which leaves few."""
    steps = -(-pieces.lengths // _WIDE_ITEM)
    if len(offsets) < _SMALLEST_GROUP or (offsets + steps * _WIDE_ITEM > row_ends).any():
        return _copy(pieces, output, offsets)
    source = bytes(pieces.data) + bytes(_WIDE_ITEM)
    _copy(Pieces(source, pieces.starts, steps * _WIDE_ITEM), output, offsets, _WIDE_ITEM)


def _copy(pieces: Pieces, output: Array, offsets: Index, unit: int = 1) -> None:
    """Copies all pieces of one length in one step, and long pieces and those of rare lengths one by one.

    Every length is a multiple of `unit`.
    """
    if len(offsets) < _SMALLEST_GROUP:
        return _copy_one_by_one(pieces, output, offsets)
    lengths = np.minimum(pieces.lengths // unit if unit > 1 else pieces.lengths, _LONG).astype(np.uint8)
    by_length = lengths.argsort(kind="stable")
    group_starts = lengths.searchsorted(_LENGTHS, sorter=by_length)
    lengths_present = (group_starts[1:] > group_starts[:-1]).nonzero()[0]
    left_over = [by_length[group_starts[_LONG] :]]
    for length in lengths_present.tolist():
        if length == 0:
            continue
        group = by_length[group_starts[length] : group_starts[length + 1]]
        if len(group) >= _SMALLEST_GROUP:
            _copy_items(pieces.data, pieces.starts.take(group), output, offsets.take(group), length * unit)
        else:
            left_over.append(group)
    rows = np.concatenate(left_over)
    _copy_one_by_one(pieces.take(rows), output, offsets.take(rows))


def _copy_items(source: bytes | Array, starts: Index, output: Array, offsets: Index, item_size: int) -> None:
    item = f"V{item_size}"
    windows(output, item)[offsets] = windows(source, item)[starts]


def _copy_one_by_one(pieces: Pieces, output: Array, offsets: Index) -> None:
    source = memoryview(pieces.data)  # type: ignore[arg-type]
    target = output.data
    for start, length, offset in zip(pieces.starts.tolist(), pieces.lengths.tolist(), offsets.tolist(), strict=True):
        target[offset : offset + length] = source[start : start + length]
