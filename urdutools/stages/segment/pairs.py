"""Decides, for distinct pairs of words, whether each might be one word."""

from collections.abc import Collection

import numpy as np

from urdutools.arrays.types import Array, Index, Mask
from urdutools.script.letters import WAW
from urdutools.script.wordlists import BOUND_PREFIXES, BOUND_SUFFIXES, LETTER_NAMES
from urdutools.stages.segment.answers import Answers
from urdutools.stages.segment.counts import STEPS_PER_BIT, WordCounts
from urdutools.stages.segment.letters import Letters, Spellings
from urdutools.stages.segment.parts import SHORTEST_STEM
from urdutools.stages.segment.verbs import Analysis, counts_allow, has_short_ending

NO, PERHAPS, SURELY = range(3)  # Whether a pair is one word: a judge decides the second, and a rule the third.

# The next two are count levels; see `counts.level`.
_LEAST_AFFIXED_LEVEL = 3 * STEPS_PER_BIT  # An affix is joined by rule only into a word seen some 8 times or more.
_LEAST_COORDINATED_LEVEL = 3 * STEPS_PER_BIT  # Beside a word this common, a lone waw is "and".
_FUTURE_SIGNS = ("گا", "گی", "گے")


class PairJoiner:
    """Pairs in `apart` are not joined. Without `by_grammar` a verb is not told from any other pair."""

    def __init__(self, answers: Answers, word_counts: WordCounts, apart: Collection[str], by_grammar: bool) -> None:
        self._answers = answers
        self._word_counts = word_counts
        self._apart = Spellings(apart)
        self._by_grammar = by_grammar

    def __call__(self, pairs: list[str]) -> tuple[Array, Index]:
        """The verdict on each pair, which is written with a space, as one row each."""
        letters = Letters.of(pairs)
        verdicts = np.where(self._answers.closes(letters), PERHAPS, NO)
        halves = [pair.partition(" ")[::2] for pair in pairs]
        is_affixed = np.array([_is_affixed(left, right) for left, right in halves])
        if is_affixed.any():
            verdicts[is_affixed & (self._word_counts.level(letters.line_hashes) > _LEAST_AFFIXED_LEVEL)] = SURELY
        joined = verdicts.nonzero()[0]
        if len(joined):
            verdicts[joined[self._are_two_words([halves[pair] for pair in joined.tolist()])]] = NO
            verdicts[self._apart.has(letters)] = NO
        return verdicts, np.ones(len(pairs), np.intp)

    def _are_two_words(self, halves: list[tuple[str, str]]) -> Mask:
        """Spelt-out initials, a word with its "and", and a verb with its auxiliary are right as they are typed."""
        are_two = np.array([left in LETTER_NAMES and right in LETTER_NAMES for left, right in halves])
        beside_waw = [left if right == WAW else right if left == WAW else "" for left, right in halves]
        if any(beside_waw):
            is_common = self._word_counts.level(Letters.of(beside_waw).line_hashes) > _LEAST_COORDINATED_LEVEL
            are_two |= is_common & np.array([len(word) > 1 for word in beside_waw])
        if self._by_grammar:
            are_two |= self._are_verbs(halves)
        return are_two

    def _are_verbs(self, halves: list[tuple[str, str]]) -> Mask:
        words = ["".join(pair) for pair in halves]
        letters = Letters.of(words)
        left_lengths = Letters.of([left for left, _ in halves]).lengths
        spaces = letters.starts + left_lengths
        may_be_solid = counts_allow(letters, self._word_counts, letters.starts, spaces, letters.ends)
        may_be_solid |= has_short_ending(letters, letters.ends)
        may_be_future = np.array([right in _FUTURE_SIGNS for _, right in halves])
        if not (may_be_solid | may_be_future).any():
            return may_be_solid
        analysis = Analysis(words, self._word_counts)
        are_verbs = analysis.verb_lengths(may_be_solid.nonzero()[0]) == left_lengths
        if may_be_future.any():
            are_verbs |= may_be_future & analysis.stays_whole
        return are_verbs


def _is_affixed(left: str, right: str) -> bool:
    return right in BOUND_SUFFIXES or (left in BOUND_PREFIXES and len(right) >= SHORTEST_STEM)
