"""Scores tokens by a hidden Markov model's emissions."""

from collections.abc import Callable

import numpy as np

from urdutools.arrays.types import Index, Scores
from urdutools.arrays.vocabulary import Growing
from urdutools.models.file import Model
from urdutools.models.guesser import Guesser
from urdutools.models.scorer import IMPOSSIBLE, Emissions, Ids, Scorer
from urdutools.models.sparse import SparseRows
from urdutools.models.words import Words, WordTable


class Lexical:
    """P(tag | word): a known word's counts, smoothed towards what the guesser makes of its spelling."""

    def __init__(self, model: Model) -> None:
        self._table, self._guesser = WordTable(model.arrays), Guesser(model)
        self.priors = model.arrays["priors"]
        self._counts = SparseRows(model.arrays, "counts", self._table.index.size, len(self.priors))
        self._doubt = float(model.header["doubt"])

    def __call__(self, words: Words) -> Scores:
        counts = self._counts.take(self._table.index.find(words.hashes))
        counts += self._doubt * self._guesser(words)
        return counts / counts.sum(axis=1, keepdims=True)


class HmmScorer:
    def __init__(self, lexical: Lexical, transitions: Scores) -> None:
        self._lexical, self.transitions = lexical, transitions
        self.columns, self.reach = [0], 0
        self._scores = Growing(np.float32, len(lexical.priors))

    def extend(self, column: int, words: Words) -> Scores:
        with np.errstate(divide="ignore"):
            posteriors: Scores = np.log(self._lexical(words)).clip(IMPOSSIBLE)
        # By Bayes' rule this is log P(word | tag), but for a term that all tags share.
        self._scores.extend(posteriors - np.log(self._lexical.priors))
        return posteriors

    def emissions(self, ids: Ids) -> Emissions:
        def score(positions: Index, candidates: Index) -> Scores:
            table = self._scores.array
            return table.take(ids[0].take(positions) * table.shape[1] + candidates, mode="clip")

        return score


def prepare(model: Model) -> Callable[[], Scorer]:
    lexical = Lexical(model)
    return lambda: HmmScorer(lexical, model.arrays["transitions"])
