"""Scores candidate bundles of features in their contexts, by learnt weights and by the rules of agreement."""

from typing import NamedTuple

import numpy as np

from urdutools.arrays.types import Array, Index, Scores
from urdutools.arrays.vocabulary import Growing
from urdutools.grammar import tables
from urdutools.grammar.features import NO_FEATURES, checked_features, parse_features, upos_bits, with_features
from urdutools.grammar.readings import Numbering
from urdutools.models.morph.candidates import Bundle
from urdutools.models.morph.contexts import EDGE, PLACES, Contexts
from urdutools.models.sparse import SparseRows

# Voice belongs to the clause and not to the word's form, so it is chosen apart, as if it were a part of speech.
VOICES = (NO_FEATURES, "Voice=Act", "Voice=Pass")
_VOICE = "VOICE"
# The first bundles: the voices of most verb forms, and then those of a perfective, which alone makes a passive.
VOICE_BUNDLES = tuple(
    Bundle(_VOICE, with_features(aspect, voice)) for aspect in (NO_FEATURES, "Aspect=Perf") for voice in VOICES
)
RULE_POINT = 60  # Half a point of a rule outweighs anything learnt.


def values_of(bundle: Bundle) -> list[str]:
    """What has weights: each feature by itself, for that part of speech, and the set of their names."""
    features = parse_features(bundle.features)
    return [
        f"{bundle.upos}:{'+'.join(features)}",
        *(f"{bundle.upos}:{name}={value}" for name, value in features.items()),
    ]


class _Rule(NamedTuple):
    upos: int  # As bits.
    features: dict[str, str]
    columns: Index  # The contexts in which it holds.
    points: float


class Agreement:
    """The rules of data/grammar/agreement.tsv."""

    def __init__(self, contexts: Contexts) -> None:
        self._size = len(PLACES) * contexts.size
        self._contexts = contexts
        self._rules = tables.read("agreement.tsv", self._rule, 5)

    def _rule(self, place: str, words: str, upos: str, features: str, points: str) -> _Rule:
        tables.one_of(PLACES, place, f"one of the places {', '.join(PLACES)}")
        upos_bits(" ".join(word.rpartition("/")[2] for word in words.split() if word not in ("*", EDGE)))
        columns = self._contexts.matching(words.split()).nonzero()[0] + PLACES.index(place) * self._contexts.size
        return _Rule(upos_bits(upos), checked_features(features), columns, float(points) * RULE_POINT)

    def scores(self, bundle: Bundle) -> Scores:
        """What the bundle scores in each context."""
        scores = np.zeros(self._size, np.float32)
        features = parse_features(bundle.features)
        is_voice = bundle.upos == _VOICE
        bit = upos_bits("VERB" if is_voice else bundle.upos)
        for upos, wanted, columns, points in self._rules:
            applies = bit & upos and is_voice == ("Voice" in wanted)
            if applies and all(features.get(name, NO_FEATURES) == value for name, value in wanted.items()):
                scores[columns] += points
        return scores


class Chooser:
    """`weights` has a row for each of `values`, and a column for each context."""

    def __init__(self, contexts: Contexts, values: list[str], weights: SparseRows) -> None:
        self.bundles = Numbering[Bundle]()
        for voice in VOICE_BUNDLES:
            self.bundles(voice)
        self._agreement = Agreement(contexts)
        self._values = {value: row for row, value in enumerate(values)}
        self._weights = weights
        # table: (bundles, contexts). A bundle's row is summed when it is first met.
        self._table = Growing(np.float32, len(PLACES) * contexts.size)
        self._first_voices = Growing(np.intp)  # By bundle.

    def scores(self, contexts: Index, bundles: Index) -> Scores:
        """Of one bundle for each column of contexts."""
        return _sums(self._full_table(), contexts, bundles)

    def voices(self, contexts: Index, bundles: Index) -> Index:
        """Of verbs that have these bundles, as indices into VOICES."""
        table = self._full_table()
        firsts = self._first_voices.array.take(bundles)
        ranks, _ = best([_sums(table, contexts, firsts + rank) for rank in range(len(VOICES))])
        return ranks

    def _full_table(self) -> Scores:
        for bundle in self.bundles.values[len(self._table) :]:
            rows = np.array([self._values[value] for value in values_of(bundle) if value in self._values], np.intp)
            self._table.extend(self._weights.sum(rows, np.zeros_like(rows), 1) + self._agreement.scores(bundle))
            self._first_voices.grow(1)[:] = first_voice(bundle.features)
        return self._table.array


def _sums(table: Scores, contexts: Index, bundles: Index) -> Scores:
    starts = bundles.astype(np.intp) * table.shape[1]
    scores = np.zeros(len(bundles), np.float32)
    for place in contexts:
        scores += table.take(place + starts, mode="wrap")  # Nothing wraps, but this mode is the quickest.
    return scores


def summed(table: Scores, contexts: Index, counts: Index, bundles: Index) -> Scores:
    """Token `i` has the contexts of column `i`, and the next `counts[i]` of `bundles`."""
    return _sums(table, contexts.repeat(counts, axis=1), bundles)


def best(scores_by_rank: list[Scores]) -> tuple[Index, Scores]:
    """Each token's first best candidate and its score. Item `n` scores candidate `n` of the first so many tokens."""
    highest = scores_by_rank[0].copy()
    ranks = np.zeros(len(highest), np.intp)
    for rank, scores in enumerate(scores_by_rank[1:], 1):
        so_far = highest[: len(scores)]
        ranks[(scores > so_far).nonzero()[0]] = rank
        np.maximum(so_far, scores, out=so_far)
    return ranks, highest


def probability_of_best(scores_by_rank: list[Scores], highest: Scores) -> Array:
    odds = np.zeros(len(highest))
    for scores in scores_by_rank:
        odds[: len(scores)] += np.exp(scores - highest[: len(scores)])
    return 1 / odds


def probabilities(scores: Array, counts: Index) -> Array:
    """Each candidate's, among those of its token."""
    firsts = counts.cumsum() - counts
    odds = np.exp(scores - np.maximum.reduceat(scores, firsts).repeat(counts))
    return odds / np.add.reduceat(odds, firsts).repeat(counts)


def first_voice(features: str) -> int:
    """The first of the bundles among which a verb with these features chooses its voice."""
    return len(VOICES) if "Aspect=Perf" in features else 0
