"""How often strings were written as one word, and pairs of them as two."""

from collections.abc import Mapping

import numpy as np

from urdutools.arrays.hashing import KeyIndex, mix
from urdutools.arrays.types import Array, Codes, Index, Mask

STEPS_PER_BIT = 4
_HIGH = np.uint64(32)


def level(counts: Array) -> Array:
    """Counts on a logarithmic scale that fits a byte; 0 stays 0."""
    return np.where(counts > 0, 1 + np.rint(STEPS_PER_BIT * np.log2(np.maximum(counts, 1))), 0).astype(np.uint8)


def pair_keys(left: Codes, right: Codes) -> Codes:
    """Only the high half of the hash is kept: a rare false match costs less than doubling the table."""
    return mix(mix(left, np.zeros(1)), right) >> _HIGH << _HIGH


class WordCounts:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self.words = KeyIndex(arrays["usage.words"])
        self._pairs = KeyIndex(arrays["usage.pairs"].astype(np.uint64) << _HIGH)
        self.levels, self._pair_levels = (
            np.append(arrays[f"usage.{name}"], 0).astype(np.intp) for name in ("levels", "pair_levels")
        )
        # A string that is more often written as two words is no word, however common.
        self.genuine: Mask = np.append(arrays["usage.genuine"], 0) > 0
        if (
            not len(self.levels) == len(self.genuine) == self.words.size + 1
            or len(self._pair_levels) != self._pairs.size + 1
        ):
            raise ValueError("the usage tables are ragged")
        # Each word's coarse and fine class: (2, words + 1).
        self.classes = np.pad(arrays["usage.classes"].reshape(2, self.words.size), ((0, 0), (0, 1))).astype(np.intp)
        counts = np.exp2((self.levels - 1.0) / STEPS_PER_BIT)
        self.costs = np.where(self.genuine, np.log(counts.sum() / counts), np.inf).astype(np.float32)

    @staticmethod
    def arrays(words: Codes, counts: Index, genuine: Mask, pairs: Codes, pair_counts: Index) -> dict[str, Array]:
        return {
            "usage.words": words,
            "usage.levels": level(counts),
            "usage.genuine": genuine.astype(np.uint8),
            "usage.pairs": (pairs >> _HIGH).astype(np.uint32),
            "usage.pair_levels": level(pair_counts),
        }

    def level(self, hashes: Codes) -> Index:
        return self.levels.take(self.words.find(hashes))

    def pair_level(self, left: Codes, right: Codes) -> Index:
        return self._pair_levels.take(self._pairs.find(pair_keys(left, right)))
