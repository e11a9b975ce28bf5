"""Lays words out as one padded array of letters, each standing for the gap before it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from urdutools.arrays.batches import padded, padded_places
from urdutools.arrays.hashing import Substrings
from urdutools.arrays.types import Array, Codes, Index, Mask
from urdutools.arrays.unicode import byte_offsets, code_points
from urdutools.script import letters as script

PADDING = 4
# What comes before a letter in its line.
NOTHING, SPACE, NON_JOINER = range(3)

_OTHER, _MARK, _BREAK, _SPACE, _NON_JOINER = range(5)
_FOLDED = np.zeros(ord(script.ZWNJ) + 2, np.uint16)
_FOLDED[0x610:0x61B] = _FOLDED[0x64B:0x660] = _FOLDED[0x670] = _MARK
_FOLDED[code_points("\n " + script.ZWNJ)] = _BREAK, _SPACE, _NON_JOINER
_FOLDED[code_points(script.URDU_LETTERS)] = code_points(script.URDU_LETTERS)
for _old, _new in {**script.LOOK_ALIKES, script.ARABIC_HEH: script.HEH}.items():
    _FOLDED[ord(_old)] = ord(_new)


@dataclass
class Letters:
    """Arrays over slots: the letters of each line, with zeros round every line."""

    codes: Array
    before: Array  # NOTHING, SPACE or NON_JOINER
    offsets: Index  # Where the letter starts in the bytes of its line.
    starts: Index  # For each line, its first slot.
    lengths: Index
    pure: Mask  # For each line: it has letters, and nothing else but marks, spaces and non-joiners.

    @classmethod
    def of(cls, lines: list[str]) -> "Letters":
        characters = code_points("\n".join(["", *lines, ""]))
        folded, offsets = _FOLDED.take(characters, mode="clip"), byte_offsets(characters)
        breaks, found = (folded == _BREAK).nonzero()[0], (folded > _NON_JOINER).nonzero()[0]
        bounds = found.searchsorted(breaks)
        lengths = bounds[1:] - bounds[:-1]
        pure = (lengths > 0) & (np.diff((folded == _OTHER).nonzero()[0].searchsorted(breaks)) == 0)
        places, size = padded_places(bounds, PADDING)
        previous = folded.take(found - 1)
        before = (previous == _SPACE) * SPACE + (previous == _NON_JOINER) * NON_JOINER
        inner = offsets.take(found) - offsets.take(breaks[:-1] + 1).repeat(lengths)
        columns = (padded(values, places, size) for values in (folded.take(found), before.astype(np.uint8), inner))
        codes, kinds, inner = columns
        return cls(codes, kinds, inner, bounds[:-1] + PADDING * np.arange(1, len(bounds)), lengths, pure)

    def __len__(self) -> int:
        return len(self.codes)

    @cached_property
    def hash(self) -> Substrings:
        return Substrings(self.codes)

    @property
    def line_hashes(self) -> Codes:
        return self.hash(self.starts, self.starts + self.lengths)

    @cached_property
    def inner(self) -> Mask:
        """The slots whose gap lies between two letters of a line."""
        inner = self.codes > 0
        inner[self.starts[self.lengths > 0]] = False
        return inner

    def line_of(self, slots: Index) -> Index:
        return self.starts.searchsorted(slots, "right") - 1
