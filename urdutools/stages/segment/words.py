"""Remembers what repair knows of each word type, so that a block's words are looked up once."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from urdutools.arrays.types import Array, Codes, Index, Mask
from urdutools.arrays.vocabulary import Growing, TypeCache, Vocabulary
from urdutools.languages.identifier import TypeScores, is_foreign
from urdutools.script.common import common_words
from urdutools.stages.segment.parts import PART
from urdutools.tokens import Tokens


class Words(NamedTuple):
    """A block's tokens as runs of `PART` records."""

    tokens: Tokens
    types: Index
    parts: Array
    firsts: Index
    counts: Index

    def before(self, tokens: Index) -> Codes:
        """The hash of the word before each token in its sentence."""
        last_parts = self.firsts.take(tokens - 1) + self.counts.take(tokens - 1) - 1
        return self.parts["hash"][last_parts] * ~self.tokens.last.take(tokens - 1)

    def after(self, tokens: Index) -> Codes:
        return self.parts["hash"][self.firsts.take(tokens + 1, mode="clip")] * ~self.tokens.last.take(tokens)


class WordTypes:
    """`split` gives new words' parts end to end, and how many each has. Without `identify`, no word is foreign."""

    def __init__(self, split: Callable[[list[str]], tuple[Array, Index]], identify: bool) -> None:
        self._split = split
        self._identify = identify
        self._clear()

    def _clear(self) -> None:
        self._parts = Growing(PART)
        self._firsts = Growing(np.intp)
        self._counts = Growing(np.int16)
        self._scores: TypeScores | None = None
        self._unscored: list[str] = []  # The latest types. Their languages are worked out together, when one is needed.
        self._vocabulary = Vocabulary(self._add, common_words)

    def _add(self, forms: list[str]) -> None:
        parts, counts = self._split(forms)
        self._firsts.extend(counts.cumsum() - counts + len(self._parts))
        self._counts.extend(counts)
        self._parts.extend(parts)
        if self._identify:
            self._unscored += forms

    def __call__(self, tokens: Tokens) -> Words:
        if self._vocabulary.load > TypeCache.LIMIT:
            self._clear()
        types = self._vocabulary.lookup(tokens.forms)
        return Words(tokens, types, self._parts.array, self._firsts.array.take(types), self._counts.array.take(types))

    def are_foreign(self, words: Words) -> Mask:
        """For each of the words that were looked up last."""
        if not self._identify:
            return np.zeros(len(words.types), bool)
        self._scores = self._scores or TypeScores()
        if words.types.max() >= len(self._firsts) - len(self._unscored):
            self._scores.extend(self._unscored)
            self._unscored = []
        return is_foreign(self._scores.languages(words.types, words.tokens.bounds))
