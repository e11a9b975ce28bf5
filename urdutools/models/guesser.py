"""Guesses a word's tags from those of rare words with the same ending."""

import numpy as np

from urdutools.arrays.hashing import KeyIndex, mix
from urdutools.arrays.types import Codes, Scores
from urdutools.models.file import Model
from urdutools.models.sparse import SparseRows
from urdutools.models.words import Words

DEPTH = 5


def trie_nodes(words: Words) -> Codes:
    """Each word's path through a suffix trie with a root for each shape: (DEPTH + 1, words), 0 past its end."""
    sizes = np.arange(DEPTH + 1)[:, None]
    roots = words.attribute("shape")
    return np.where(sizes <= words.lengths, mix(roots, words.affixes("suffix", sizes)), 0)


class Guesser:
    def __init__(self, model: Model) -> None:
        self._nodes, self._base = KeyIndex(model.arrays["suffix.keys"]), model.arrays["rare"]
        self._counts = SparseRows(model.arrays, "suffix", self._nodes.size, len(self._base))

    def __call__(self, words: Words) -> Scores:
        """P(tag | spelling): (words, labels). Each node's counts are smoothed towards its parent's estimate."""
        estimate = np.tile(self._base, (len(words), 1))
        for rows in self._nodes.find(trie_nodes(words)):
            estimate = self._counts.take(rows) + 4 * estimate
            estimate /= estimate.sum(axis=1, keepdims=True)
        return estimate
