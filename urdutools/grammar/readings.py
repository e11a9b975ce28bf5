"""The readings of many words, as one array of records."""

import re
from collections.abc import Sequence
from itertools import compress, count
from operator import ne
from typing import Generic, TypeVar

import numpy as np

from urdutools.arrays.types import Array
from urdutools.script.keys import plain_spellings
from urdutools.script.letters import DIACRITICS, URDU_LETTERS

READING = np.dtype(
    [
        ("word", np.int32),  # Its place in the batch of words.
        ("upos", np.int32),  # A bit for each part of speech that it can be.
        ("features", np.int16),  # Into the analyser's bundles.
        ("edit", np.int16),  # Into the analyser's edits, which turn a word into its lemma.
        ("prior", np.float32),  # The logarithm of how common its lemma is.
    ]
)
WHOLE = 255  # An edit that cuts this many letters replaces the word.
_RECORD = np.dtype(f"V{READING.itemsize}")
_PRIOR_SPAN = np.float64(256)  # More than any two priors differ by, so that one number orders by word and by prior.

Value = TypeVar("Value")

_URDU_WORD = re.compile(f"[{URDU_LETTERS}]+")
# A key has lost these, but a dictionary writes them.
_MARKS_OF_SPELLING = "\N{ARABIC FATHATAN}\N{ARABIC LETTER SUPERSCRIPT ALEF}"
_MORE_THAN_A_KEY = re.compile(
    f"[{_MARKS_OF_SPELLING} _\N{ZERO WIDTH NON-JOINER}\N{ARABIC LETTER TEH MARBUTA GOAL}\N{ARABIC LETTER TEH MARBUTA}]"
)
_VOWEL_MARKS = dict.fromkeys(ord(mark) for mark in DIACRITICS if mark not in _MARKS_OF_SPELLING)


class Numbering(Generic[Value]):
    """Gives each distinct value the next number."""

    def __init__(self) -> None:
        self.values: list[Value] = []
        self._numbers: dict[Value, int] = {}

    def __call__(self, value: Value) -> int:
        if value not in self._numbers:
            self._numbers[value] = len(self.values)
            self.values.append(value)
        return self._numbers[value]


def joined(*parts: Array) -> Array:
    """As plain bytes, since numpy copies records field by field."""
    return np.concatenate([part.view(_RECORD) for part in parts]).view(READING)


def in_order(*parts: Array) -> Array:
    """Readings by word, and for each word with the commoner lemmas first."""
    readings = joined(*parts)
    ranks = readings["word"] * _PRIOR_SPAN - readings["prior"]
    return readings.take(ranks.argsort(kind="stable"))


def dictionary_spellings(forms: Sequence[str], keys: Sequence[str]) -> list[str]:
    """Each form in ordinary spelling, which for most words is their key. Anything but an Urdu word stays as it is."""
    spellings = list(keys)
    odd = {}
    for index in compress(count(), map(ne, forms, keys)):
        form = forms[index]
        if not _URDU_WORD.fullmatch(keys[index]):
            spellings[index] = form
        elif _MORE_THAN_A_KEY.search(form) and (unvowelled := form.translate(_VOWEL_MARKS)) != keys[index]:
            odd[index] = unvowelled
    for index, plain in zip(odd, plain_spellings(list(odd.values()), "urdu", False), strict=True):
        spellings[index] = plain
    return spellings


def lemma_of(spelling: str, key: str, edit: tuple[int, str]) -> str:
    """An edit counts the letters of the key, so a spelling with a joiner or mark among those gives way to it."""
    cut, ending = edit
    if not cut:
        return spelling + ending
    return (spelling if spelling.endswith(key[-cut:]) else key)[:-cut] + ending
