"""Scores candidate bundles of features in their contexts, by learnt weights and by the rules of agreement."""

import numpy as np

from urdutools.arrays.pieces import ranges
from urdutools.arrays.types import Array, Index, Scores
from urdutools.arrays.vocabulary import Growing
from urdutools.grammar import tables
from urdutools.grammar.features import NO_FEATURES, parse_features
from urdutools.grammar.readings import Numbering
from urdutools.models.morph.candidates import Bundle
from urdutools.models.morph.contexts import PLACES, Contexts
from urdutools.models.sparse import SparseRows

# Voice belongs to the clause and not to the word's form, so it is chosen apart, as if it were a part of speech.
VOICES = tuple(Bundle("VOICE", features) for features in (NO_FEATURES, "Voice=Act", "Voice=Pass"))
RULE_POINT = 60  # Half a point of a rule outweighs anything learnt.


def values_of(bundle: Bundle) -> list[str]:
    """What has weights: each feature by itself, for that part of speech, and the set of their names."""
    features = parse_features(bundle.features)
    return [
        f"{bundle.upos}:{'+'.join(features)}",
        *(f"{bundle.upos}:{name}={value}" for name, value in features.items()),
    ]


class Agreement:
    """The rules of data/grammar/agreement.tsv."""

    def __init__(self, contexts: Contexts) -> None:
        self._size = len(PLACES) * contexts.size
        self._rules = []
        for place, words, upos, features, points in tables.rows("agreement.tsv"):
            columns = contexts.matching(words.split()).nonzero()[0] + PLACES.index(place) * contexts.size
            self._rules.append((upos.split(), parse_features(features), columns, float(points) * RULE_POINT))

    def scores(self, bundle: Bundle) -> Scores:
        """What the bundle scores in each context."""
        scores = np.zeros(self._size, np.float32)
        features = parse_features(bundle.features)
        for upos, wanted, columns, points in self._rules:
            if bundle.upos in upos and all(features.get(name, NO_FEATURES) == value for name, value in wanted.items()):
                scores[columns] += points
        return scores


class Chooser:
    """`weights` has a row for each of `values`, and a column for each context."""

    def __init__(self, contexts: Contexts, values: list[str], weights: SparseRows) -> None:
        self.bundles = Numbering[Bundle]()
        for voice in VOICES:
            self.bundles(voice)
        self._agreement = Agreement(contexts)
        self._values = {value: row for row, value in enumerate(values)}
        self._weights = weights
        # table: (bundles, contexts). A bundle's row is summed when it is first met.
        self._table = Growing(np.float32, len(PLACES) * contexts.size)

    def scores(self, contexts: Index, counts: Index, bundles: Index) -> Scores:
        """Token `i` has the contexts of column `i`, and the next `counts[i]` of `bundles`."""
        for bundle in self.bundles.values[len(self._table) :]:
            rows = np.array([self._values[value] for value in values_of(bundle) if value in self._values], np.intp)
            self._table.extend(self._weights.sum(rows, np.zeros_like(rows), 1) + self._agreement.scores(bundle))
        return summed(self._table.array, contexts, counts, bundles)


def summed(table: Scores, contexts: Index, counts: Index, bundles: Index) -> Scores:
    starts = bundles * table.shape[1]
    tokens = np.arange(len(counts)).repeat(counts)
    scores = np.zeros(len(bundles), np.float32)
    for place in contexts:
        scores += table.take(place.take(tokens) + starts, mode="clip")
    return scores


def best(scores: Scores, counts: Index) -> Index:
    """The index of the first highest score among each token's candidates."""
    firsts = counts.cumsum() - counts
    highest = (scores == np.maximum.reduceat(scores, firsts).repeat(counts)).nonzero()[0]
    return highest.take(highest.searchsorted(firsts))


def probabilities(scores: Array, counts: Index) -> Array:
    """Each candidate's, among those of its token."""
    firsts = counts.cumsum() - counts
    odds = np.exp(scores - np.maximum.reduceat(scores, firsts).repeat(counts))
    return odds / np.add.reduceat(odds, firsts).repeat(counts)


def voice_candidates(tokens: int) -> tuple[Index, Index]:
    """The counts and bundles with which some verbs choose their voice."""
    counts = np.full(tokens, len(VOICES))
    return counts, ranges(np.zeros_like(counts), counts)
