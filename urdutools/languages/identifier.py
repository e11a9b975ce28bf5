"""Gives each token its language.

A word is judged within its stretch: the tokens between two stops, line ends or sentence ends. As a sentence ends
only at a stop, running text and the CoNLL made from it have the same stretches, and get the same answer.
"""

import numpy as np

from urdutools.arrays.pieces import Pieces, ranges
from urdutools.arrays.types import Array, Index, Mask
from urdutools.arrays.vocabulary import Growing, Vocabulary
from urdutools.languages.runs import best_runs
from urdutools.languages.scores import NAT, NEIGHBOURS, Kind, Weights, load_weights

LANGUAGES = ("urdu", *NEIGHBOURS, "hindi", "other", "latin")
URDU = 0  # Also the language of punctuation, numbers and the like.
LATIN = LANGUAGES.index("latin")

_LANGUAGE_OF_KIND = np.zeros(len(Kind), np.uint8)
_LANGUAGE_OF_KIND[Kind.LATIN] = LATIN
_LANGUAGE_OF_KIND[Kind.DEVANAGARI] = LANGUAGES.index("hindi")
_LANGUAGE_OF_KIND[Kind.OTHER_SCRIPT] = LANGUAGES.index("other")

# A word is a clue if it scores this much for some language. Only a stretch whose clues add up is searched,
# which rules out nearly all plain Urdu at the cost of one sum.
_LEAST_CLUE = 3 * NAT
_LEAST_CLUES = 7 * NAT
_REPEAT_DIVISOR = 4  # A word said again at once, as in laughter, adds little evidence.
# What each end of a run costs. A false run does more harm than a missed one, so these are high: dev news has none.
_COST_AT_STOP = 3 * NAT
_COST_AT_PAUSE = 6 * NAT
_COST_BETWEEN_WORDS = 10 * NAT
# A stretch can be foreign with two words. Inside a longer one, two are as likely a name or a borrowed phrase.
_FEWEST_IN_STRETCH = 2
_FEWEST_IN_RUN = 3
_MOST_TYPES = 40_000  # That an `Identifier` remembers. A word is quick to score again.


def is_foreign(languages: Array) -> Mask:
    """Words in Latin script are not: Urdu uses them as its own nouns and names, and the taggers have learnt that."""
    return (languages != URDU) & (languages != LATIN)


class TypeScores:
    """What is known of each word type of a vocabulary, and from that the languages of tokens."""

    def __init__(self, weights: Weights | None = None) -> None:
        self._weights = weights or load_weights()
        self._kinds = Growing(np.uint8)
        self._scores = Growing(np.int8, len(NEIGHBOURS))
        self._clues = Growing(np.int8)
        self._by_script = Growing(np.uint8)

    def extend(self, forms: list[str]) -> None:
        """Takes in the next word types."""
        kinds, scores = self._weights(forms)
        best = np.ascontiguousarray(scores.T).max(axis=0)
        self._kinds.extend(kinds)
        self._scores.extend(scores)
        self._clues.extend(best * (best >= _LEAST_CLUE))
        self._by_script.extend(_LANGUAGE_OF_KIND.take(kinds))

    def languages(self, types: Index, bounds: Index) -> Array:
        """Each token's index into LANGUAGES. `bounds` are those of the sentences or lines."""
        languages = self._by_script.array.take(types)
        suspects = self._suspects(types, bounds[:-1]).nonzero()[0]
        if not len(suspects):
            return languages
        sizes = np.diff(bounds).take(suspects)
        tokens = ranges(bounds.take(suspects), sizes)
        kinds = self._kinds.array.take(types.take(tokens))
        opens_stretch = kinds == Kind.STOP
        opens_stretch[sizes.cumsum() - sizes] = True

        stretches = opens_stretch.cumsum() - 1
        is_searched = self._suspects(types.take(tokens), opens_stretch.nonzero()[0]).take(stretches)
        places = (is_searched & (kinds == Kind.WORD)).nonzero()[0]
        if len(places):
            words = tokens.take(places)
            scores = self._scores.array.take(types.take(words), axis=0)
            is_repeat = np.diff(types.take(words), prepend=-1) == 0
            opens = np.diff(stretches.take(places), prepend=-1) > 0
            scores[is_repeat & ~opens] //= _REPEAT_DIVISOR
            pauses_before = (kinds == Kind.PAUSE).cumsum().take(places)
            follows_pause = np.diff(pauses_before, prepend=0) > 0
            languages[words] = _search(scores, opens, follows_pause)
        return languages

    def _suspects(self, types: Index, starts: Index) -> Mask:
        """Whether the clues add up, from each start to the next."""
        return np.add.reduceat(self._clues.array.take(types), starts, dtype=np.int32) >= _LEAST_CLUES


def _search(scores: Array, opens_stretch: Mask, follows_pause: Mask) -> Index:
    """Each word's language: Urdu, or the one that its stretch has most signs of. scores: (words, languages)."""
    firsts = opens_stretch.nonzero()[0]
    sizes = np.diff(firsts, append=len(scores))
    signs = np.add.reduceat(np.maximum(scores, 0), firsts, dtype=np.int32)  # (stretches, languages)
    rivals = signs.argmax(axis=1).repeat(sizes)
    rival_scores = scores[np.arange(len(scores)), rivals].astype(np.int32)
    rival_scores[firsts] -= _COST_AT_STOP
    rival_scores[firsts + sizes - 1] -= _COST_AT_STOP
    switch_costs = np.where(follows_pause, _COST_AT_PAUSE, _COST_BETWEEN_WORDS).astype(np.int32)
    switch_costs[firsts] = 0
    in_run = best_runs(rival_scores, switch_costs)

    run_starts = (opens_stretch | (in_run != np.roll(in_run, 1))).nonzero()[0]
    run_sizes = np.diff(run_starts, append=len(scores))
    fewest = sizes.clip(_FEWEST_IN_STRETCH, _FEWEST_IN_RUN).repeat(sizes)
    in_run &= run_sizes.repeat(run_sizes) >= fewest
    return np.where(in_run, rivals + 1, URDU)


class Identifier:
    """For a stage that has no vocabulary of its own."""

    def __init__(self, weights: Weights | None = None) -> None:
        self._weights = weights
        self._clear()

    def _clear(self) -> None:
        self._types = TypeScores(self._weights)
        self._vocabulary = Vocabulary(self._types.extend)

    def __call__(self, forms: Pieces, bounds: Index) -> Array:
        """Each token's index into LANGUAGES."""
        if self._vocabulary.load > _MOST_TYPES:
            self._clear()
        return self._types.languages(self._vocabulary.lookup(forms), bounds)


def main_languages(languages: Array, lines: Index, line_count: int) -> Index:
    """For each line, from the languages of its words, that of the most words. Urdu wins a tie."""
    counts = np.bincount(lines * len(LANGUAGES) + languages, minlength=line_count * len(LANGUAGES))
    return counts.reshape(line_count, len(LANGUAGES)).argmax(axis=1)
