"""How often strings were written as one word, and pairs of them as two."""

from collections.abc import Mapping

import numpy as np

from urdutools.arrays.hashing import mix
from urdutools.arrays.types import Array, Codes, Index, Mask
from urdutools.models.model import key_index, stored, stored_index

STEPS_PER_BIT = 4  # Levels for each doubling of a count.
_HALF_HASH_BITS = np.uint64(32)
_ZERO = np.zeros(1, np.uint64)
_SIEVE_BITS = 20  # The sieve reads a hash's high bits. With so many, under a tenth of unlisted strings get through.
_SIEVE_SHIFT = np.uint64(64 - _SIEVE_BITS)


def level(counts: Array) -> Array:
    """Counts on a logarithmic scale that fits a byte; 0 stays 0."""
    steps = np.rint(STEPS_PER_BIT * np.log2(np.maximum(counts, 1)))
    return np.where(counts > 0, 1 + steps, 0).astype(np.uint8)


def pair_keys(left: Codes, right: Codes) -> Codes:
    """Only the high half of the hash is kept: a rare false match costs less than doubling the table."""
    hashes = mix(mix(left, _ZERO), right)
    return hashes >> _HALF_HASH_BITS << _HALF_HASH_BITS


def _beginnings(hashes: Codes) -> Index:
    return (hashes >> _SIEVE_SHIFT).view(np.intp)


def _with_unknown_row(values: Array) -> Index:
    return np.pad(values, (0, 1)).astype(np.intp)


class WordCounts:
    """The word list and pair list of a segment model, which its file holds as the arrays `usage.*`.

    `words.find` gives a string's row in the public arrays. Their last row stands for every unknown string.
    """

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self.words = stored_index(arrays, "usage.words")
        size = self.words.size
        self._sieve = np.zeros(1 << _SIEVE_BITS, bool)
        self._sieve[_beginnings(arrays["usage.words"])] = True
        self.levels = _with_unknown_row(stored(arrays, "usage.levels", "u", size))
        # A string that is more often written as two words is no word, however common.
        self.genuine: Mask = _with_unknown_row(stored(arrays, "usage.genuine", "u", size)) > 0
        coarse_classes, fine_classes = stored(arrays, "usage.classes", "u", 2, size)
        self.coarse_classes = _with_unknown_row(coarse_classes)
        self.fine_classes = _with_unknown_row(fine_classes)

        self._pairs = key_index(stored(arrays, "usage.pairs", "u", None).astype(np.uint64) << _HALF_HASH_BITS)
        self._pair_levels = np.pad(stored(arrays, "usage.pair_levels", "u", self._pairs.size), (0, 1))

        # Each word's negative log probability, in nats.
        counts = np.exp2((self.levels - 1.0) / STEPS_PER_BIT)
        self.costs = np.where(self.genuine, np.log(counts.sum() / counts), np.inf).astype(np.float32)

    @staticmethod
    def arrays(words: Codes, counts: Index, genuine: Mask, pairs: Codes, pair_counts: Index) -> dict[str, Array]:
        """What a model file stores, but for `usage.classes`: each word's coarse and fine class, (2, words)."""
        return {
            "usage.words": words,
            "usage.levels": level(counts),
            "usage.genuine": genuine.astype(np.uint8),
            "usage.pairs": (pairs >> _HALF_HASH_BITS).astype(np.uint32),
            "usage.pair_levels": level(pair_counts),
        }

    @property
    def highest_level(self) -> int:
        return int(max(self.levels.max(), self._pair_levels.max()))

    def may_be_words(self, hashes: Codes) -> Index:
        """The flat positions of all listed words among the hashes, and of a few others. It is quicker than a search."""
        return self._sieve.take(_beginnings(hashes).ravel(), mode="clip").nonzero()[0]

    def level(self, hashes: Codes) -> Index:
        return self.levels.take(self.words.find(hashes))

    def pair_level(self, left: Codes, right: Codes) -> Index:
        return self._pair_levels.take(self._pairs.find(pair_keys(left, right))).astype(np.intp)
