"""What the grammar settles about word boundaries, whatever a model thinks."""

import numpy as np

from urdutools.arrays.types import Index, Mask
from urdutools.grammar.analyser import VERBS, analyser
from urdutools.script.letters import BARI_YEH, NON_JOINERS
from urdutools.stages.segment.counts import STEPS_PER_BIT, WordCounts
from urdutools.stages.segment.letters import Letters

# Writers often prefer the solid spelling. But a string that is far commoner than its two parts side by side is
# another word that only looks like them, as jadu (magic) looks like ja do.
_MOST_LEVELS_COMMONER = 4 * STEPS_PER_BIT
_MOST_LEVELS_COMMONER_IF_LISTED = 1 * STEPS_PER_BIT
# Parts that were never counted side by side still make a verb, if the string is rare and too long to be chance.
_RARE_LEVEL = 1 + STEPS_PER_BIT
_SHORTEST_RARE_STEM = 3
_CONJUNCTIVE = "کر"


def verb_boundaries(words: list[str], letters: Letters, word_counts: WordCounts) -> tuple[Index, Mask]:
    """For each word, the slot at which its auxiliary starts if it is a verb typed solid with one, else 0.

    Also whether it must stay whole, as a closed-class word or a fused future. `letters` lays the words out.
    """
    grammar = analyser()
    keys = grammar.keys(words)
    simple = grammar.simple(keys)
    is_future = np.array(["Tense=Fut" in bundle for bundle in grammar.bundles.values]).take(simple["features"])
    closed = grammar.closed(keys)
    stays_whole = np.zeros(len(words), bool)
    stays_whole[simple["word"][is_future]] = True
    stays_whole[closed["word"][closed["upos"] & VERBS == 0]] = True
    # A bari yeh ends a word, so what follows it was not fused to it but only typed with no space.
    inner_bari_yeh = (letters.codes[:-1] == ord(BARI_YEH)) & letters.inner[1:]
    stays_whole[letters.line_of(inner_bari_yeh.nonzero()[0])] = False

    solid = grammar.solid_verbs(keys, (letters.pure & ~stays_whole).nonzero()[0])
    found = solid.readings["word"]
    starts = letters.starts.take(found)
    ends = starts + letters.lengths.take(found)
    slots = np.maximum(ends - solid.auxiliary_sizes, starts)
    apart = word_counts.pair_level(letters.hash(starts, slots), letters.hash(slots, ends))
    joined = word_counts.level(letters.hash(starts, ends))
    # The paradigms list a stem with its conjunctive kar, which is the very reading in question.
    is_conjunctive = np.array([word.endswith(_CONJUNCTIVE) for word in words], bool).take(simple["word"])
    is_listed = np.isin(found, simple["word"][~is_conjunctive | (simple["upos"] & VERBS == 0)])
    allowance = np.where(is_listed, _MOST_LEVELS_COMMONER_IF_LISTED, _MOST_LEVELS_COMMONER)
    is_hidden = np.isin(letters.codes.take(slots - 1), list(map(ord, NON_JOINERS)))
    is_rare_verb = is_hidden & ~is_listed & (joined <= _RARE_LEVEL) & (slots - starts >= _SHORTEST_RARE_STEM)
    is_verb = np.where(apart > 0, joined <= apart + allowance, is_rare_verb)
    # Of two ways to cut a word, the commoner pair wins.
    order = apart.argsort(kind="stable")
    order = order[(is_verb & (slots > starts)).take(order)]
    boundaries = np.zeros(len(words), np.intp)
    boundaries[found.take(order)] = slots.take(order)
    return boundaries, stays_whole
