"""Finds the few gaps that repair might change, deciding once per distinct word or pair of words."""

from collections.abc import Callable, Collection, Mapping
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from urdutools.arrays.batches import surroundings
from urdutools.arrays.hashing import shifts
from urdutools.arrays.pieces import ranges, weave
from urdutools.arrays.types import Array, Codes, Index, Mask
from urdutools.arrays.vocabulary import TypeCache
from urdutools.languages.identifier import Identifier, is_foreign
from urdutools.script.common import common_words
from urdutools.stages.segment.answers import Answers
from urdutools.stages.segment.counts import STEPS_PER_BIT, WordCounts
from urdutools.stages.segment.gaps import BATCH_CHARACTERS, Labeller
from urdutools.stages.segment.pairs import NO, SURELY, PairJoiner
from urdutools.stages.segment.parts import LONGEST_TOKEN, WordSplitter
from urdutools.stages.segment.words import Words
from urdutools.tokens import Tokens

_MOST_LEVELS_RARER = 2 * STEPS_PER_BIT  # A joined string may be 4 times rarer than the pair, and no more.
_SHIFTS = shifts(np.arange(LONGEST_TOKEN + 1))  # By a word's length.


class Gaps(NamedTuple):
    """Gaps that may be wrong, and the words round each as they would be with a space in it."""

    tokens: Index  # The token that holds the gap, or that ends at it.
    offsets: Index  # The gap's place in that token's bytes.
    sure: Mask  # A rule asks for the change.
    # Hashes of words, or 0.
    previous: Codes
    left: Codes
    right: Codes
    following: Codes
    typed: Codes  # The token, or member of a compound, that holds the gap; for a space, the two tokens joined.
    stem: Codes  # That token without its suffix.
    left_letters: Index
    right_letters: Index
    hidden: Mask  # A space there hardly shows.

    @property
    def joined(self) -> Codes:
        return self.left + _SHIFTS.take(self.left_letters) * self.right

    def without(self, dropped: Mask) -> "Gaps":
        return Gaps._make(values[~dropped] for values in self)


_NO_INDICES = np.zeros(0, np.intp)
_NO_HASHES = np.zeros(0, np.uint64)
_NO_FLAGS = np.zeros(0, bool)
_NO_GAPS = Gaps(
    tokens=_NO_INDICES,
    offsets=_NO_INDICES,
    sure=_NO_FLAGS,
    previous=_NO_HASHES,
    left=_NO_HASHES,
    right=_NO_HASHES,
    following=_NO_HASHES,
    typed=_NO_HASHES,
    stem=_NO_HASHES,
    left_letters=_NO_INDICES,
    right_letters=_NO_INDICES,
    hidden=_NO_FLAGS,
)


def may_mend(word_counts: WordCounts, left: Codes, right: Codes, joined: Codes) -> Index:
    """The pairs that are a known string when joined, and not far more often written apart."""
    pairs = word_counts.may_be_words(joined)
    if not len(pairs):
        return pairs
    joined_levels = word_counts.level(joined.take(pairs))
    apart_levels = word_counts.pair_level(left.take(pairs), right.take(pairs))
    return pairs[(joined_levels > 0) & (joined_levels + _MOST_LEVELS_RARER >= apart_levels)]


def _in_batches(strings: list[str], compute: Callable[[list[str]], tuple[Array, Index]]) -> tuple[Array, Index]:
    if sum(map(len, strings)) <= BATCH_CHARACTERS:
        return compute(strings)
    batch_numbers = np.fromiter(map(len, strings), np.intp, len(strings)).cumsum() // BATCH_CHARACTERS
    bounds = [*np.diff(batch_numbers, prepend=-1).nonzero()[0].tolist(), len(strings)]
    results = [compute(strings[start:end]) for start, end in pairwise(bounds)]
    rows = np.concatenate([rows for rows, _ in results])
    row_counts = np.concatenate([row_counts for _, row_counts in results])
    return rows, row_counts


class Proposer:
    """Words in `protected` are neither split nor joined to a neighbour, and pairs in `apart` are not joined.

    Without `by_grammar` nothing of the grammar is read, whose lexicon is not for commercial use.
    `ready` are a model's arrays, which may hold what `label` would say of its listed words.
    With an `identifier`, nothing is proposed in or beside a word of another language.
    """

    def __init__(
        self,
        label: Labeller,
        word_counts: WordCounts,
        protected: Collection[str],
        apart: Collection[str],
        by_grammar: bool,
        ready: Mapping[str, Array] | None = None,
        identifier: Identifier | None = None,
    ) -> None:
        self._word_counts = word_counts
        answers = Answers(label, word_counts, ready)
        split_words = WordSplitter(answers, word_counts, protected, by_grammar)
        join_pairs = PairJoiner(answers, word_counts, apart, by_grammar)
        self._identifier = identifier
        self._word_cache = TypeCache(lambda words: _in_batches(words, split_words), common_words)
        self._pair_cache = TypeCache(lambda pairs: _in_batches(pairs, join_pairs))

    def __call__(self, tokens: Tokens, free: Mask, spaced: Mask) -> tuple[Gaps, Gaps]:
        """The gaps that might get a space, in `free` tokens; and the spaces, after `spaced` ones, that might go."""
        words = Words(tokens, *self._word_cache(tokens.forms))
        splits = self._splits(words, free)
        joins = self._joins(words, spaced)
        proposed = np.concatenate((splits.tokens, joins.tokens))
        if self._identifier and len(proposed):
            near, bounds = surroundings(proposed, tokens.bounds)
            foreign = np.zeros(len(tokens), bool)
            foreign[near] = is_foreign(self._identifier(tokens.forms.take(near), bounds))
            if np.count_nonzero(foreign):
                splits = splits.without(foreign.take(splits.tokens))
                joins = joins.without(foreign.take(joins.tokens) | foreign.take(joins.tokens + 1))
        return splits, joins

    def _splits(self, words: Words, free: Mask) -> Gaps:
        glued = ((words.counts > 1) & free).nonzero()[0]
        if not len(glued):
            return _NO_GAPS
        cut_counts = words.counts.take(glued) - 1
        tokens = glued.repeat(cut_counts)
        rows = ranges(words.firsts.take(glued) + 1, cut_counts)
        is_proposed = words.parts["proposed"][rows]
        tokens = tokens[is_proposed]
        rows = rows[is_proposed]
        left = words.parts[rows - 1]
        right = words.parts[rows]
        place = rows - words.firsts.take(tokens)
        is_last = place == words.counts.take(tokens) - 1
        hashes = words.parts["hash"]
        return Gaps(
            tokens=tokens,
            offsets=right["offset"].astype(np.intp),
            sure=right["sure"],
            previous=np.where(place == 1, words.before(tokens), hashes[rows - 2]),
            left=left["hash"],
            right=right["hash"],
            following=np.where(is_last, words.after(tokens), hashes[rows + ~is_last]),
            typed=left["member_hash"],
            stem=left["stem_hash"],
            left_letters=left["letters"],
            right_letters=right["letters"],
            hidden=left["hides_space"],
        )

    def _joins(self, words: Words, spaced: Mask) -> Gaps:
        hashes = words.parts["word_hash"][words.firsts]
        lengths = words.parts["word_letters"][words.firsts]
        joined = hashes[:-1] + _SHIFTS.take(lengths[:-1]) * hashes[1:]
        may_change = hashes > 0
        joined *= spaced[:-1] & may_change[:-1] & may_change[1:]

        # The counts rule out nearly every pair, so the model sees few.
        tokens = may_mend(self._word_counts, hashes[:-1], hashes[1:], joined)
        if not len(tokens):
            return _NO_GAPS
        forms = words.tokens.forms
        verdicts = self._pair_cache.values(weave(forms.take(tokens), b" ", forms.take(tokens + 1)))
        tokens = tokens[verdicts > NO]
        if not len(tokens):
            return _NO_GAPS
        return Gaps(
            tokens=tokens,
            offsets=forms.lengths.take(tokens),
            sure=verdicts[verdicts > NO] == SURELY,
            previous=words.before(tokens),
            left=hashes.take(tokens),
            right=hashes.take(tokens + 1),
            following=words.after(tokens + 1),
            typed=joined.take(tokens),
            stem=np.zeros(len(tokens), np.uint64),
            left_letters=lengths.take(tokens),
            right_letters=lengths.take(tokens + 1),
            hidden=words.parts["hides_space"][words.firsts.take(tokens) + words.counts.take(tokens) - 1],
        )
