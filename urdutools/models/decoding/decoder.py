"""Runs one sequence model: keeps each word type's candidate labels, and picks among them in context."""

from collections.abc import Iterator

import numpy as np

from urdutools.arrays.hashing import KeyIndex
from urdutools.arrays.types import Array, Index, Scores
from urdutools.arrays.vocabulary import Growing
from urdutools.models.attributes import Words
from urdutools.models.decoding.constraints import Lexicon, Limits
from urdutools.models.decoding.marginals import marginals
from urdutools.models.decoding.viterbi import viterbi
from urdutools.models.file import Model
from urdutools.models.scorers.scorer import IMPOSSIBLE, Ids, prepare_scorer


class Decoder:
    def __init__(self, model: Model, exact: bool = False, lexicon: Lexicon | None = None) -> None:
        header = model.header
        self.labels: list[str] = list(header["labels"])
        self.fold: str = header["fold"]
        self.new_scorer = prepare_scorer(model)
        self._limits = Limits([header["lexicon"], lexicon or {}], self.labels, self.fold)
        width, margin = (len(self.labels), -IMPOSSIBLE / 2) if exact else header["pruning"]
        self._width, self._margin = min(int(width), len(self.labels)), float(margin)
        self._bias, keys, self._listed = (
            np.zeros(len(self.labels), np.float32),
            np.zeros(0, np.uint64),
            np.zeros((0, self._width)),
        )
        if "pruning.keys" in model.arrays and not exact:
            self._bias, keys, self._listed = (model.arrays[f"pruning.{name}"] for name in ("bias", "keys", "labels"))
        self._frequent = KeyIndex(keys)
        self.clear()
        transitions, size = self._scorer.transitions, len(self.labels)
        shape = transitions.shape
        if set(shape) != {size + 1} or len(shape) not in (2, 3) or transitions.dtype != np.float32:
            raise ValueError("the transitions do not fit the labels")
        if (self._bias.shape, self._listed.shape) != ((size,), (len(keys), self._width)) or (
            self._listed >= size
        ).any():
            raise ValueError("the pruning does not fit the labels")
        self.columns, self.cells = self._scorer.columns, self._scorer.cells
        self.padding = max(self._scorer.reach, len(shape) - 1)

    def clear(self) -> None:
        """Forgets all word types."""
        self._scorer = self.new_scorer()
        self._candidates = Growing(np.min_scalar_type(len(self.labels)), self._width)
        self._kinds = Growing(np.intp)

    def extend(self, column: int, words: Words) -> None:
        """Takes in a column's next word types. The first of all is the padding."""
        scores = self._scorer.extend(column, words)
        if scores is None:
            return
        kinds = self._limits.kinds(words)
        scores = scores + self._bias
        limited = kinds.nonzero()[0]
        scores[limited] += self._limits.penalties.take(kinds.take(limited), axis=0)
        candidates = prune(scores, self._width, self._margin)
        rows = self._frequent.find(words.hashes)
        if (listed := (rows < self._frequent.size) & (kinds == 0)).any():
            candidates[listed] = self._listed[rows[listed]]
        if not len(self._candidates):
            candidates[0] = len(self.labels)
        self._candidates.extend(candidates)
        self._kinds.extend(kinds)

    def decode(self, ids: Ids) -> Index:
        """The best label of each position."""
        candidates = self._candidates.array.take(ids[0], axis=0)
        return viterbi(candidates, self._scorer.emissions(ids), self._scorer.transitions)

    def probabilities(self, ids: Ids) -> Iterator[tuple[Index, Array]]:
        """Batches of positions, and each label's probability at them."""
        emissions, labels = self._scorer.emissions(ids), np.arange(len(self.labels))

        def scores_at(positions: Index) -> Scores:
            scores = emissions(positions, np.broadcast_to(labels[:, None], (len(labels), len(positions)))).T
            return scores + self._limits.penalties.take(self._kinds.array.take(ids[0].take(positions)), axis=0)

        return marginals(ids[0] > 0, scores_at, self._scorer.transitions)

    def confidence(self, ids: Ids, labels: Index) -> Array:
        """The probability of the given label at each position, counting every state that has its name."""
        result, names = np.ones(len(labels)), np.unique(self.labels, return_inverse=True)[1]
        for positions, probabilities in self.probabilities(ids):
            result[positions] = (probabilities * (names == names.take(labels.take(positions))[:, None])).sum(axis=1)
        return result


def prune(scores: Scores, width: int, margin: float) -> Index:
    """Each row's best `width` labels within `margin` of the best, filled up with the best. Spoils `scores`."""
    candidates = scores.argmax(axis=1).repeat(width).reshape(-1, width)
    rows, picks = np.arange(len(scores)), candidates[:, 0]
    floors = scores[rows, picks] - margin
    for rank in range(1, width):
        scores[rows, picks] = -np.inf
        picks = scores.take(rows, axis=0).argmax(axis=1)
        close = (scores[rows, picks] >= floors.take(rows)).nonzero()[0]
        if not len(close):
            break
        rows, picks = rows.take(close), picks.take(close)
        candidates[rows, rank] = picks
    return candidates
