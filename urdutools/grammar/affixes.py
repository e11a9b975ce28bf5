"""Cuts a batch of words into stems and endings, and hashes the parts."""

from collections.abc import Sequence

import numpy as np

from urdutools.arrays.hashing import Substrings, hash_strings, laid_out
from urdutools.arrays.multimap import Multimap
from urdutools.arrays.pieces import ranges
from urdutools.arrays.types import Array, Codes, Index

_LOW_BYTE = 0xFF  # It tells the letters of the Arabic script apart.


class Keys:
    """A batch of keys, as ranges of one text."""

    def __init__(self, text: Substrings, starts: Index, ends: Index) -> None:
        self._text = text
        self._starts = starts
        self._ends = ends
        self.lengths = ends - starts
        self.hashes = text(starts, ends)

    @classmethod
    def of(cls, keys: Sequence[str]) -> "Keys":
        return cls(*laid_out(keys))

    def endings(self, words: Index, sizes: Index) -> Codes:
        ends = self._ends.take(words)
        return self._text(ends - sizes, ends)

    def stems(self, words: Index, cuts: Index) -> Codes:
        return self._text(self._starts.take(words), self._ends.take(words) - cuts)

    def letters(self, words: Index, from_end: Index | int) -> Array:
        """The code point at a place of each word, 1 being the last. Where it is too short, any."""
        characters = self._text.characters
        if not len(characters):
            return np.zeros(len(words), characters.dtype)
        places: Index = self._ends.take(words) - from_end
        return characters.take(places, mode="clip")

    def shortened(self, words: Index, cuts: Index, last_letters: Array) -> "Keys":
        """The words without their last `cuts` letters, and with the last that is left replaced."""
        lengths = self.lengths.take(words) - cuts
        characters = self._text.characters.take(ranges(self._starts.take(words), lengths))
        ends = lengths.cumsum()
        characters[ends - 1] = last_letters
        return Keys(Substrings(characters), ends - lengths, ends)


class Endings:
    """A list of endings, in which `items` finds those that have a hash."""

    def __init__(self, endings: Sequence[str]) -> None:
        self.items = Multimap(hash_strings(endings))
        self.longest = max(map(len, endings))
        # (last letter, the one before, size): whether any ending is so. It spares hashing most cuts.
        self._possible = np.zeros((_LOW_BYTE + 1, _LOW_BYTE + 1, self.longest + 1), bool)
        for ending in set(endings):
            letters = tuple(ord(letter) & _LOW_BYTE for letter in reversed(ending[-2:]))
            self._possible[letters][..., len(ending)] = True

    def find(self, keys: Keys, among: Index) -> tuple[Index, Index, Codes]:
        """Each word and size at which it has one of the endings after some stem, and the ending's hash."""
        pairs = (keys.letters(among, 1) & _LOW_BYTE) * (_LOW_BYTE + 1) + (keys.letters(among, 2) & _LOW_BYTE)
        width = self.longest + 1
        cells = self._possible.reshape(-1, width).take(pairs, axis=0).ravel().nonzero()[0]
        rows = cells // width
        sizes = cells - rows * width
        words = among.take(rows)
        lengths = keys.lengths.take(words)
        hashes = keys.endings(words, np.minimum(sizes, lengths))
        index = self.items.index
        found = ((index.find(hashes) < index.size) & (sizes < lengths)).nonzero()[0]
        return words.take(found), sizes.take(found), hashes.take(found)
