"""Finds the lemmas and features among the items of a user's lexicon."""

import re

from urdutools.grammar.features import UPOS, with_features
from urdutools.models.decoding.constraints import Lexicon
from urdutools.models.morph.candidates import Correction
from urdutools.script.keys import fold

_FEATURES = re.compile(r"[A-Z][A-Za-z\[\]]*=[A-Z0-9][\w,]*(?:\|[A-Z][A-Za-z\[\]]*=[A-Z0-9][\w,]*)*")
_LEMMA = re.compile(r"(?i:lemma=)(.+)|([^\x00-\x7f].*)")


def read_corrections(lexicon: Lexicon) -> tuple[dict[tuple[str, str], Correction], list[str]]:
    """The corrections, and the items that they were made of.

    A lemma or features belong to the UPOS that was last named before them, or else to any.
    """
    corrections: dict[tuple[str, str], Correction] = {}
    used = []
    for key, items in zip(fold(list(lexicon)), lexicon.values(), strict=True):
        upos = ""
        for item in items:
            correction = corrections.get((key, upos), Correction())
            if item in UPOS:
                upos = item
            elif lemma := _LEMMA.fullmatch(item):
                corrections[key, upos] = correction._replace(lemma=lemma[1] or lemma[2])
            elif _FEATURES.fullmatch(item):
                corrections[key, upos] = correction._replace(features=with_features(correction.features, item))
            else:
                continue
            used.append(item)
    return corrections, used
