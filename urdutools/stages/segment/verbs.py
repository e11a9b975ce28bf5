"""What the grammar settles about word boundaries, whatever a model thinks."""

from functools import cached_property

import numpy as np

from urdutools.arrays.pieces import ranges
from urdutools.arrays.types import Array, Index, Mask
from urdutools.arrays.unicode import character_table
from urdutools.grammar.analyser import VERBS, analyser
from urdutools.script.letters import BARI_YEH, NON_JOINERS, YEH, YEH_HAMZA
from urdutools.stages.segment.counts import STEPS_PER_BIT, WordCounts
from urdutools.stages.segment.letters import Letters

# Writers often prefer the solid spelling. But a string that is far commoner than its two parts side by side is
# another word that only looks like them, as jadu (magic) looks like ja do.
_MOST_LEVELS_COMMONER = 4 * STEPS_PER_BIT
_MOST_LEVELS_COMMONER_IF_LISTED = 1 * STEPS_PER_BIT
# Parts that were never counted side by side still make a verb, if the string is rare and too long to be chance.
_RARE_LEVEL = 1 + STEPS_PER_BIT
_SHORTEST_RARE_STEM = 3
COPULAS = ("ہے", "ہیں", "ہوں", "تھا", "تھی", "تھے")
_SHORTEST_CHAIN = 7  # Letters, of a verb, an auxiliary and a copula.
_CONJUNCTIVE = "کر"
_IZAFAT_HEH = "\N{ARABIC LETTER HEH GOAL WITH HAMZA ABOVE}"  # Its key is a plain heh, but it ends no verb.
_IS_NON_JOINER = character_table(NON_JOINERS)
# At the end of a word, phone keyboards draw each of these as two letters. The counts have the two.
_SHORT_ENDINGS = {
    "\N{ARABIC LETTER YEH BARREE WITH HAMZA ABOVE}": YEH_HAMZA + BARI_YEH,
    YEH_HAMZA: YEH_HAMZA + YEH,
}
_IS_SHORT_ENDING = character_table("".join(_SHORT_ENDINGS))


def has_short_ending(letters: Letters, ends: Index) -> Mask:
    """The counts cannot rule out a verb that is spelt so, until `Analysis` has spelt it in full."""
    return _IS_SHORT_ENDING.take(letters.codes.take(ends - 1), mode="clip")


def _spelt_in_full(word: str) -> str:
    last = word[-1:]
    return word[:-1] + _SHORT_ENDINGS[last] if last in _SHORT_ENDINGS else word


def counts_allow(
    letters: Letters, word_counts: WordCounts, starts: Index, slots: Index, ends: Index, is_listed: Mask | None = None
) -> Mask:
    """Whether each range of letters may be a verb whose auxiliary starts at the slot.

    The bar is higher if it `is_listed` in the grammar as one word.
    """
    apart = word_counts.pair_level(letters.hash(starts, slots), letters.hash(slots, ends))
    joined = word_counts.level(letters.hash(starts, ends))
    is_hidden = _IS_NON_JOINER.take(letters.codes.take(slots - 1), mode="clip")
    is_rare_verb = is_hidden & (joined <= _RARE_LEVEL) & (slots - starts >= _SHORTEST_RARE_STEM)
    allowed = np.where(apart > 0, joined <= apart + _MOST_LEVELS_COMMONER, is_rare_verb)
    if is_listed is not None:
        allowed &= ~is_listed | ((apart > 0) & (joined <= apart + _MOST_LEVELS_COMMONER_IF_LISTED))
    return allowed


def may_be_verbs(letters: Letters, word_counts: WordCounts, starts: Index, ends: Index) -> Index:
    """The ranges of letters in which the counts allow an auxiliary anywhere. The grammar need see no others."""
    gap_counts = ends - starts - 1
    owners = np.arange(len(starts)).repeat(gap_counts)
    slots = ranges(starts + 1, gap_counts)
    allowed = counts_allow(letters, word_counts, starts.take(owners), slots, ends.take(owners))
    may_be_verb = has_short_ending(letters, ends)
    may_be_verb[owners[allowed]] = True
    return may_be_verb.nonzero()[0]


class Analysis:
    """What the grammar says of some words of Urdu letters. Each part is worked out when it is first needed."""

    def __init__(self, words: list[str], word_counts: WordCounts) -> None:
        self._words = list(map(_spelt_in_full, words))
        self._word_counts = word_counts
        self._grammar = analyser()
        self._keys = self._grammar.keys(words)

    @cached_property
    def _letters(self) -> Letters:
        return Letters.of(self._words)

    @cached_property
    def _simple(self) -> Array:
        return self._grammar.simple(self._keys)

    @cached_property
    def stays_whole(self) -> Mask:
        """Whether each is a closed-class word or a fused future."""
        stays_whole = np.zeros(len(self._words), bool)
        if not len(self._simple):
            return stays_whole
        is_future = np.array(["Tense=Fut" in bundle for bundle in self._grammar.bundles.values])
        stays_whole[self._simple["word"][is_future.take(self._simple["features"])]] = True
        closed = self._grammar.closed(self._keys)
        stays_whole[closed["word"][closed["upos"] & VERBS == 0]] = True
        # A bari yeh ends a word, so what follows it was not fused to it but only typed with no space.
        letters = self._letters
        inner_bari_yeh = (letters.codes[:-1] == ord(BARI_YEH)) & letters.inner[1:]
        stays_whole[letters.line_of(inner_bari_yeh.nonzero()[0])] = False
        return stays_whole

    def are_verbs(self) -> Mask:
        """Whether each can be a verb, alone or typed solid with its auxiliary."""
        are_verbs = self.verb_lengths(np.arange(len(self._words))) > 0
        are_verbs[self._simple["word"][self._simple["upos"] & VERBS > 0]] = True
        return are_verbs

    def verb_lengths(self, among: Index) -> Index:
        """For each word, the letters before its auxiliary if it is a verb typed solid with one, else 0."""
        lengths = np.zeros(len(self._words), np.intp)
        if not len(among):
            return lengths
        solid = self._grammar.solid_verbs(self._keys, among)
        found = solid.readings["word"]
        if not len(found):
            return lengths
        letters = self._letters
        starts = letters.starts.take(found)
        ends = starts + letters.lengths.take(found)
        slots = np.maximum(ends - solid.auxiliary_sizes, starts)
        is_verb = counts_allow(letters, self._word_counts, starts, slots, ends, self._is_listed().take(found))
        is_verb &= (slots > starts) & ~self.stays_whole.take(found)
        is_verb &= letters.codes.take(ends - 1) != ord(_IZAFAT_HEH)
        # An auxiliary's size counts the letters of the key, which has fewer if one was stretched.
        lost_letters = (self._keys.lengths != letters.lengths).take(found)
        if lost_letters.any():
            ends_as_key = letters.hash(slots, ends) == self._keys.endings(found, solid.auxiliary_sizes)
            is_verb &= ends_as_key | ~lost_letters
        # Of two ways to cut a word, the commoner pair wins.
        apart = self._word_counts.pair_level(letters.hash(starts, slots), letters.hash(slots, ends))
        order = apart.argsort(kind="stable")
        order = order[is_verb.take(order)]
        lengths[found.take(order)] = (slots - starts).take(order)
        return lengths

    def _is_listed(self) -> Mask:
        """The paradigms list a stem with its conjunctive kar, which is the very reading in question."""
        owners = self._simple["word"]
        is_conjunctive = np.array([word.endswith(_CONJUNCTIVE) for word in self._words], bool).take(owners)
        is_listed = np.zeros(len(self._words), bool)
        is_listed[owners[~is_conjunctive | (self._simple["upos"] & VERBS == 0)]] = True
        return is_listed


def may_be_chain(word: str) -> bool:
    """Whether it could be a verb that is typed solid with an auxiliary and then a copula."""
    return len(word) >= _SHORTEST_CHAIN and word.endswith(COPULAS)


def chain_boundaries(letters: Letters, word_counts: WordCounts, starts: Index, ends: Index) -> Index:
    """In those ranges of letters that are such chains, the slots before the last auxiliary and the copula."""
    gap_counts = ends - starts - 1
    slots = ranges(starts + 1, gap_counts)
    is_hidden = _IS_NON_JOINER.take(letters.codes.take(slots - 1), mode="clip")
    slots = slots[is_hidden]
    if not len(slots):
        return slots
    heads = Analysis(letters.spelt(starts.repeat(gap_counts)[is_hidden], slots), word_counts)
    tails = Analysis(letters.spelt(slots, ends.repeat(gap_counts)[is_hidden]), word_counts)
    lengths = tails.verb_lengths(heads.are_verbs().nonzero()[0])
    is_chain = lengths > 0
    return np.concatenate((slots[is_chain], (slots + lengths)[is_chain]))
