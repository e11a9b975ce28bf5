"""The cheapest ways of covering each line with words."""

from functools import cached_property

import numpy as np

from urdutools.arrays.batches import Steps
from urdutools.arrays.types import Scores
from urdutools.stages.segment.counts import WordCounts
from urdutools.stages.segment.letters import Letters

LONGEST_WORD = 14
_UNKNOWN, _PER_LETTER = 11.0, 2.0  # What a string outside the word list costs, in nats.


class WordLattice:
    """`costs` prices each row of the word list; a string outside it costs `unknown + per_letter * length`."""

    def __init__(
        self,
        letters: Letters,
        word_counts: WordCounts,
        costs: Scores,
        unknown: float = _UNKNOWN,
        per_letter: float = _PER_LETTER,
    ) -> None:
        size = len(letters)
        reach = min(LONGEST_WORD, int(letters.lengths.max(initial=1)))
        # starting[k, i]: the cost of the k + 1 letters from slot i as one word.
        starting = np.full((reach, size + reach), np.inf, np.float32)
        slots = letters.codes.nonzero()[0]
        for k in range(reach):
            slots = slots[letters.codes.take(slots + k) > 0]
            found = costs.take(word_counts.words.find(letters.hash(slots, slots + k + 1)))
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
