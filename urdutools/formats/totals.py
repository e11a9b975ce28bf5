"""Tells a closing row of totals from a token."""

import re

from urdutools.errors import InputError
from urdutools.formats.rows import Row

_NUMBERS = re.compile(r" *\d[\d,.% ]*")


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
            self._numeric += bool(_NUMBERS.fullmatch(tags))

    def check(self, source: str) -> None:
        number, (word, *tags) = self._last
        stands_out = self._numeric == 1 and self._tagged > 1 and _NUMBERS.fullmatch("".join(tags))
        if stands_out and any(map(str.isalpha, word)):  # A numeral may have a number as its lemma.
            raise InputError("looks like a total, as it alone has a number for a tag; remove it", source, number)
