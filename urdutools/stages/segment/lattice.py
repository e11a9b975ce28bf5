"""The cheapest ways of covering each line with words."""

from functools import cached_property

import numpy as np

from urdutools.arrays.batches import Steps
from urdutools.arrays.types import Scores
from urdutools.stages.segment.counts import WordCounts
from urdutools.stages.segment.letters import Letters

LONGEST_WORD = 14  # Letters. Each one more costs a look-up at every slot.
# What a string outside the word list costs, in nats: so much for being unknown, and so much for each letter.
_UNKNOWN_COST = 11.0
_LETTER_COST = 2.0


class WordLattice:
    """Every string of a line as a possible word, and the cheapest paths through them to and from each gap.

    `costs` prices each row of the word list; a string outside it costs `unknown + per_letter * length`.
    The arrays run over the slots of the letters, and past their end by the length of the longest word.
    """

    def __init__(
        self,
        letters: Letters,
        word_counts: WordCounts,
        costs: Scores,
        unknown: float = _UNKNOWN_COST,
        per_letter: float = _LETTER_COST,
    ) -> None:
        longest = min(LONGEST_WORD, int(letters.lengths.max(initial=1)))
        size = len(letters) + longest

        # (longest, size): [n - 1, slot] is the cost of the n letters from the slot as one word.
        self._word_costs = np.full((longest, size), np.inf, np.float32)
        starts = letters.codes.nonzero()[0]
        for length in range(1, longest + 1):
            ends_in_line = letters.codes.take(starts + (length - 1)) > 0
            starts = starts[ends_in_line]
            rows = word_counts.words.find(letters.hash(starts, starts + length))
            self._word_costs[length - 1, starts] = np.minimum(costs.take(rows), unknown + per_letter * length)

        # The cost of the best path from the line's start to each gap, and the length of its last word.
        self._forward = np.zeros(size, np.float32)
        self.left_lengths = np.zeros(size, np.intp)
        # The cost of the best path from each gap to the line's end, and the length of its first word.
        self._backward = np.zeros(size, np.float32)
        self.right_lengths = np.zeros(size, np.intp)
        self._find_best_paths(letters)

    def _find_best_paths(self, letters: Letters) -> None:
        """Viterbi from both ends. A step takes one more letter of every line that is long enough."""
        longest, size = self._word_costs.shape
        longest_first = np.argsort(-letters.lengths, kind="stable")
        line_starts = letters.starts[longest_first]
        line_lengths = letters.lengths[longest_first]
        last_letters = line_starts + line_lengths - 1
        steps = Steps(line_starts, line_lengths)

        all_lengths = np.arange(1, longest + 1)[:, None]
        all_row_starts = (all_lengths - 1) * size  # In the flattened word costs.
        for step, (line_count, members) in enumerate(zip(steps.counts, steps.slices, strict=True)):
            # (lengths, 1): a word cannot have more letters than have been taken.
            lengths = all_lengths[: step + 1]
            row_starts = all_row_starts[: step + 1]

            gaps = steps.positions[members] + 1
            word_starts = gaps - lengths  # (lengths, lines), as are the totals.
            totals = self._forward.take(word_starts) + self._word_costs.take(row_starts + word_starts)
            self._forward[gaps] = totals.min(axis=0)
            self.left_lengths[gaps] = totals.argmin(axis=0) + 1

            gaps = last_letters[:line_count] - step
            word_ends = gaps + lengths
            totals = self._backward.take(word_ends) + self._word_costs.take(row_starts + gaps)
            self._backward[gaps] = totals.min(axis=0)
            self.right_lengths[gaps] = totals.argmin(axis=0) + 1

    @cached_property
    def odds(self) -> Scores:
        """How much cheaper the best path with a boundary at each gap is than the best without."""
        longest, size = self._word_costs.shape
        # The best path on which a word of `length` letters or more starts at each slot.
        starting = np.full(size, np.inf, np.float32)
        # The best path on which a word spans each gap.
        spanning = np.full(size, np.inf, np.float32)
        for length in range(longest, 1, -1):
            paths = self._forward[:-length] + self._word_costs[length - 1, :-length] + self._backward[length:]
            np.minimum(starting[:-length], paths, out=starting[:-length])
            # All such words span the gap that lies this far from their start.
            distance = length - 1
            np.minimum(spanning[distance:], starting[:-distance], out=spanning[distance:])
        return spanning - self._forward - self._backward
