"""Finds the lines and cells of tab-separated bytes, without copying them."""

from functools import cached_property

import numpy as np

from urdutools.arrays.pieces import Pieces
from urdutools.arrays.types import Array, Index, Mask
from urdutools.streams.blocks import DOCUMENT_START

_TAB = ord("\t")
_NEWLINE = ord("\n")


class Grid:
    r"""Every cell lies between two stops, a stop being a tab, a line break, or the place -1 before the data.

    For `a\tb\n\nc\n`, `stops` is [-1, 1, 3, 4, 6] and `line_stops` is [0, 2, 3, 4].
    """

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.array = np.frombuffer(data, np.uint8)
        # The two bytes are neighbours and smaller ones wrap round, so one comparison finds both.
        cell_ends = (self.array - np.uint8(_TAB) <= _NEWLINE - _TAB).nonzero()[0]
        # (cells + 1,): the place of each stop in the data.
        self.stops: Index = np.concatenate(([-1], cell_ends))
        # (lines + 1,): the index in `stops` of the one before each line, and of the last.
        self.line_stops: Index = np.zeros(1, np.intp)
        if data:
            # Place -1 reads the data's last line break, which stands in for one before its start.
            self.line_stops = (self.array.take(self.stops, mode="wrap") == _NEWLINE).nonzero()[0]

    @cached_property
    def lines(self) -> Pieces:
        """Every line, without its line break."""
        breaks = self.stops.take(self.line_stops)
        starts = breaks[:-1] + 1
        return Pieces(self.data, starts, breaks[1:] - starts)

    @cached_property
    def first_bytes(self) -> Array:
        """The first byte of each line."""
        return self.array.take(self.lines.starts)

    @cached_property
    def blank(self) -> Mask:
        return self.lines.lengths == 0

    @cached_property
    def document_starts(self) -> Mask:
        """Whether each line is CoNLL 2003's -DOCSTART- row."""
        found = (self.first_bytes == DOCUMENT_START[0]) & (self.lines.lengths >= len(DOCUMENT_START))
        found[found] = [self.data.startswith(DOCUMENT_START, start) for start in self.lines.starts[found].tolist()]
        return found

    @property
    def widths(self) -> Index:
        """The number of cells in each line."""
        return self.line_stops[1:] - self.line_stops[:-1]

    def filled(self, comments: bool) -> Mask:
        """Whether each line is a row: not blank, and not a comment or, in a format without those, a -DOCSTART-."""
        return ~self.blank & ~(self.first_bytes == ord("#") if comments else self.document_starts)

    def cells(self, index: int, lines: Index) -> Pieces:
        """The cell at one place, from 0, of each of these lines."""
        before = self.line_stops.take(lines)
        starts = self.stops[index:].take(before) + 1
        ends = self.stops[index + 1 :].take(before)
        return Pieces(self.data, starts, ends - starts)
