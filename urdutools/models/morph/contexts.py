"""Finds, for each token, the words of its sentence that bear on its features.

Each word is known by a code: one of its own if it is common, as `ہے/AUX`, else that of its UPOS and usual
features, as `NOUN:Case=Nom|...`, or of its UPOS alone.
"""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from urdutools.arrays.types import Index, Mask
from urdutools.grammar.features import UPOS
from urdutools.models.morph.candidates import Bundle

EDGE = "EDGE"  # Code 0: what lies beyond the sentence.
PLACES = (
    "own",
    "previous",
    "next",
    "second",  # The one after the next.
    "governor",  # The first after its noun phrase, which is a postposition if the phrase is oblique.
    "noun",  # The next that is no modifier.
    "verb",  # The next verb or auxiliary.
    "subject",  # The last personal pronoun of its clause that has no postposition, or else the نے of an ergative.
    "opener",  # The word that opens its clause.
)
PADDING = 2

_MODIFIERS = ("ADJ", "NUM", "DET", "ADV")
_NOMINALS = ("NOUN", "PROPN", "ADJ", "NUM", "DET", "X")
_INSIDE_PHRASE = ("و/CCONJ", "ہی/PART", "بھی/PART", "صاحب/PART")
_CLAUSE_BREAKS = (EDGE, "PUNCT", "SCONJ")
_SUBJECTS = "میں/PRON ہم/PRON تو/PRON تم/PRON آپ/PRON وہ/PRON یہ/PRON نے/ADP".split()
_OPENERS = "جو/PRON جو/DET جب/PRON جہاں/PRON شاید/ADV کاش/PART خواہ/CCONJ کیا/PRON کیوں/PRON کیسے/PRON".split()
NEEDED_CODES = (*_INSIDE_PHRASE, *_SUBJECTS, *_OPENERS)


def word_code(key: str, bundle: Bundle) -> str:
    return f"{key}/{bundle.upos}"


def class_code(bundle: Bundle) -> str:
    return f"{bundle.upos}:{bundle.features}"


class Contexts:
    def __init__(self, codes: Sequence[str]) -> None:
        """`codes` starts with EDGE, and has every UPOS."""
        self.size = len(codes)
        self._numbers = {code: number for number, code in enumerate(codes)}
        self._coded_keys = {code.rpartition("/")[0] for code in codes}
        self._class_number = cache(lambda bundle: self._numbers.get(class_code(bundle)) or self._numbers[bundle.upos])
        upos = np.array([_upos_of(code) for code in codes])
        self._of_upos = {name: upos == name for name in (EDGE, *UPOS)}
        self._postpositions = self.matching(["ADP"])
        self._subjects = self.matching(_SUBJECTS)
        self._clause_breaks = self.matching(_CLAUSE_BREAKS)
        self._openers = self.matching([*_CLAUSE_BREAKS, *_OPENERS])
        self._governors = ~self.matching([*_NOMINALS, *_INSIDE_PHRASE])
        self._nouns = ~self.matching(_MODIFIERS)
        self._verbs = self.matching([EDGE, "VERB", "AUX"])

    def code_of(self, key: str, bundle: Bundle) -> int:
        if key in self._coded_keys and (own := self._numbers.get(word_code(key, bundle))):
            return own
        return self._class_number(bundle)

    def matching(self, names: Sequence[str]) -> Mask:
        """The codes of these words, and of all words of these parts of speech. `*` is every code."""
        found = np.full(self.size, "*" in names)
        for name in self._of_upos.keys() & names:
            found |= self._of_upos[name]
        found[[self._numbers[name] for name in names if name in self._numbers]] = True
        return found

    def __call__(self, codes: Index, slots: Index) -> Index:
        """From the codes of the padded sentences to (PLACES, slots): each context's column among all places' codes."""
        contexts = np.empty((len(PLACES), len(slots)), np.intp)
        codes = codes.astype(np.intp)  # Once, as otherwise each look-up converts them.
        for place, found in enumerate(self._by_place(codes, slots)):
            np.add(found, place * self.size, out=contexts[place])
        return contexts

    def _by_place(self, codes: Index, slots: Index) -> Iterator[Index]:
        """The codes at each of PLACES in turn."""
        previous = slots - 1
        yield codes.take(slots)
        yield codes.take(previous)
        yield codes[1:].take(slots)
        yield codes[2:].take(slots)
        yield _first_after(slots, codes, self._governors.take(codes))
        yield _first_after(slots, codes, self._nouns.take(codes))
        yield _first_after(slots, codes, self._verbs.take(codes))
        is_subject = self._subjects.take(codes[:-1]) & ~self._postpositions.take(codes[1:])
        yield _last_up_to(previous, codes, is_subject | self._clause_breaks.take(codes[:-1]))
        yield _last_up_to(previous, codes, self._openers.take(codes))


def _first_after(slots: Index, codes: Index, wanted: Mask) -> Index:
    """The code of the first wanted slot after each of `slots`."""
    return codes.compress(wanted).take(wanted.cumsum(dtype=np.int32).take(slots))


def _last_up_to(slots: Index, codes: Index, wanted: Mask) -> Index:
    return codes.compress(wanted).take(wanted.cumsum(dtype=np.int32).take(slots) - 1)


def _upos_of(code: str) -> str:
    upos = code.rpartition("/")[2]
    return upos if upos in UPOS else code.partition(":")[0]
