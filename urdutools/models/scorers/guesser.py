"""Guesses a word's tags from those of rare words that are like it."""

from collections.abc import Iterator, Sequence

import numpy as np
import regex

from urdutools.arrays.hashing import hash_strings, mix
from urdutools.arrays.types import Codes, Scores
from urdutools.models.attributes import Words, WordTable
from urdutools.models.header import HmmHeader
from urdutools.models.model import Model, require, stored, stored_index
from urdutools.models.sparse import SparseRows

# The tries that each guesser consults.
GUESSERS = {
    "suffix": ("suffix",),
    "prefix": ("prefix",),
    "pattern": ("pattern-suffix", "pattern-prefix"),
    "skeleton": ("skeleton-suffix",),
    "classes": ("classes",),
}
CLASS_COLUMNS = ("class64", "class256", "class1024")

_DEPTH = 8
_INHERITED = 6.0  # A node's parent counts for this many words of its own.


def patterns(words: Words, augmented: str) -> Words:
    """The words with every letter masked but the augmented ones, which affixes and vowel patterns are made of."""
    masked = regex.sub(rf"[^\PL{regex.escape(augmented)}]", "*", "\n".join(words.keys))
    return Words(masked.split("\n"), "none")


def trie_paths(words: Words, tries: Sequence[str], augmented: str, table: WordTable) -> Iterator[Codes]:
    """For each trie, the nodes that each word passes: (depth, words), 0 past its end. Each shape has its own root."""
    views = {"": words}
    if "pattern-suffix" in tries:
        views["pattern"] = patterns(words, augmented)
    if "skeleton-suffix" in tries:
        views["skeleton"] = Words(regex.sub(r"\pM", "", "\n".join(words.keys)).split("\n"), "none")
    for trie, seed in zip(tries, hash_strings(tries), strict=True):
        roots = mix(words.attribute("shape"), seed[None])
        if trie == "classes":
            classes = np.array(list(table.lookup(words, CLASS_COLUMNS).values()), np.uint64)
            yield np.vstack(
                (roots, mix(roots, classes * np.uint64(4) + np.arange(3, dtype=np.uint64)[:, None]) * (classes > 0))
            )
        else:
            kind, _, side = trie.rpartition("-")
            sizes = np.arange(_DEPTH + 1)[:, None]
            yield mix(roots, views[kind].affixes(side, sizes)) * (sizes <= views[kind].lengths)


class Guesser:
    def __init__(self, model: Model, table: WordTable) -> None:
        header = model.header_of(HmmHeader)
        require(all(any(trie in tries for tries in GUESSERS.values()) for trie in header.tries), "unknown trie")
        self._table = table
        self._tries = header.tries
        self._augmented = header.augmented
        self._product = header.mixing == "product"
        self._nodes = stored_index(model.arrays, "tries.keys")
        self.base = stored(model.arrays, "rare", "f", None)  # P(tag) among rare words.
        self._counts = SparseRows(model.arrays, "tries", self._nodes.size, len(self.base))
        self._weights = stored(model.arrays, "tries.weights", "f", len(self._tries))

    def estimates(self, words: Words) -> Iterator[Scores]:
        """Each trie's P(tag | word): (words, labels). A node's counts are smoothed towards its parent's estimate."""
        for path in trie_paths(words, self._tries, self._augmented, self._table):
            rows = self._nodes.find(path)
            totals = self._counts.totals.take(rows) + _INHERITED
            # Unrolled, the smoothing gives each node a share of what all deeper nodes leave to their parents.
            left = np.cumprod((_INHERITED / totals)[::-1], axis=0)[::-1]
            depths, owners = (rows < self._nodes.size).nonzero()
            found = self._counts.sum(rows[depths, owners], owners, len(words), left[depths, owners] / _INHERITED)
            yield found + left[0, :, None] * self.base

    def __call__(self, words: Words) -> Scores:
        guesses = mixture(list(self.estimates(words)), self._weights, self.base, self._product)
        return np.broadcast_to(guesses, (len(words), len(self.base))).copy()


def mixture(estimates: Sequence[Scores], weights: Scores, base: Scores, product: bool) -> Scores:
    """A linear interpolation or, as a `product`, the base times each estimate's weighted gain over it."""
    if not estimates:
        return base
    if not product:
        return sum((weight * estimate for weight, estimate in zip(weights, estimates, strict=True)), 0 * base)
    logs = (1 - weights.sum()) * np.log(base) + sum(w * np.log(e) for w, e in zip(weights, estimates, strict=True))
    odds = np.exp(logs - logs.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)
