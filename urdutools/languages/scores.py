"""Scores word types: how much likelier each is in another language than in Urdu."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from urdutools.arrays.hashing import KeyIndex, Substrings, mix
from urdutools.arrays.pieces import ranges
from urdutools.arrays.types import Array, Codes, Index
from urdutools.arrays.unicode import code_points

BUNDLED_WEIGHTS = Path(__file__).parents[1] / "data/languages.npz"

# The languages in Arabic script, in the order of a word's scores.
NEIGHBOURS = ("sindhi", "pashto", "punjabi", "arabic", "persian", "kashmiri", "balochi", "brahui", "torwali")
NAT = 4  # Scores are log odds in whole quarters, so that sums are exact however the input is cut into blocks.
MOST_SCORE = 8 * NAT  # No one word settles a run's language.
SYMBOL_BITS = 8

# Scripture is quoted with its vowels written out. Urdu marks one now and then, to tell two words apart.
_FEWEST_VOWEL_MARKS = 2
_VOWELLED_SCORE = 5 * NAT  # Enough that a short verse pays for both ends of its run, with no quotes round it.
_ARABIC = NEIGHBOURS.index("arabic")


class Kind(IntEnum):
    """What a character is, and so a token that starts with it. Arabic letters have the symbols from WORD up."""

    IGNORED = 0  # Marks and invisible characters.
    EDGE = 1  # What parts one word type from the next.
    NEUTRAL = 2  # Digits, symbols and emoji.
    STOP = 3  # What may end a sentence.
    PAUSE = 4  # Other punctuation.
    LATIN = 5
    DEVANAGARI = 6
    OTHER_SCRIPT = 7
    WORD = 8


class Skeletons:
    """Forms without their marks, and with one symbol for all the letters that `normalize` may put for each other.

    A word therefore has the same skeleton before and after it is normalized.
    """

    def __init__(self, forms: Sequence[str], alphabet: Array) -> None:
        self._characters = code_points("\n".join(["", *forms, ""]))
        symbols = alphabet.take(self._characters, mode="clip")
        self.symbols = symbols[symbols != Kind.IGNORED.value]
        edges = (self.symbols == Kind.EDGE.value).nonzero()[0]
        self.starts = edges[:-1] + 1
        self.ends = edges[1:]

    def kinds(self) -> Array:
        return np.minimum(self.symbols.take(self.starts), np.uint8(Kind.WORD))

    def vowel_marks(self) -> Index:
        """How many each form had: short vowels, tanwin, shadda and sukun."""
        is_mark = (self._characters >= ord("\N{ARABIC FATHATAN}")) & (self._characters <= ord("\N{ARABIC SUKUN}"))
        edges = (self._characters == ord("\n")).nonzero()[0]
        marks_before = is_mark.nonzero()[0].searchsorted(edges)
        return marks_before[1:] - marks_before[:-1]

    def hashes(self) -> Codes:
        return Substrings(self.symbols)(self.starts, self.ends)

    def trigrams(self, words: Index) -> tuple[Index, Index]:
        """Each symbol of these words, and each one's end, packed with the two before it; and their number by word."""
        starts = self.starts.take(words)
        counts = self.ends.take(words) - starts + 1
        places = ranges(starts, counts)
        previous = self.symbols.take(places - 1).astype(np.intp)
        earlier = np.where(previous == Kind.EDGE.value, previous, self.symbols.take(places - 2))
        return (earlier << SYMBOL_BITS | previous) << SYMBOL_BITS | self.symbols.take(places), counts


def trigram_hashes(trigrams: Index) -> Codes:
    return mix(np.zeros(1, np.uint64), trigrams)


@dataclass
class Weights:
    """A listed word has scores of its own. Those of any other are the sum of its trigrams'."""

    alphabet: Array  # By code point, its symbol.
    word_keys: Codes
    word_scores: Array  # (words, languages)
    trigram_keys: Codes
    trigram_scores: Array  # (trigrams + symbols, languages). An unlisted trigram has the row of its last symbol.

    @cached_property
    def _words(self) -> KeyIndex:
        return KeyIndex(self.word_keys)

    @cached_property
    def _trigrams(self) -> KeyIndex:
        return KeyIndex(self.trigram_keys)

    def __call__(self, forms: Sequence[str]) -> tuple[Array, Array]:
        """Each form's kind, and its scores: (forms, languages), which are 0 unless it is a word in Arabic script."""
        skeletons = Skeletons(forms, self.alphabet)
        kinds = skeletons.kinds()
        is_word = kinds == Kind.WORD.value
        rows = self._words.find(skeletons.hashes())
        scores = self.word_scores.take(rows, axis=0, mode="clip")
        scores[~is_word] = 0
        unlisted = (is_word & (rows == self._words.size)).nonzero()[0]
        if len(unlisted):
            scores[unlisted] = self.by_trigrams(skeletons, unlisted).clip(-MOST_SCORE, MOST_SCORE)
        # Vowels only strengthen a word that leans to Arabic already, so a vowelled Urdu primer stays Urdu.
        is_vowelled = skeletons.vowel_marks() >= _FEWEST_VOWEL_MARKS
        scores[is_vowelled & (scores[:, _ARABIC] > 0), _ARABIC] += _VOWELLED_SCORE
        return kinds, scores

    def by_trigrams(self, skeletons: Skeletons, words: Index) -> Array:
        trigrams, counts = skeletons.trigrams(words)
        rows = self._trigrams.find(trigram_hashes(trigrams))
        rows += (rows == self._trigrams.size) * trigrams.astype(np.uint8)
        return np.add.reduceat(self.trigram_scores.take(rows, axis=0), counts.cumsum() - counts, dtype=np.int32)


@cache
def load_weights(path: Path = BUNDLED_WEIGHTS) -> Weights:
    with np.load(path) as arrays:
        return Weights(**arrays)
