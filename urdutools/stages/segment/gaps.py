"""Labels the gaps between letters, by a CRF or by maximum matching."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from urdutools.arrays.types import Index, Mask, Scores
from urdutools.models.decoding.viterbi import viterbi
from urdutools.models.header import GapsHeader
from urdutools.models.model import Model, stored
from urdutools.models.scorers.linear import read_weights
from urdutools.models.scorers.scorer import stored_transitions
from urdutools.models.templates import parse_templates
from urdutools.stages.segment.counts import WordCounts
from urdutools.stages.segment.evidence import Evidence, categories
from urdutools.stages.segment.lattice import WordLattice
from urdutools.stages.segment.letters import NON_JOINER, SPACE, Letters
from urdutools.stages.segment.weights import GapWeights

LABELS = ("inside", "word", "compound")
INSIDE, WORD, COMPOUND = range(3)
Labeller = Callable[[Letters], Index]
BATCH_CHARACTERS = 1 << 15  # What a labeller is given at a time, which bounds the memory of its lattice.
# Maximum matching counts words. Their frequencies only break ties, and a letter outside any counts for several.
_NATS_PER_WORD = 1000
_WORDS_PER_UNKNOWN_LETTER = 3


def open_gaps(letters: Letters, lattice: WordLattice, least_odds: float) -> Mask:
    """The gaps worth asking about: any with a space, and those where the word list allows a boundary."""
    plausible = (lattice.odds >= least_odds) | (letters.before == SPACE)
    return letters.inner & plausible & (letters.before != NON_JOINER)


class GapModel:
    """Gaps that are not open are inside a word, and cut the chain as a sentence's end does."""

    def __init__(self, model: Model, word_counts: WordCounts) -> None:
        header = model.header_of(GapsHeader)
        self._word_counts = word_counts
        label_count = len(stored(model.arrays, "transitions", "f", None, None)) - 1
        self._transitions = stored_transitions(model, label_count)
        self._features, self._weights = read_weights(model, label_count)
        self._templates = parse_templates(enumerate(header.templates), model.name)
        self._least_odds = header.least_odds
        self._cutting_cost, self._closing_cost = np.array(header.caution, np.float32)

    @cached_property
    def _sums(self) -> GapWeights:
        return GapWeights(self._templates, self._features, self._weights, categories(self._word_counts))

    def __call__(self, letters: Letters) -> Index:
        lattice = WordLattice(letters, self._word_counts, self._word_counts.costs)
        asked = open_gaps(letters, lattice, self._least_odds)
        label_count = self._weights.shape[1]

        def emissions(slots: Index, candidates: Index | None) -> Scores:
            """An open gap may take any label, so there are no candidates to pick."""
            scores = self._sums(Evidence(letters, self._word_counts, lattice, slots), len(slots))
            scores[:, INSIDE] += np.where(letters.before.take(slots) == SPACE, -self._closing_cost, self._cutting_cost)
            return scores.T

        # A gap that is not asked about has only the label that stands for the chain's end.
        choices = np.array([[label_count] * label_count, range(label_count)], np.uint8)
        candidates = choices.take(asked.view(np.uint8), axis=0)
        return viterbi(candidates, emissions, self._transitions) * asked


class MaximumMatching:
    """The baseline: the cover with the fewest dictionary words."""

    def __init__(self, word_counts: WordCounts) -> None:
        self._word_counts = word_counts
        self._costs = 1 + word_counts.costs / _NATS_PER_WORD

    def __call__(self, letters: Letters) -> Index:
        lattice = WordLattice(letters, self._word_counts, self._costs, unknown=1, per_letter=_WORDS_PER_UNKNOWN_LETTER)
        return (letters.inner & (lattice.odds > 0) & (letters.before != NON_JOINER)) * WORD
