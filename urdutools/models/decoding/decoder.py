"""Runs one sequence model: keeps each word type's candidate labels, and picks among them in context."""

from collections.abc import Callable, Iterator

import numpy as np

from urdutools.arrays.hashing import KeyIndex
from urdutools.arrays.types import Array, Index, Scores
from urdutools.arrays.vocabulary import Growing
from urdutools.models.attributes import Words
from urdutools.models.decoding.constraints import Constraints, Lexicon
from urdutools.models.decoding.marginals import marginals
from urdutools.models.decoding.viterbi import viterbi
from urdutools.models.header import Pruning, TaggerHeader
from urdutools.models.model import Model, require, stored, stored_index
from urdutools.models.scorers.scorer import IMPOSSIBLE, Ids, prepare_scorer


class Decoder:
    def __init__(self, model: Model, exact: bool = False, lexicon: Lexicon | None = None) -> None:
        header = model.header_of(TaggerHeader)
        self.labels = header.labels
        self.fold = header.fold
        size = len(self.labels)
        require(size, "no labels")
        # (labels, labels), for a model that has several states for one tag.
        self._same_name = np.equal.outer(self.labels, self.labels) if len(set(self.labels)) < size else None
        self.new_scorer = prepare_scorer(model)
        self._constraints = Constraints([header.lexicon, lexicon or {}], self.labels, self.fold)
        pruning = Pruning(size, -IMPOSSIBLE / 2) if exact or header.pruning is None else header.pruning
        require(pruning.width > 0, "no candidates")
        self._width = min(pruning.width, size)
        self._margin = pruning.margin
        # A frequent word has its candidates listed. For others, a bias stands in for the context.
        self._frequent = KeyIndex(np.zeros(0, np.uint64))
        self._listed = np.zeros((0, self._width), np.uint8)
        self._bias = np.zeros(size, np.float32)
        if "pruning.keys" in model.arrays and pruning is header.pruning:
            self._frequent = stored_index(model.arrays, "pruning.keys")
            self._listed = stored(model.arrays, "pruning.labels", "u", self._frequent.size, self._width)
            self._bias = stored(model.arrays, "pruning.bias", "f", size)
            require((self._listed < size).all(), "a candidate is no label")
        self.clear()
        self.columns = self._scorer.columns
        self.cells = self._scorer.cells
        self.padding = max(self._scorer.reach, self._scorer.transitions.ndim - 1)

    def clear(self) -> None:
        """Forgets all word types."""
        self._scorer = self.new_scorer()
        self._candidates = Growing(np.min_scalar_type(len(self.labels)), self._width)
        self._rules = Growing(np.intp)

    def extend(self, column: int, words: Words) -> None:
        """Takes in a column's next word types. The first of all is the padding."""
        scores = self._scorer.extend(column, words)
        if scores is None:
            return
        rules = self._constraints.rules(words)
        scores = scores + self._bias
        constrained = rules.nonzero()[0]
        scores[constrained] += self._constraints.penalties.take(rules.take(constrained), axis=0)
        candidates = prune(scores, self._width, self._margin)
        if self._width == len(self.labels):
            # Viterbi is quickest if the words that may take any label all list them in the same order.
            takes_any_label = candidates[:, -1] != candidates[:, 0]
            candidates[takes_any_label] = np.arange(self._width)
        rows = self._frequent.find(words.hashes)
        listed = (rows < self._frequent.size) & (rules == 0)
        candidates[listed] = self._listed[rows[listed]]
        if not len(self._candidates):
            candidates[0] = len(self.labels)
        self._candidates.extend(candidates)
        self._rules.extend(rules)

    @property
    def candidates(self) -> Array:
        """(types, candidates): each type's labels, filled up with repeats of its first."""
        return self._candidates.array

    def decode(self, ids: Ids, candidates: Array | None = None) -> Index:
        """The best label of each position, among its type's candidates or among those given for the position."""
        if candidates is None:
            candidates = self.candidates.take(ids[0], axis=0)
        return viterbi(candidates, self._scorer.emissions(ids), self._scorer.transitions)

    def _scorer_of_all_labels(self, ids: Ids) -> Callable[[Index], Scores]:
        """From positions to their scores, (positions, labels), with the lexicons' penalties."""
        emissions = self._scorer.emissions(ids)

        def scores_at(positions: Index) -> Scores:
            scores = emissions(positions, None).T
            rules = self._rules.array.take(ids[0].take(positions))
            scores += self._constraints.penalties.take(rules, axis=0)
            return scores

        return scores_at

    def scores_between(self, ids: Ids, labels: Index, positions: Index) -> Scores:
        """(positions, labels): each label's score, if the neighbours keep theirs. For a model of the first order."""
        transitions = self._scorer.transitions
        scores = self._scorer_of_all_labels(ids)(positions)
        return scores + transitions[labels.take(positions - 1), :-1] + transitions.T[labels.take(positions + 1), :-1]

    def probabilities(self, ids: Ids) -> Iterator[tuple[Index, Array]]:
        """Batches of positions, and each label's probability at them."""
        return marginals(ids[0] > 0, self._scorer_of_all_labels(ids), self._scorer.transitions)

    def confidence(self, ids: Ids, labels: Index) -> Array:
        """The probability of the given label at each position, counting every state that has its name."""
        result = np.ones(len(labels))
        for positions, probabilities in self.probabilities(ids):
            if self._same_name is not None:
                probabilities = probabilities @ self._same_name
            result[positions] = probabilities[np.arange(len(positions)), labels.take(positions)]
        return result


def prune(scores: Scores, width: int, margin: float) -> Index:
    """Each row's best `width` labels within `margin` of the best, filled up with the best. Spoils `scores`."""
    candidates = scores.argmax(axis=1).repeat(width).reshape(-1, width)
    rows = np.arange(len(scores))
    picks = candidates[:, 0]
    floors = scores[rows, picks] - margin
    for rank in range(1, width):
        scores[rows, picks] = -np.inf
        picks = scores.take(rows, axis=0).argmax(axis=1)
        close = (scores[rows, picks] >= floors.take(rows)).nonzero()[0]
        if not len(close):
            break
        rows = rows.take(close)
        picks = picks.take(close)
        candidates[rows, rank] = picks
    return candidates
