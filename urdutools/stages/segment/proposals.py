"""Finds the few gaps that repair might change, deciding once per distinct word or pair of words."""

from collections.abc import Callable, Collection
from typing import NamedTuple

import numpy as np

from urdutools.arrays.hashing import hash_strings, shifts
from urdutools.arrays.pieces import ranges, weave
from urdutools.arrays.types import Array, Codes, Index, Mask
from urdutools.arrays.vocabulary import TypeCache
from urdutools.script.letters import WAW
from urdutools.script.wordlists import BOUND_PREFIXES, BOUND_SUFFIXES, LETTER_NAMES
from urdutools.stages.segment.counts import STEPS_PER_BIT, WordCounts
from urdutools.stages.segment.gaps import INSIDE, WORD, Labeller
from urdutools.stages.segment.letters import HIDES_SPACE, NON_JOINER, SPACE, Letters
from urdutools.stages.segment.verbs import verb_boundaries
from urdutools.tokens import Tokens

_LONGEST_TOKEN = 400  # Characters. A longer token is left as it is.
_BATCH_STRINGS = 4096  # Bounds the memory of one lattice.
# The next three are count levels; see `counts.level`.
_LEAST_AFFIXED_LEVEL = 3 * STEPS_PER_BIT  # An affix is joined by rule only into a word seen some 8 times or more.
_MOST_LEVELS_RARER = 2 * STEPS_PER_BIT  # A joined string may be 4 times rarer than the pair, and no more.
_LEAST_COORDINATED_LEVEL = 3 * STEPS_PER_BIT  # Beside a word this common, a lone waw is "and".
_SHORTEST_STEM = 3  # Letters beside an affix. Anything shorter is likely a function word.
_FUTURE_SIGNS = ("گا", "گی", "گے")
_DERIVING_SUFFIXES = ("ی", "ان", "ات", "ین", "یں", "وں", "انہ")
_NO, _PERHAPS, _SURELY = range(3)  # Whether a pair is one word: a judge decides the second, and a rule the third.

# A word is cached as one record for each part that it may split into, so most words have one.
# The members of a compound, between which a non-joiner was typed, are parts too, as the counts have them apart.
_PART = np.dtype(
    [
        ("word_hash", np.uint64),  # Of the whole word; 0 if the word must not change.
        ("word_shift", np.uint64),  # hash(word + next) = word_hash + word_shift * hash(next)
        ("hash", np.uint64),  # Of the part; 0 if it is no Urdu word.
        ("member_hash", np.uint64),  # Of the member that the part lies in, which is usually the whole word.
        ("stem_hash", np.uint64),  # Of that member without a suffix that makes new words, or 0.
        ("offset", np.int16),  # Where the part starts in the bytes of the word.
        ("letters", np.int16),
        ("word_letters", np.int16),
        ("hides_space", bool),  # Its last letter does not join the next, so a space after it hardly shows.
        ("proposed", bool),  # A space might go before it.
        ("sure", bool),  # The grammar asks for the boundary before it.
    ]
)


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
        return self.left + shifts(self.left_letters) * self.right


def may_mend(word_counts: WordCounts, left: Codes, right: Codes, joined: Codes) -> Index:
    """The pairs that are a known string when joined, and not far more often written apart."""
    joined_levels = word_counts.level(joined)
    known = joined_levels.nonzero()[0]
    apart_levels = word_counts.pair_level(left.take(known), right.take(known))
    return known[joined_levels.take(known) + _MOST_LEVELS_RARER >= apart_levels]


def _is_affixed(left: str, right: str) -> bool:
    return right in BOUND_SUFFIXES or (left in BOUND_PREFIXES and len(right) >= _SHORTEST_STEM)


def _stems(letters: Letters, starts: Index, ends: Index) -> Codes:
    stems = np.zeros(len(ends), np.uint64)
    for suffix, code in zip(_DERIVING_SUFFIXES, hash_strings(_DERIVING_SUFFIXES), strict=True):
        fits = (letters.hash(ends - len(suffix), ends) == code) & (ends - starts >= len(suffix) + _SHORTEST_STEM)
        stems[fits] = letters.hash(starts[fits], ends[fits] - len(suffix))
    return stems


def _cut_at(letters: Letters, slots: Index) -> tuple[Index, Index]:
    """The starts and ends of the parts into which these inner slots cut the lines."""
    starts = np.sort(np.concatenate((letters.starts, slots)))
    ends = np.sort(np.concatenate((letters.starts + letters.lengths, slots)))
    return starts, ends


def _in_batches(strings: list[str], compute: Callable[[list[str]], tuple[Array, Index]]) -> tuple[Array, Index]:
    results = [compute(strings[start : start + _BATCH_STRINGS]) for start in range(0, len(strings), _BATCH_STRINGS)]
    rows = np.concatenate([rows for rows, _ in results])
    row_counts = np.concatenate([row_counts for _, row_counts in results])
    return rows, row_counts


class _Words(NamedTuple):
    """A block's tokens as runs of `_PART` records."""

    tokens: Tokens
    parts: Array
    firsts: Index
    counts: Index

    def before(self, tokens: Index) -> Codes:
        """The hash of the word before each token in its sentence."""
        last_parts = self.firsts.take(tokens - 1) + self.counts.take(tokens - 1) - 1
        return self.parts["hash"][last_parts] * ~self.tokens.last.take(tokens - 1)

    def after(self, tokens: Index) -> Codes:
        return self.parts["hash"][self.firsts.take(tokens + 1, mode="clip")] * ~self.tokens.last.take(tokens)


class Proposer:
    """Words in `protected` are neither split nor joined to a neighbour, and pairs in `apart` are not joined.

    Without `by_grammar` nothing of the grammar is read, whose lexicon is not for commercial use.
    """

    def __init__(
        self,
        label: Labeller,
        word_counts: WordCounts,
        protected: Collection[str],
        apart: Collection[str],
        by_grammar: bool,
    ) -> None:
        self._by_grammar = by_grammar
        self._label = label
        self._word_counts = word_counts
        self._protected_hashes = Letters.of(list(protected)).line_hashes
        self._apart_hashes = Letters.of(list(apart)).line_hashes
        self._word_cache = TypeCache(lambda words: _in_batches(words, self._split_words))
        self._pair_cache = TypeCache(lambda pairs: _in_batches(pairs, self._join_pairs))

    def __call__(self, tokens: Tokens, free: Mask, spaced: Mask) -> tuple[Gaps, Gaps]:
        """The gaps that might get a space, in `free` tokens; and the spaces, after `spaced` ones, that might go."""
        words = _Words(tokens, *self._word_cache(tokens.forms))
        return self._splits(words, free), self._joins(words, spaced)

    def _splits(self, words: _Words, free: Mask) -> Gaps:
        glued = ((words.counts > 1) & free).nonzero()[0]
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

    def _joins(self, words: _Words, spaced: Mask) -> Gaps:
        records = words.parts.take(words.firsts)
        hashes = np.ascontiguousarray(records["word_hash"])
        joined = hashes[:-1] + records["word_shift"][:-1] * hashes[1:]
        joined *= hashes[1:] > 0

        # The counts rule out nearly every pair, so the model sees few.
        tokens = may_mend(self._word_counts, hashes[:-1], hashes[1:], joined)
        tokens = tokens[spaced.take(tokens)]
        forms = words.tokens.forms
        verdicts = self._pair_cache.values(weave(forms.take(tokens), b" ", forms.take(tokens + 1)))
        tokens = tokens[verdicts > _NO]
        return Gaps(
            tokens=tokens,
            offsets=forms.lengths.take(tokens),
            sure=verdicts[verdicts > _NO] == _SURELY,
            previous=words.before(tokens),
            left=hashes.take(tokens),
            right=hashes.take(tokens + 1),
            following=words.after(tokens + 1),
            typed=joined.take(tokens),
            stem=np.zeros(len(tokens), np.uint64),
            left_letters=records["word_letters"][tokens],
            right_letters=records["word_letters"][tokens + 1],
            hidden=words.parts["hides_space"][words.firsts.take(tokens) + words.counts.take(tokens) - 1],
        )

    def _split_words(self, words: list[str]) -> tuple[Array, Index]:
        """The `_PART` records of all the words end to end, and the number that each word has."""
        words = [word if len(word) <= _LONGEST_TOKEN and " " not in word else "" for word in words]
        letters = Letters.of(words)
        hashes = letters.line_hashes
        may_change = letters.pure & ~np.isin(hashes, self._protected_hashes)
        proposed, verbs = self._boundaries(words, letters, may_change)
        non_joiners = (letters.inner & (letters.before == NON_JOINER)).nonzero()[0]
        boundaries = np.union1d(proposed, non_joiners)

        owners = letters.line_of(boundaries)
        part_counts = np.bincount(owners, minlength=len(words)) + 1
        starts, ends = _cut_at(letters, boundaries)
        member_starts, member_ends = _cut_at(letters, non_joiners)
        members = member_starts.searchsorted(starts, "right") - 1

        parts = np.zeros(len(starts), _PART)
        parts["word_hash"] = (hashes * may_change).repeat(part_counts)
        parts["word_shift"] = (shifts(letters.lengths) * may_change).repeat(part_counts)
        parts["word_letters"] = letters.lengths.repeat(part_counts)
        parts["hash"] = letters.hash(starts, ends) * letters.pure.repeat(part_counts)
        parts["member_hash"] = letters.hash(member_starts, member_ends).take(members)
        parts["stem_hash"] = _stems(letters, member_starts, member_ends).take(members)
        parts["letters"] = ends - starts
        parts["hides_space"] = HIDES_SPACE.take(letters.codes.take(ends - 1), mode="clip")
        parts["offset"] = letters.offsets.take(starts)
        parts["proposed"][starts.searchsorted(proposed)] = True
        parts["sure"][starts.searchsorted(verbs)] = True
        return parts, part_counts

    def _boundaries(self, words: list[str], letters: Letters, may_change: Mask) -> tuple[Index, Index]:
        """The slots before which the model or the grammar would cut, and those of them where the grammar would."""
        verbs, stays_whole = self._verb_boundaries(words, letters)
        verbs = verbs[(verbs > 0) & may_change]
        proposed = (self._label(letters) == WORD).nonzero()[0]
        proposed = proposed[(may_change & ~stays_whole).take(letters.line_of(proposed))]
        verbs = np.union1d(verbs, self._inner_verbs(letters, np.union1d(proposed, verbs)))
        return np.union1d(proposed, verbs), verbs

    def _verb_boundaries(self, words: list[str], letters: Letters) -> tuple[Index, Mask]:
        if self._by_grammar:
            return verb_boundaries(words, letters, self._word_counts)
        return np.zeros(len(words), np.intp), np.zeros(len(words), bool)

    def _inner_verbs(self, letters: Letters, boundaries: Index) -> Index:
        """The boundaries of solid verbs that are only a part of what was typed."""
        owners = np.unique(letters.line_of(boundaries))
        starts = np.union1d(letters.starts.take(owners), boundaries)
        ends = np.union1d((letters.starts + letters.lengths).take(owners), boundaries)
        codes = letters.codes.astype("<u4").tobytes().decode("utf-32-le")
        parts = [codes[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
        part_letters = Letters.of(parts)
        slots, _ = self._verb_boundaries(parts, part_letters)
        return (slots - part_letters.starts + starts)[slots > 0]

    def _join_pairs(self, pairs: list[str]) -> tuple[Array, Index]:
        """Whether each pair of words, written with a space, might be one word."""
        letters = Letters.of(pairs)
        hashes = letters.line_hashes
        labels = self._label(letters)

        # The model must close the space, and find no boundary elsewhere in the pair.
        spaces = (letters.before == SPACE).nonzero()[0]
        verdicts = np.full(len(pairs), _NO)
        verdicts[letters.line_of(spaces)] = np.where(labels.take(spaces) == INSIDE, _PERHAPS, _NO)
        verdicts[letters.line_of((labels != INSIDE).nonzero()[0])] = _NO

        halves = [pair.partition(" ")[::2] for pair in pairs]
        is_affixed = np.array([_is_affixed(left, right) for left, right in halves])
        verdicts[is_affixed & (self._word_counts.level(hashes) > _LEAST_AFFIXED_LEVEL)] = _SURELY
        verdicts[self._are_two_words(halves) | np.isin(hashes, self._apart_hashes)] = _NO
        return verdicts, np.ones(len(pairs), np.intp)

    def _are_two_words(self, halves: list[tuple[str, str]]) -> Mask:
        """Spelt-out initials, a word with its "and", and a verb with its auxiliary are right as they are typed."""
        initials = [left in LETTER_NAMES and right in LETTER_NAMES for left, right in halves]
        beside_waw = [left if right == WAW else right if left == WAW else "" for left, right in halves]
        coordinated = self._word_counts.level(Letters.of(beside_waw).line_hashes) > _LEAST_COORDINATED_LEVEL
        coordinated &= np.array([len(word) > 1 for word in beside_waw])
        words = ["".join(pair) for pair in halves]
        letters = Letters.of(words)
        verbs, stays_whole = self._verb_boundaries(words, letters)
        left_letters = Letters.of([left for left, _ in halves]).lengths
        futures = stays_whole & np.array([right in _FUTURE_SIGNS for _, right in halves])
        return np.array(initials) | coordinated | futures | (verbs == letters.starts + left_letters)
