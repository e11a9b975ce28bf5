"""Finds, for word types, the parts that each might be split into."""

from collections.abc import Collection

import numpy as np

from urdutools.arrays.hashing import hash_strings
from urdutools.arrays.types import Array, Codes, Index, Mask
from urdutools.stages.segment.answers import Answers
from urdutools.stages.segment.counts import WordCounts
from urdutools.stages.segment.letters import HIDES_SPACE, NON_JOINER, Letters, Spellings
from urdutools.stages.segment.verbs import Analysis, chain_boundaries, may_be_chain, may_be_verbs

LONGEST_TOKEN = 400  # Characters. A longer token is left as it is.
SHORTEST_STEM = 3  # Letters beside an affix. Anything shorter is likely a function word.
_DERIVING_SUFFIXES = ("ی", "ان", "ات", "ین", "یں", "وں", "انہ")
_SUFFIX_HASHES = hash_strings(_DERIVING_SUFFIXES)
_SUFFIX_LENGTHS = np.array(list(map(len, _DERIVING_SUFFIXES)))

# A word is cached as one record for each part that it may split into, so most words have one.
# The members of a compound, between which a non-joiner was typed, are parts too, as the counts have them apart.
PART = np.dtype(
    [
        ("word_hash", np.uint64),  # Of the whole word; 0 if the word must not change.
        ("hash", np.uint64),  # Of the part; 0 if it is no Urdu word.
        ("word_letters", np.int16),
        ("hides_space", bool),  # Its last letter does not join the next, so a space after it hardly shows.
        # The rest are read only in a word of several parts.
        ("proposed", bool),  # A space might go before it.
        ("sure", bool),  # The grammar asks for the boundary before it.
        ("offset", np.int16),  # Where the part starts in the bytes of the word.
        ("letters", np.int16),
        ("member_hash", np.uint64),  # Of the member that the part lies in, which is usually the whole word.
        ("stem_hash", np.uint64),  # Of that member without a suffix that makes new words, or 0.
    ],
    align=True,
)


class WordSplitter:
    """Words in `protected` stay as they are. Without `by_grammar` only the model is asked."""

    def __init__(self, answers: Answers, word_counts: WordCounts, protected: Collection[str], by_grammar: bool) -> None:
        self._answers = answers
        self._word_counts = word_counts
        self._protected = Spellings(protected)
        self._by_grammar = by_grammar

    def __call__(self, words: list[str]) -> tuple[Array, Index]:
        """The `PART` records of all the words end to end, and the number that each word has."""
        words = [word if len(word) <= LONGEST_TOKEN and " " not in word else "" for word in words]
        letters = Letters.of(words)
        may_change = letters.pure & ~self._protected.has(letters)
        is_proposed = self._answers.cuts(letters, may_change)
        is_sure = np.zeros(len(letters), bool)
        if self._by_grammar:
            self._apply_grammar(words, letters, may_change.nonzero()[0], is_proposed, is_sure)

        parts = np.zeros(len(words), PART)
        parts["word_hash"] = letters.line_hashes * may_change
        parts["hash"] = letters.line_hashes * letters.pure
        parts["word_letters"] = letters.lengths
        parts["hides_space"] = _hides_space(letters, letters.ends)
        opens_member = letters.inner & (letters.before == NON_JOINER)
        boundaries = (is_proposed | is_sure | opens_member).nonzero()[0]
        part_counts = np.bincount(letters.line_of(boundaries), minlength=len(words)) + 1
        if not len(boundaries):
            return parts, part_counts

        parts = parts.repeat(part_counts)
        starts, ends = _cut_at(letters, part_counts > 1, boundaries)
        member_starts, member_ends = _cut_at(letters, part_counts > 1, opens_member.nonzero()[0])
        members = member_starts.searchsorted(starts, "right") - 1
        rows = (part_counts > 1).repeat(part_counts).nonzero()[0]
        parts["hash"][rows] = letters.hash(starts, ends) * letters.pure.take(letters.line_of(starts))
        parts["hides_space"][rows] = _hides_space(letters, ends)
        parts["proposed"][rows] = (is_proposed | is_sure).take(starts)
        parts["sure"][rows] = is_sure.take(starts)
        parts["offset"][rows] = letters.offsets.take(starts)
        parts["letters"][rows] = ends - starts
        parts["member_hash"][rows] = letters.hash(member_starts, member_ends).take(members)
        parts["stem_hash"][rows] = _stems(letters, member_starts, member_ends).take(members)
        return parts, part_counts

    def _apply_grammar(self, words: list[str], letters: Letters, free: Index, is_proposed: Mask, is_sure: Mask) -> None:
        """Marks the slots before which the grammar cuts the `free` words, and withdraws the cuts that it forbids."""
        may_be_verb = np.zeros(len(words), bool)
        verbs = may_be_verbs(letters, self._word_counts, letters.starts.take(free), letters.ends.take(free))
        may_be_verb[free.take(verbs)] = True
        is_cut = np.logical_or.reduceat(is_proposed, letters.starts)
        chains = free[[may_be_chain(words[line]) for line in free.tolist()]]
        may_be_verb[chains] = True
        asked = (may_be_verb | is_cut).nonzero()[0]
        if not len(asked):
            return
        analysis = Analysis([words[line] for line in asked.tolist()], self._word_counts)
        lengths = analysis.verb_lengths(may_be_verb.take(asked).nonzero()[0])
        is_sure[(letters.starts.take(asked) + lengths)[lengths > 0]] = True
        if len(chains):
            chains = np.setdiff1d(chains, asked[lengths > 0])
            is_sure[chain_boundaries(letters, self._word_counts, letters.starts[chains], letters.ends[chains])] = True
        if is_cut.any():
            is_proposed[letters.slots_of(asked[analysis.stays_whole])] = False
        is_sure[self._inner_verbs(letters, is_proposed | is_sure)] = True

    def _inner_verbs(self, letters: Letters, is_boundary: Mask) -> Index:
        """The boundaries of solid verbs that are only a part of what was typed."""
        boundaries = is_boundary.nonzero()[0]
        if not len(boundaries):
            return boundaries
        starts, ends = _cut_at(letters, np.logical_or.reduceat(is_boundary, letters.starts), boundaries)
        asked = may_be_verbs(letters, self._word_counts, starts, ends)
        if not len(asked):
            return asked
        starts = starts.take(asked)
        analysis = Analysis(letters.spelt(starts, ends.take(asked)), self._word_counts)
        lengths = analysis.verb_lengths(np.arange(len(asked)))
        return (starts + lengths)[lengths > 0]


def _cut_at(letters: Letters, is_chosen: Mask, slots: Index) -> tuple[Index, Index]:
    """The starts and ends of the parts into which these inner slots cut the chosen lines."""
    starts = np.concatenate((letters.starts[is_chosen], slots))
    ends = np.concatenate((letters.ends[is_chosen], slots))
    return np.sort(starts), np.sort(ends)


def _hides_space(letters: Letters, ends: Index) -> Mask:
    return HIDES_SPACE.take(letters.codes.take(ends - 1), mode="clip")


def _stems(letters: Letters, starts: Index, ends: Index) -> Codes:
    stem_ends = ends[:, None] - _SUFFIX_LENGTHS  # (ranges, suffixes)
    fits = (letters.hash(stem_ends, ends[:, None]) == _SUFFIX_HASHES) & (stem_ends - starts[:, None] >= SHORTEST_STEM)
    rows, suffixes = fits.nonzero()
    stems = np.zeros(len(ends), np.uint64)
    stems[rows] = letters.hash(starts.take(rows), stem_ends[rows, suffixes])
    return stems
