"""Lists of words or phrases, one a line."""

import re

from urdutools.script.letters import COMMA
from urdutools.streams.reader import read_lines

# A spreadsheet may quote an entry, and put row numbers, counts or remarks beside it.
_CELL = re.compile(r'[^\t,;"]+')
_NUMBER = re.compile(r"\(?\d[\d\W]*")


def read_word_list(path: str, encoding: str = "utf-8") -> tuple[str, ...]:
    """From each row its first cell that holds a word, in which Urdu commas may part several entries."""
    entries = []
    for _, line in read_lines(path, encoding):
        cells = filter(None, map(_without_numbers, _CELL.findall(line)))
        entries += next(cells, "").split(COMMA)
    return tuple(filter(None, map(str.strip, entries)))


def _without_numbers(cell: str) -> str:
    """Segmentation leaves numbers alone, so one is never part of an entry."""
    return " ".join(word for word in cell.split() if not _NUMBER.fullmatch(word))
