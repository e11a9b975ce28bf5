"""The cheapest ways of covering each line with words."""

from functools import cached_property

import numpy as np

from urdutools.arrays.batches import Steps, shifted
from urdutools.arrays.hashing import Substrings
from urdutools.arrays.types import Index, Mask, Scores
from urdutools.stages.segment.counts import WordCounts
from urdutools.stages.segment.letters import Letters

LONGEST_WORD = 14  # Letters. Each one more costs a look-up at every slot.
# What a string outside the word list costs, in nats: so much for being unknown, and so much for each letter.
_UNKNOWN_COST = 11.0
_LETTER_COST = 2.0


class WordLattice:
    """Every string of a line as a possible word, and the cheapest paths through them to and from each gap.

    `costs` prices each row of the word list; a string outside it costs `unknown + per_letter * length`.
    The arrays run over the slots of the letters.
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
        # (longest, slots): [n - 1, slot] is the cost of the n letters from the slot as one word,
        self._word_costs = _word_costs(letters, word_counts, costs, unknown + per_letter * np.arange(1, longest + 1))
        # and here that of the n letters before the slot.
        ending_costs = np.full_like(self._word_costs, np.inf)
        for length, row in enumerate(self._word_costs, 1):
            ending_costs[length - 1, length:] = row[:-length]

        # The cost of the best path from the line's start to each gap, and from each gap to the line's end.
        self._forward, self._backward = _best_paths(letters, ending_costs, self._word_costs)
        # The length of the first path's last word, and of the second's first.
        margin = np.zeros(longest, np.float32)
        earlier = shifted(np.concatenate((margin, self._forward[:-1])), longest)[::-1]
        later = shifted(np.concatenate((self._backward[1:], margin)), longest)
        self.left_lengths = _shortest(earlier + ending_costs == self._forward)
        self.right_lengths = _shortest(later + self._word_costs == self._backward)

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


def _word_costs(letters: Letters, word_counts: WordCounts, costs: Scores, unknown_costs: Scores) -> Scores:
    """(lengths, slots). A string that runs out of its line costs infinity."""
    longest = len(unknown_costs)
    # Column n is for a slot from which n letters are left in the line.
    unknown_by_room = np.where(np.arange(longest)[:, None] < np.arange(longest + 1), unknown_costs[:, None], np.inf)
    word_costs: Scores = unknown_by_room.astype(np.float32).take(letters.room(), axis=1, mode="clip")

    strings = Substrings(np.concatenate((letters.codes, np.zeros(longest - 1, letters.codes.dtype))))
    hashes = strings.from_each(longest)
    found = word_counts.may_be_words(hashes)
    listed_costs = costs.take(word_counts.words.find(hashes.take(found)))
    word_costs.ravel()[found] = np.minimum(word_costs.take(found), listed_costs)
    return word_costs


def _best_paths(letters: Letters, ending_costs: Scores, starting_costs: Scores) -> tuple[Scores, Scores]:
    """Viterbi from both ends. A step takes one more letter of every line that is long enough."""
    longest = len(ending_costs)
    longest_first = np.argsort(-letters.lengths, kind="stable")
    steps = Steps(letters.starts.take(longest_first), letters.lengths.take(longest_first))
    forward_gaps = steps.positions + 1
    backward_gaps = steps.positions.take(steps.mirrored())
    # (2, lengths, rows of `steps`): each way, the costs of the words that reach the step's gap.
    costs = np.empty((2, longest, len(forward_gaps)), np.float32)
    ending_costs.take(forward_gaps, axis=1, out=costs[0], mode="clip")
    starting_costs.take(backward_gaps, axis=1, out=costs[1], mode="clip")

    # (2, steps, lines): the best totals, the latest step first. The zeros at the end are those before any step.
    totals = np.zeros((2, len(steps.counts) + longest, len(longest_first)), np.float32)
    best = np.empty((2, len(forward_gaps)), np.float32)
    latest = len(steps.counts)
    for line_count, rows in zip(steps.counts, steps.slices, strict=True):
        paths = totals[:, latest : latest + longest, :line_count] + costs[:, :, rows]
        latest -= 1
        totals[:, latest, :line_count] = np.minimum.reduce(paths, axis=1, out=best[:, rows])

    forward, backward = np.zeros((2, len(letters)), np.float32)
    forward[forward_gaps] = best[0]
    backward[backward_gaps] = best[1]
    return forward, backward


def _shortest(is_best: Mask) -> Index:
    """For each slot, the least length that `is_best` (lengths, slots), or 0. numpy's argmax is slow on this axis."""
    longest = len(is_best)
    ranks = np.arange(longest, 0, -1, dtype=np.uint8)
    length_of_rank = np.array([0, *ranks.tolist()])
    return length_of_rank.take(np.maximum.reduce(is_best.view(np.uint8) * ranks[:, None]))
