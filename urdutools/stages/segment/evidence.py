"""What a word list says about each gap, by the cheapest ways of covering a line with words."""

import numpy as np

from urdutools.arrays.types import Array, Index
from urdutools.arrays.unicode import character_table
from urdutools.models.templates import Cell
from urdutools.script.letters import NON_JOINERS
from urdutools.stages.segment.counts import STEPS_PER_BIT, WordCounts
from urdutools.stages.segment.lattice import WordLattice
from urdutools.stages.segment.letters import Letters

# The macros that segmentation templates can use. All but the first three only at offset 0.
ATTRIBUTES = (
    "x", "space", "apart", "odds", "left", "right", "leftsize", "rightsize", "leftcount", "rightcount",
    "joinedcount", "paircount", "ratio", "affinity", "covered", "previous", "next", "leftstart",
    "rightend", "leftclass", "rightclass", "joinedclass", "classes",
)  # fmt: skip

_STANDS_APART = character_table(NON_JOINERS + "\N{ARABIC LETTER NOON GHUNNA}")


class Evidence:
    """The values of the template macros at some gaps."""

    def __init__(self, letters: Letters, word_counts: WordCounts, lattice: WordLattice, slots: Index) -> None:
        self._letters, self._slots = letters, slots
        left_size, right_size = lattice.left.take(slots), lattice.right.take(slots)
        left_start, right_end = slots - left_size, slots + right_size
        hashes = letters.hash(np.array([left_start, slots, left_start]), np.array([slots, right_end, right_end]))
        (left, right, _), rows = hashes, word_counts.words.find(hashes)
        (left_level, right_level, joined), pair = word_counts.levels.take(rows), word_counts.pair_level(left, right)
        coarse, fine = word_counts.classes.take(rows, axis=1)
        odds = lattice.odds.take(slots).clip(-30, 30)
        self._values = {
            "leftclass": fine[0],
            "rightclass": fine[1],
            "joinedclass": fine[2],
            "classes": coarse[0] * 256 + coarse[1],
            "previous": letters.hash(left_start - lattice.left.take(left_start), left_start),
            "next": letters.hash(right_end, right_end + lattice.right.take(right_end)),
            "leftstart": letters.hash(left_start, np.minimum(left_start + 2, slots)),
            "rightend": letters.hash(np.maximum(right_end - 2, slots), right_end),
            # How much of the rarer word's use is in this pair.
            "affinity": np.where(pair > 0, 1 + _bits((np.minimum(left_level, right_level) - pair).clip(0), 1), 0),
            "odds": np.rint(np.sign(odds) * np.sqrt(np.abs(odds)) * 2.5) + 20,
            "left": left,
            "right": right,
            "leftsize": left_size.clip(max=7),
            "rightsize": right_size.clip(max=7),
            "leftcount": _bits(left_level, 2),
            "rightcount": _bits(right_level, 2),
            "joinedcount": _bits(joined, 2),
            "paircount": _bits(pair, 1),
            "ratio": np.where(
                (pair > 0) & (joined > 0), (pair - joined) // STEPS_PER_BIT + 40, np.sign(pair - joined) + 1
            ),
            "covered": ~letters.inner.take(left_start) + 2 * ~letters.inner.take(right_end),
        }

    def __call__(self, cell: Cell) -> Array:
        if cell.attribute in self._values:
            return self._values[cell.attribute]
        if cell.attribute == "space":
            return self._letters.before.take(self._slots + cell.offset)
        codes = self._letters.codes.take(self._slots + cell.offset)
        return codes if cell.attribute == "x" else _STANDS_APART.take(codes, mode="clip")


def _bits(levels: Index, width: int) -> Index:
    return -(-levels // (width * STEPS_PER_BIT))
