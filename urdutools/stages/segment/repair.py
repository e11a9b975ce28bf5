"""Splits glued words and mends broken ones, deciding once per distinct word or pair of words."""

from collections.abc import Callable, Collection

import numpy as np

from urdutools.arrays.hashing import shifts
from urdutools.arrays.pieces import Pieces, ranges, weave
from urdutools.arrays.types import Array, Codes, Index, Mask
from urdutools.arrays.vocabulary import TypeCache
from urdutools.script.wordlists import BOUND_PREFIXES, BOUND_SUFFIXES
from urdutools.stages.segment import cuts
from urdutools.stages.segment.counts import STEPS_PER_BIT, WordCounts
from urdutools.stages.segment.cuts import Cuts
from urdutools.stages.segment.gaps import INSIDE, WORD, Labeller
from urdutools.stages.segment.letters import SPACE, Letters
from urdutools.tokens import Tokens

LONGEST = 400  # Characters. A longer token is left as it is.
_BATCH = 4096
_COMMON = 3 * STEPS_PER_BIT
_RARER = 2 * STEPS_PER_BIT


def may_mend(word_counts: WordCounts, left: Codes, right: Codes, joined: Codes) -> Index:
    """The pairs that are a known string when joined, and not far more often written apart."""
    levels = word_counts.level(joined)
    known = levels.nonzero()[0]
    return known[levels.take(known) + _RARER >= word_counts.pair_level(left.take(known), right.take(known))]


def _is_affixed(left: str, right: str = "") -> bool:
    return right in BOUND_SUFFIXES or (left in BOUND_PREFIXES and len(right) > 2)


def in_batches(strings: list[str], compute: Callable[[list[str]], tuple[Array, Index]]) -> tuple[Array, Index]:
    results = [compute(strings[start : start + _BATCH]) for start in range(0, len(strings), _BATCH)]
    return np.concatenate([rows for rows, _ in results]), np.concatenate([counts for _, counts in results])


class Repairer:
    """Words in `protected` are neither split nor joined to a neighbour, and pairs in `apart` are not joined."""

    def __init__(
        self, label: Labeller, word_counts: WordCounts, protected: Collection[str], apart: Collection[str]
    ) -> None:
        self._label, self._word_counts = label, word_counts
        self._protected = Letters.of(list(protected)).line_hashes
        self._apart = Letters.of(list(apart)).line_hashes
        self._words = TypeCache(lambda words: in_batches(words, self._study))
        self._pairs = TypeCache(lambda pairs: in_batches(pairs, self._judge))

    def _study(self, words: list[str]) -> tuple[Array, Index]:
        """For each word that may change: its hash, its hash's shift, and then the offset of each cut."""
        letters = Letters.of([word if len(word) <= LONGEST and " " not in word else "" for word in words])
        hashes = letters.line_hashes
        free = letters.pure & ~np.isin(hashes, self._protected)
        slots = (self._label(letters) == WORD).nonzero()[0]
        slots = slots[free.take(letters.line_of(slots))]
        counts = np.bincount(letters.line_of(slots), minlength=len(words)) + 2
        firsts = counts.cumsum() - counts
        rows = np.zeros(counts.sum(), np.uint64)
        rows[firsts], rows[firsts + 1] = hashes * free, shifts(letters.lengths) * free
        rows[ranges(firsts + 2, counts - 2)] = letters.offsets.take(slots)
        return rows, counts

    def _judge(self, pairs: list[str]) -> tuple[Array, Index]:
        """Whether each pair is one word."""
        letters = Letters.of(pairs)
        labels = self._label(letters)
        slots = (letters.before == SPACE).nonzero()[0]
        whole = np.zeros(len(pairs), bool)
        whole[letters.line_of(slots)] = labels.take(slots) == INSIDE
        whole[letters.line_of(labels.nonzero()[0])] = False
        whole |= np.array([_is_affixed(*pair.split(" ", 1)) for pair in pairs]) & (
            self._word_counts.level(letters.line_hashes) > _COMMON
        )
        return whole & ~np.isin(letters.line_hashes, self._apart), np.ones(len(pairs), np.intp)

    def __call__(self, tokens: Tokens, free: Mask, spaced: Mask) -> Cuts:
        """Only `free` tokens change, and only those that are `spaced` from the next can be joined to it."""
        rows, firsts, counts = self._words(tokens.forms)
        hashes = rows.take(firsts)
        joined = hashes[:-1] + rows[1:].take(firsts[:-1]) * hashes[1:]
        pairs = may_mend(self._word_counts, hashes[:-1], hashes[1:], joined * (hashes[1:] > 0))
        pairs = pairs[spaced.take(pairs)]
        texts: Pieces = weave(tokens.forms.take(pairs), b" ", tokens.forms.take(pairs + 1))
        pairs = pairs[self._pairs.values(texts)]
        pairs = pairs[np.diff(pairs, prepend=-2) > 1]  # A token joins one neighbour at most.

        after = np.zeros(len(tokens), np.uint8)
        after[pairs] = cuts.SOLID
        counts[pairs] = counts[pairs + 1] = 2
        split = ((counts > 2) & free).nonzero()[0]
        counts = counts.take(split) - 2
        offsets = rows.take(ranges(firsts.take(split) + 2, counts)).astype(np.intp)
        return Cuts.of(tokens, after, split.repeat(counts), offsets, cuts.SPACE)
