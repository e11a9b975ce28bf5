"""How often the words of raw text occur, and beside which others."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from urdutools.arrays.batches import padded, padded_places
from urdutools.arrays.types import Mask
from urdutools.arrays.vocabulary import Vocabulary
from urdutools.script.keys import fold
from urdutools.tokens import Tokens
from urdutools.training.examples import numbered

EDGE = ""  # What lies beyond a sentence.


class Usage:
    """Counts are by key."""

    def __init__(self, blocks: Iterable[Tokens]) -> None:
        forms: list[str] = []
        vocabulary = Vocabulary(forms.extend)
        types = [padded(vocabulary.lookup(tokens.forms), *padded_places(tokens.bounds, 1)) for tokens in blocks]
        self._keys, key_of_type = numbered(fold(forms))
        self._numbers = {key: number for number, key in enumerate(self._keys)}
        self._text = key_of_type.take(np.concatenate(types))
        self.uses = self.count()

    def _at(self, words: Iterable[str], offset: int) -> Mask:
        chosen = np.zeros(len(self._keys), bool)
        chosen[[self._numbers[word] for word in words if word in self._numbers]] = True
        return np.roll(chosen.take(self._text), -offset)

    def count(self, after: Iterable[str] | None = None, before: Iterable[str] | None = None) -> Counter[str]:
        """The uses of each word after one of some words, and before one of some others."""
        wanted = np.ones(len(self._text), bool)
        if after is not None:
            wanted &= self._at(after, -1)
        if before is not None:
            wanted &= self._at(before, 1)
        counts = np.bincount(self._text[wanted], minlength=len(self._keys)).tolist()
        return Counter({key: count for key, count in zip(self._keys, counts, strict=True) if count})

    @cached_property
    def _pairs(self) -> dict[int, int]:
        pairs, counts = np.unique(self._text[:-1] * len(self._keys) + self._text[1:], return_counts=True)
        return dict(zip(pairs.tolist(), counts.tolist(), strict=True))

    def pair(self, first: str, second: str) -> int:
        if first not in self._numbers or second not in self._numbers:
            return 0
        return self._pairs.get(self._numbers[first] * len(self._keys) + self._numbers[second], 0)
