"""Builds output from byte ranges, with no Python work per token."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from urdutools.arrays.types import Array, Index, Mask

_LONG = 255
_SIZES = np.arange(_LONG + 1, dtype=np.uint8)
_GROUP = 20  # Fewer pieces of one length than this are quicker to copy one by one.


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
        starts, lengths = self.starts.copy(), self.lengths.copy()
        starts[rows], lengths[rows] = new.starts + len(self.data), new.lengths
        return Pieces(bytes(self.data) + bytes(new.data), starts, lengths)

    def only(self, keep: Mask) -> "Pieces":
        return Pieces(self.data, self.starts, self.lengths * keep)

    def strings(self) -> list[str]:
        """The pieces decoded. They hold no line break."""
        return join(self, b"\n").decode().split("\n")[:-1]

    def list(self) -> list[bytes]:
        data = bytes(self.data)
        return [data[a:b] for a, b in zip(self.starts.tolist(), self.ends.tolist(), strict=True)]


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


def where(mask: Mask, then: bytes, otherwise: bytes = b"") -> Coded:
    return Coded((otherwise, then), mask.astype(np.intp))


def numerals(numbers: Index) -> Pieces:
    """Non-negative integers in decimal."""
    largest = int(numbers.max(initial=0))
    if largest < len(numbers):
        return Coded([b"%d" % number for number in range(largest + 1)], numbers).pieces()
    powers = 10 ** np.arange(len(str(largest)) - 1, -1, -1)
    digits = (numbers[:, None] // powers % 10 + ord("0")).astype(np.uint8)
    lengths = powers[::-1].searchsorted(numbers, "right").clip(1)
    return Pieces(digits.tobytes(), np.arange(1, len(numbers) + 1) * len(powers) - lengths, lengths)


def ranges(starts: Index, counts: Index) -> Index:
    """`arange(start, start + count)` for each pair, end to end."""
    ends = counts.cumsum()
    return (starts + counts - ends).repeat(counts) + np.arange(ends[-1] if len(ends) else 0)


def windows(data: bytes | bytearray | Array, dtype: str) -> Array:
    """A view of `data` whose item `i` is made of the bytes from `i` on."""
    return np.ndarray(len(data) - np.dtype(dtype).itemsize + 1, dtype, data, strides=(1,))


def weave(*columns: Column) -> Pieces:
    """Each row's strings joined, and the rows laid end to end in the result's `data`."""
    parts = _merged(columns)
    dense = [part.lengths for part in parts if isinstance(part, Pieces)]
    lengths = sum(dense[1:], dense[0].copy())
    for part in parts:
        if isinstance(part, Sparse):
            lengths[part.rows] += part.pieces.lengths
    ends = lengths.cumsum()
    output = np.empty(ends[-1] if len(ends) else 0, np.uint8)
    offsets = ends - lengths
    for part in parts:
        if isinstance(part, Sparse):
            _copy(part.pieces, output, offsets.take(part.rows))
            offsets[part.rows] += part.pieces.lengths
        else:
            _copy_with_room(part, output, offsets, ends)
            offsets += part.lengths
    return Pieces(output.tobytes(), ends - lengths, lengths)


def join(*columns: Column) -> bytes:
    return bytes(weave(*columns).data)


def splice(data: bytes, *edits: tuple[Index, Index, Sequence[Column]]) -> bytes:
    """`data` with ranges replaced. Each edit is (starts, ends, new columns), with a range per row.

    Within a row the edits come in order, and each row lies before the next.
    """
    if not len(edits[0][0]):
        return data
    row_ends = edits[-1][1]
    done = np.concatenate(([0], row_ends[:-1]))
    columns: list[Column] = []
    for starts, ends, new in edits:
        columns += [Pieces(data, done, starts - done), *new]
        done = ends
    return join(*columns) + data[row_ends[-1] :]


def _merged(columns: Sequence[Column]) -> list[Pieces | Sparse]:
    """Joins neighbouring columns of few values into one, as the cost is per piece and not per byte."""
    size = next(len(column[1]) for column in columns if isinstance(column, Pieces | Coded))
    parts: list[Pieces | Coded | Sparse] = []
    for column in columns:
        last = parts[-1] if parts else None
        if isinstance(last, Coded) and isinstance(column, bytes):
            parts[-1] = Coded([value + column for value in last.values], last.ids)
        elif isinstance(column, bytes):
            parts.append(Coded((column,), np.zeros(size, np.intp)))
        elif (
            isinstance(last, Coded)
            and isinstance(column, Coded)
            and len(last.values) * len(column.values) <= max(size // 8, 128)
        ):
            values = [a + b for a in last.values for b in column.values]
            parts[-1] = Coded(values, last.ids * len(column.values) + column.ids)
        else:
            parts.append(column)
    return [part.pieces() if isinstance(part, Coded) else part for part in parts]


def _copy_with_room(pieces: Pieces, output: Array, offsets: Index, row_ends: Index) -> None:
    """Where every row has room, copies a fixed number of bytes for all; later columns overwrite the excess."""
    room = int((row_ends - offsets).min()) if len(offsets) >= _GROUP else 0
    if room < 16:
        return _copy(pieces, output, offsets)
    size = 8 if pieces.lengths.max() <= 8 else 16
    source = bytes(pieces.data) + bytes(size) if pieces.starts.max() + size > len(pieces.data) else pieces.data
    longer = (pieces.lengths > size).nonzero()[0]
    if len(longer) > len(offsets) // 2:
        return _copy(pieces, output, offsets)
    windows(output, f"V{size}")[offsets] = windows(source, f"V{size}")[pieces.starts]
    _copy(pieces.take(longer), output, offsets.take(longer))


def _copy(pieces: Pieces, output: Array, offsets: Index) -> None:
    """Copies all pieces of one length in one step, as items of that size."""
    sizes = np.minimum(pieces.lengths, _LONG).astype(np.uint8)
    rows = sizes.argsort(kind="stable")
    edges = sizes.searchsorted(_SIZES, sorter=rows)
    singly = [rows[edges[-1] :]]
    for size in (edges[1:] > edges[:-1]).nonzero()[0].tolist():
        group, item = rows[edges[size] : edges[size + 1]], f"V{size}"
        if size and len(group) >= _GROUP:
            windows(output, item)[offsets.take(group)] = windows(pieces.data, item)[pieces.starts.take(group)]
        elif size:
            singly.append(group)
    rows = np.concatenate(singly)
    source, target = memoryview(pieces.data), output.data  # type: ignore[arg-type]
    rest = (column.take(rows).tolist() for column in (pieces.starts, offsets, pieces.lengths))
    for start, offset, length in zip(*rest, strict=True):
        target[offset : offset + length] = source[start : start + length]
