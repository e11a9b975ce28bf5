"""What a word list says about each gap, by the cheapest ways of covering a line with words."""

from functools import cached_property

import numpy as np

from urdutools.arrays.batches import Steps
from urdutools.arrays.types import Array, Index, Scores
from urdutools.arrays.unicode import character_table
from urdutools.models.templates import Cell
from urdutools.script.letters import NON_JOINERS
from urdutools.stages.segment.counts import STEPS_PER_BIT, Usage
from urdutools.stages.segment.letters import Letters

LONGEST_WORD = 14
# The macros that segmentation templates can use. All but the first three only at offset 0.
ATTRIBUTES = (
    "x", "space", "apart", "odds", "left", "right", "leftsize", "rightsize", "leftcount", "rightcount",
    "joinedcount", "paircount", "ratio", "affinity", "covered", "previous", "next", "leftstart",
    "rightend", "leftclass", "rightclass", "joinedclass", "classes",
)  # fmt: skip

_STANDS_APART = character_table(NON_JOINERS + "\N{ARABIC LETTER NOON GHUNNA}")
_UNKNOWN, _PER_LETTER = 11.0, 2.0  # What a string outside the word list costs, in nats.


class Covers:
    """`costs` prices each row of the word list; a string outside it costs `unknown + per_letter * length`."""

    def __init__(
        self, letters: Letters, usage: Usage, costs: Scores, unknown: float = _UNKNOWN, per_letter: float = _PER_LETTER
    ) -> None:
        size = len(letters)
        reach = min(LONGEST_WORD, int(letters.lengths.max(initial=1)))
        # starting[k, i]: the cost of the k + 1 letters from slot i as one word.
        starting = np.full((reach, size + reach), np.inf, np.float32)
        slots = letters.codes.nonzero()[0]
        for k in range(reach):
            slots = slots[letters.codes.take(slots + k) > 0]
            found = costs.take(usage.words.find(letters.hash(slots, slots + k + 1)))
            starting[k, slots] = np.minimum(found, unknown + per_letter * (k + 1))

        # The cheapest cover of its line before each slot and from it on, and the length of the word next to it.
        self.before, self.after = np.zeros((2, size + reach), np.float32)
        self.left, self.right = np.zeros((2, size + reach), np.intp)
        order = np.argsort(-letters.lengths, kind="stable")
        starts, lengths = letters.starts[order], letters.lengths[order]
        steps, sizes = Steps(starts, lengths), np.arange(1, reach + 1)[:, None]
        rows, last = (sizes - 1) * starting.shape[1], starts + lengths - 1
        for number, (count, step) in enumerate(zip(steps.counts, steps.slices, strict=True)):
            depth = slice(number + 1)
            ends, firsts = steps.positions[step] + 1, last[:count] - number
            totals = self.before.take(ends - sizes[depth]) + starting.take(ends + (rows - sizes)[depth])
            self.before[ends], self.left[ends] = totals.min(axis=0), totals.argmin(axis=0) + 1
            totals = self.after.take(firsts + sizes[depth]) + starting.take(firsts + rows[depth])
            self.after[firsts], self.right[firsts] = totals.min(axis=0), totals.argmin(axis=0) + 1
        self._starting = starting

    @cached_property
    def odds(self) -> Scores:
        """How much cheaper the best cover with a boundary at each gap is than the best without."""
        reach, size = self._starting.shape
        across, through = np.full((2, size), np.inf, np.float32)
        for k in range(reach - 1, 0, -1):
            # `through` is the best cover with a word of more than k letters from each slot.
            cover = self.before[: -k - 1] + self._starting[k, : -k - 1] + self.after[k + 1 :]
            np.minimum(through[: -k - 1], cover, out=through[: -k - 1])
            np.minimum(across[k:], through[:-k], out=across[k:])
        return across - self.before - self.after


class Evidence:
    """The values of the template macros at some gaps."""

    def __init__(self, letters: Letters, usage: Usage, covers: Covers, slots: Index) -> None:
        self._letters, self._slots = letters, slots
        left_size, right_size = covers.left.take(slots), covers.right.take(slots)
        left_start, right_end = slots - left_size, slots + right_size
        hashes = letters.hash(np.array([left_start, slots, left_start]), np.array([slots, right_end, right_end]))
        (left, right, _), rows = hashes, usage.words.find(hashes)
        (left_level, right_level, joined), pair = usage.levels.take(rows), usage.pair_level(left, right)
        coarse, fine = usage.classes.take(rows, axis=1)
        odds = covers.odds.take(slots).clip(-30, 30)
        self._values = {
            "leftclass": fine[0],
            "rightclass": fine[1],
            "joinedclass": fine[2],
            "classes": coarse[0] * 256 + coarse[1],
            "previous": letters.hash(left_start - covers.left.take(left_start), left_start),
            "next": letters.hash(right_end, right_end + covers.right.take(right_end)),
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
