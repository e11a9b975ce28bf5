"""Splits glued words and mends broken ones, deciding once per distinct word or pair of words."""

from collections.abc import Callable, Collection

import numpy as np

from urdutools.arrays.hashing import shifts
from urdutools.arrays.pieces import ranges, weave
from urdutools.arrays.types import Array, Codes, Index, Mask
from urdutools.arrays.vocabulary import TypeCache
from urdutools.script.wordlists import BOUND_PREFIXES, BOUND_SUFFIXES
from urdutools.stages.segment import cuts
from urdutools.stages.segment.counts import STEPS_PER_BIT, WordCounts
from urdutools.stages.segment.cuts import Cuts
from urdutools.stages.segment.gaps import INSIDE, WORD, Labeller
from urdutools.stages.segment.letters import SPACE, Letters
from urdutools.tokens import Tokens

_LONGEST_TOKEN = 400  # Characters. A longer token is left as it is.
_BATCH_STRINGS = 4096  # Bounds the memory of one lattice.
# The next two are count levels; see `counts.level`.
_LEAST_AFFIXED_LEVEL = 3 * STEPS_PER_BIT  # An affix is joined by rule only into a word seen some 8 times or more.
_MOST_LEVELS_RARER = 2 * STEPS_PER_BIT  # A joined string may be 4 times rarer than the pair, and no more.
_SHORTEST_STEM = 3  # Characters after a prefix. Anything shorter is likely a function word.

# A word is cached as one record for each part that it splits into, so most words have one.
_PART = np.dtype(
    [
        ("word_hash", np.uint64),  # Of the whole word; 0 if the word must not change.
        ("word_shift", np.uint64),  # hash(word + next) = word_hash + word_shift * hash(next)
        ("offset", np.intp),  # Where the part starts in the bytes of the word.
    ]
)


def may_mend(word_counts: WordCounts, left: Codes, right: Codes, joined: Codes) -> Index:
    """The pairs that are a known string when joined, and not far more often written apart."""
    joined_levels = word_counts.level(joined)
    known = joined_levels.nonzero()[0]
    apart_levels = word_counts.pair_level(left.take(known), right.take(known))
    return known[joined_levels.take(known) + _MOST_LEVELS_RARER >= apart_levels]


def _is_affixed(pair: str) -> bool:
    left, _, right = pair.partition(" ")
    return right in BOUND_SUFFIXES or (left in BOUND_PREFIXES and len(right) >= _SHORTEST_STEM)


def _in_batches(strings: list[str], compute: Callable[[list[str]], tuple[Array, Index]]) -> tuple[Array, Index]:
    results = [compute(strings[start : start + _BATCH_STRINGS]) for start in range(0, len(strings), _BATCH_STRINGS)]
    rows = np.concatenate([rows for rows, _ in results])
    row_counts = np.concatenate([row_counts for _, row_counts in results])
    return rows, row_counts


class Repairer:
    """Words in `protected` are neither split nor joined to a neighbour, and pairs in `apart` are not joined."""

    def __init__(
        self, label: Labeller, word_counts: WordCounts, protected: Collection[str], apart: Collection[str]
    ) -> None:
        self._label = label
        self._word_counts = word_counts
        self._protected_hashes = Letters.of(list(protected)).line_hashes
        self._apart_hashes = Letters.of(list(apart)).line_hashes
        self._word_cache = TypeCache(lambda words: _in_batches(words, self._split_words))
        self._pair_cache = TypeCache(lambda pairs: _in_batches(pairs, self._judge_pairs))

    def __call__(self, tokens: Tokens, free: Mask, spaced: Mask) -> Cuts:
        """Only `free` tokens change, and only those that are `spaced` from the next can be joined to it."""
        parts, first_parts, part_counts = self._word_cache(tokens.forms)

        broken = self._broken_words(tokens, parts.take(first_parts), spaced)
        glue_after = np.full(len(tokens), cuts.KEEP, np.uint8)
        glue_after[broken] = cuts.SOLID

        is_glued = (part_counts > 1) & free
        # The halves of a mended word are not split as well.
        is_glued[broken] = False
        is_glued[broken + 1] = False
        glued = is_glued.nonzero()[0]
        cut_counts = part_counts.take(glued) - 1
        later_parts = parts.take(ranges(first_parts.take(glued) + 1, cut_counts))
        return Cuts.of(tokens, glue_after, glued.repeat(cut_counts), later_parts["offset"], cuts.SPACE)

    def _broken_words(self, tokens: Tokens, records: Array, spaced: Mask) -> Index:
        """The tokens that make one word with the next. `records` has a `_PART` of each token."""
        hashes = np.ascontiguousarray(records["word_hash"])
        left = hashes[:-1]
        right = hashes[1:]
        joined = left + records["word_shift"][:-1] * right
        joined *= right > 0

        # The counts rule out nearly every pair, so the model sees few.
        candidates = may_mend(self._word_counts, left, right, joined)
        candidates = candidates[spaced.take(candidates)]
        pairs = weave(tokens.forms.take(candidates), b" ", tokens.forms.take(candidates + 1))
        broken = candidates[self._pair_cache.values(pairs)]

        # A token joins one neighbour at most.
        follows_another = np.diff(broken, prepend=-2) == 1
        return broken[~follows_another]

    def _split_words(self, words: list[str]) -> tuple[Array, Index]:
        """The `_PART` records of all the words end to end, and the number that each word has."""
        letters = Letters.of([word if len(word) <= _LONGEST_TOKEN and " " not in word else "" for word in words])
        hashes = letters.line_hashes
        may_change = letters.pure & ~np.isin(hashes, self._protected_hashes)

        boundaries = (self._label(letters) == WORD).nonzero()[0]
        boundaries = boundaries[may_change.take(letters.line_of(boundaries))]
        cut_counts = np.bincount(letters.line_of(boundaries), minlength=len(words))
        part_counts = cut_counts + 1
        first_parts = part_counts.cumsum() - part_counts

        parts = np.zeros(part_counts.sum(), _PART)
        parts["word_hash"] = (hashes * may_change).repeat(part_counts)
        parts["word_shift"] = (shifts(letters.lengths) * may_change).repeat(part_counts)
        parts["offset"][ranges(first_parts + 1, cut_counts)] = letters.offsets.take(boundaries)
        return parts, part_counts

    def _judge_pairs(self, pairs: list[str]) -> tuple[Array, Index]:
        """Whether each pair of words, written with a space, is one word."""
        letters = Letters.of(pairs)
        hashes = letters.line_hashes
        labels = self._label(letters)

        # The model must close the space, and find no boundary elsewhere in the pair.
        spaces = (letters.before == SPACE).nonzero()[0]
        is_one_word = np.zeros(len(pairs), bool)
        is_one_word[letters.line_of(spaces)] = labels.take(spaces) == INSIDE
        boundaries = (labels != INSIDE).nonzero()[0]
        is_one_word[letters.line_of(boundaries)] = False

        is_affixed = np.array([_is_affixed(pair) for pair in pairs])
        is_one_word |= is_affixed & (self._word_counts.level(hashes) > _LEAST_AFFIXED_LEVEL)
        is_one_word &= ~np.isin(hashes, self._apart_hashes)
        return is_one_word, np.ones(len(pairs), np.intp)
