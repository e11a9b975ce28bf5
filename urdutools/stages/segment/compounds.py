"""Finds the neighbouring words that make one compound, by a token-level CRF and by rules."""

from collections.abc import Iterable, Sequence
from functools import reduce

import numpy as np

from urdutools.arrays.hashing import hash_strings, mix
from urdutools.arrays.types import Array, Codes, Index, Mask
from urdutools.arrays.vocabulary import TypeCache
from urdutools.models.model import Model
from urdutools.models.tagger import BlockTagger
from urdutools.script import wordlists
from urdutools.script.keys import fold
from urdutools.script.letters import WAW
from urdutools.stages.segment.letters import Letters
from urdutools.tokens import Tokens

# What a word can mean for a compound, as bits.
URDU = 1 << 0  # Made of Urdu letters. Any other token has no bit at all.
FUNCTION = 1 << 1  # A postposition or a word that ends a clause.
IZAFAT = 1 << 2  # Ends in a sign of izafat.
AND = 1 << 3  # The waw between a pair of words.
LINKER = 1 << 4  # May stand between a word and its repetition.
PREFIX = 1 << 5
SUFFIX = 1 << 6
LETTER = 1 << 7  # The name of a Latin letter, as in an acronym.

_KEYS_OF_KIND = {
    FUNCTION: wordlists.POSTPOSITIONS | wordlists.CLAUSE_ENDS,
    AND: {WAW},
    LINKER: wordlists.LINKERS,
    PREFIX: wordlists.PREFIXES,
    SUFFIX: wordlists.SUFFIXES,
    LETTER: wordlists.LETTER_NAMES - wordlists.POSTPOSITIONS,
}
_KINDS_OF_KEY = {
    key: sum(kind for kind, members in _KEYS_OF_KIND.items() if key in members)
    for keys in _KEYS_OF_KIND.values()
    for key in keys
}
_IZAFAT_SIGNS = ("\N{ARABIC KASRA}", "\N{ARABIC HAMZA ABOVE}", "\N{ARABIC LETTER HEH GOAL WITH HAMZA ABOVE}")

# The rules look from one word before to two words after.
_WORDS_BEFORE = 1
_WORDS_AFTER = 2


def _describe(forms: list[str]) -> tuple[Array, Index]:
    """(forms, 3): the hash of each form's key, the hash of its echo (the key without a first beh), and its kinds."""
    keys = fold(forms)
    echoes = [key.removeprefix("\N{ARABIC LETTER BEH}") for key in keys]
    kinds = np.array([URDU | _KINDS_OF_KEY.get(key, 0) for key in keys], np.uint64)
    has_izafat = np.array([form.endswith(_IZAFAT_SIGNS) for form in forms], bool)
    kinds[has_izafat] |= np.uint64(IZAFAT)
    kinds[~Letters.of(forms).pure] = 0
    rows = np.stack((hash_strings(keys), hash_strings(echoes), kinds), axis=1)
    return rows, np.ones(len(forms), np.intp)


class _Window:
    """Answers for every word at once a question about the word at some offset from it."""

    def __init__(self, descriptions: Array) -> None:
        self._size = len(descriptions)
        padded = np.pad(descriptions, ((_WORDS_BEFORE, _WORDS_AFTER), (0, 0)))
        self._hashes, self._echoes, self._kinds = padded.T

    def _at(self, values: Array, offset: int) -> Array:
        start = _WORDS_BEFORE + offset
        return values[start : start + self._size]

    def hash(self, offset: int) -> Codes:
        return self._at(self._hashes, offset)

    def echo(self, offset: int) -> Codes:
        return self._at(self._echoes, offset)

    def has(self, offset: int, kinds: int) -> Mask:
        return (self._at(self._kinds, offset) & np.uint64(kinds)) > 0

    def is_content(self, offset: int) -> Mask:
        return self.has(offset, URDU) & ~self.has(offset, FUNCTION)

    def is_link(self, offset: int) -> Mask:
        """Whether the word is the middle of a compound of three."""
        between_content = self.is_content(offset - 1) & self.is_content(offset + 1)
        between_twins = self.hash(offset - 1) == self.hash(offset + 1)
        return between_content & (self.has(offset, AND) | (self.has(offset, LINKER) & between_twins))


def _joined_by_rule(window: _Window) -> Mask:
    affixed = window.has(0, IZAFAT | PREFIX) | window.has(1, SUFFIX)
    reduplicated = (window.hash(0) == window.hash(1)) | (window.hash(0) == window.echo(1))
    acronym = window.has(0, LETTER) & window.has(1, LETTER)
    both_content = window.is_content(0) & window.is_content(1)
    linked = window.is_link(0) | window.is_link(1)
    return ((affixed | reduplicated | acronym) & both_content) | linked


class Compounder:
    """The phrases in `joined` are always compounds, and those in `apart` never."""

    def __init__(self, model: Model | None, joined: Iterable[str] = (), apart: Iterable[str] = ()) -> None:
        self._tagger = BlockTagger([model]) if model else None
        self._joined = _Phrases(joined)
        self._apart = _Phrases(apart)
        self._cache = TypeCache(_describe)

    def __call__(self, words: Tokens) -> Mask:
        """Whether each word is joined to the next. The caller knows which of them are neighbours."""
        window = _Window(self._cache.values(words.forms))
        joins = _joined_by_rule(window)
        if self._tagger:
            # The model labels a word I if it continues a compound, and B if not.
            labels = self._tagger(words)[0].pieces()
            continues = np.frombuffer(labels.data, "S1").take(labels.starts) == b"I"
            joins[:-1] |= continues[1:] & ~words.last[:-1]
        joins &= window.has(0, URDU) & window.has(1, URDU)
        joins |= self._joined.inside(window.hash(0))
        joins &= ~self._apart.inside(window.hash(0))
        return joins


class _Phrases:
    def __init__(self, phrases: Iterable[str]) -> None:
        split_phrases = [phrase.split() for phrase in phrases]
        self._hashes_by_size: dict[int, Codes] = {}
        for size in set(map(len, split_phrases)):
            of_this_size = [words for words in split_phrases if len(words) == size]
            by_place = [[words[place] for words in of_this_size] for place in range(size)]
            self._hashes_by_size[size] = _phrase_hashes([hash_strings(fold(forms)) for forms in by_place])

    def inside(self, hashes: Codes) -> Mask:
        """Whether each word and the next lie in one of the phrases."""
        inside = np.zeros(len(hashes), bool)
        for size, known in self._hashes_by_size.items():
            ngram_count = max(len(hashes) - size + 1, 0)
            ngrams = _phrase_hashes([hashes[place : place + ngram_count] for place in range(size)])
            starts = np.isin(ngrams, known).nonzero()[0]
            inside[starts[:, None] + np.arange(size - 1)] = True
        return inside


def _phrase_hashes(by_place: Sequence[Codes]) -> Codes:
    """One hash for each phrase, from the hashes of all the first words, all the second words, and so on."""
    return reduce(mix, by_place, np.zeros(1, np.uint64))
