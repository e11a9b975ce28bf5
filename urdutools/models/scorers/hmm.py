"""Scores tokens by a hidden Markov model.

Its states are the tags, and after them a state for each tag of a few frequent words. The model's
`labels` name every state's tag, so they repeat.
"""

from collections.abc import Callable

import numpy as np

from urdutools.arrays.types import Index, Scores
from urdutools.arrays.vocabulary import Growing
from urdutools.models.attributes import Words, WordTable
from urdutools.models.header import HmmHeader
from urdutools.models.model import Model, require, stored, stored_index
from urdutools.models.scorers.guesser import Guesser
from urdutools.models.scorers.scorer import IMPOSSIBLE, Emissions, Ids, Scorer
from urdutools.models.scorers.smoothing import SMOOTHERS
from urdutools.models.sparse import SparseRows

MAX_CELLS = 1 << 25
_UNSEEN_STATE = 0.01  # The count of a state that never occurs.


class Lexical:
    """P(state | word): a known word's counts, smoothed towards what the guesser and the analyser make of it."""

    def __init__(self, model: Model) -> None:
        header = model.header_of(HmmHeader)
        labels = header.labels
        self.tag_of = stored(model.arrays, "states", "u", len(labels)).astype(np.intp)
        self.priors = stored(model.arrays, "priors", "f", len(labels))
        self.tags = int(self.tag_of.max()) + 1
        self._guesser = Guesser(model, WordTable(model.arrays))
        require(len(self._guesser.base) == self.tags, "the guesser does not fit the tags")
        self._doubt = header.doubt
        self._known = stored_index(model.arrays, "counts.keys")
        self._counts = SparseRows(model.arrays, "counts", self._known.size, len(labels))
        self._analysed = stored_index(model.arrays, "analyses.keys")
        self._analyses = SparseRows(model.arrays, "analyses", self._analysed.size, self.tags)

    def __call__(self, words: Words) -> Scores:
        guesses = self._guesser(words)
        rows = self._analysed.find(words.hashes)
        listed = (rows < self._analysed.size).nonzero()[0]
        if len(listed):
            # The analyser's weights take the place of the prior that the guesses start from.
            narrowed = guesses[listed] / self._guesser.base * self._analyses.take(rows[listed])
            guesses[listed] = narrowed / narrowed.sum(axis=1, keepdims=True)
        counts = self._counts.take(self._known.find(words.hashes))
        # A word with states of its own has no others.
        counts[:, : self.tags] += self._doubt * guesses * ~counts[:, self.tags :].any(axis=1, keepdims=True)
        return counts / counts.sum(axis=1, keepdims=True)


class HmmScorer:
    def __init__(self, lexical: Lexical, transitions: Scores) -> None:
        self._lexical = lexical
        self.transitions = transitions
        self.columns = [0]
        self.reach = 0
        self.cells = lexical.tags
        self._scores = Growing(np.float32, lexical.tags)
        self._possible = Growing(np.uint8, -(-len(transitions) // 8))  # A bit for each state.

    def extend(self, column: int, words: Words) -> Scores:
        lexical = self._lexical
        with np.errstate(divide="ignore"):
            posteriors: Scores = np.log(lexical(words)).clip(IMPOSSIBLE)
        # By Bayes' rule this is log P(word | state), but for a term that all states share.
        scores = posteriors - np.log(lexical.priors)
        by_tag = scores[:, : lexical.tags]
        rows, states = (posteriors[:, lexical.tags :] > IMPOSSIBLE).nonzero()
        by_tag[rows, lexical.tag_of[states + lexical.tags]] = scores[rows, states + lexical.tags]
        self._scores.extend(by_tag)
        self._possible.extend(
            np.packbits(np.pad(posteriors > IMPOSSIBLE, ((0, 0), (0, 1)), constant_values=True), axis=1)
        )
        return posteriors

    def emissions(self, ids: Ids) -> Emissions:
        def score(positions: Index, candidates: Index | None) -> Scores:
            if candidates is None:
                candidates = np.arange(len(self._lexical.tag_of))[:, None]
            table = self._scores.array
            types = ids[0].take(positions)
            scores = table.take(
                types * table.shape[1] + self._lexical.tag_of.take(candidates, mode="clip"), mode="clip"
            )
            # States share their tag's score, so when all are asked about, those of other words must be barred.
            if len(candidates) == len(self._lexical.tag_of):
                possible = np.unpackbits(self._possible.array.take(types, axis=0), axis=1)
                scores[np.take_along_axis(possible.T, candidates, 0) == 0] = IMPOSSIBLE
            return scores

        return score


def transitions(model: Model, tag_of: Index) -> Scores:
    """log P(state | history). The file holds the n-gram counts, which are far smaller than this table."""
    header = model.header_of(HmmHeader)
    order = header.order
    states = len(tag_of) + 1
    require(order in (2, 3) and states**order <= MAX_CELLS and header.smoothing in SMOOTHERS, "unknown transitions")
    cells = stored(model.arrays, "ngrams.cells", "u", None)
    uses = stored(model.arrays, "ngrams.counts", "u", len(cells))
    require((cells < states**order).all(), "an n-gram has no such state")
    grams = np.unravel_index(cells, (states,) * order)

    def smoothed(classes: Index) -> Scores:
        counts = np.zeros((classes[-1] + 1,) * order, np.int32)
        np.add.at(counts, tuple(classes.take(axis) for axis in grams), uses)
        return SMOOTHERS[header.smoothing](counts).astype(np.float32)

    table = smoothed(np.arange(states))
    tags = np.append(tag_of, tag_of.max() + 1)
    if tags[-1] + 1 < states:
        # A word's own states are seen too seldom to stand alone, so their chain is averaged with that of plain tags.
        by_state = np.bincount(grams[-1], uses, states) + _UNSEEN_STATE
        share_of_tag = (by_state / np.bincount(tags, by_state)[tags]).astype(np.float32)
        coarse = smoothed(tags)[np.ix_(*[tags] * order)] * share_of_tag
        table = np.sqrt(table * coarse)
        table /= table.sum(axis=-1, keepdims=True)
    logs = np.log(table)
    logs[..., -1, -1] = 0  # What follows a sentence's end is not scored.
    return logs


def prepare(model: Model) -> Callable[[], Scorer]:
    lexical = Lexical(model)
    table = transitions(model, lexical.tag_of)
    return lambda: HmmScorer(lexical, table)
