"""Tells a closing row of totals from a token."""

import re

from urdutools.errors import InputError
from urdutools.formats.rows import Row

TOTAL = "looks like a total, as it alone has a number for a tag; remove it"

_NUMBERS = re.compile(r" *\d[\d,.% ]*")


def may_be_total(word: str, tags: str) -> bool:
    """A numeral may have a number as its lemma, so the word must have a letter."""
    return is_number(tags) and any(map(str.isalpha, word))


def is_number(tags: str) -> bool:
    return bool(_NUMBERS.fullmatch(tags))


class Totals:
    """Watches for a closing row such as `Total,250`: the last, and the only one with numbers in place of tags."""

    def __init__(self) -> None:
        self._tagged = 0  # Rows with anything beside the word.
        self._numeric = 0  # Those in which that is all numbers.
        self._last: Row = (0, [""])

    def add(self, row: Row) -> None:
        self._last = row
        if tags := "".join(row[1][1:]).strip():
            self._tagged += 1
            self._numeric += is_number(tags)

    def check(self, source: str) -> None:
        number, (word, *tags) = self._last
        if self._numeric == 1 and self._tagged > 1 and may_be_total(word, "".join(tags)):
            raise InputError(TOTAL, source, number)
