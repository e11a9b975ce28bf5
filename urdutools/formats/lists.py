"""Lists of words or phrases, one a line."""

import re

from urdutools.streams.reader import read_lines

# A spreadsheet may quote an entry, and put counts or remarks beside it.
_ENTRY = re.compile(r'"?([^\t,;"]*)')


def read_word_list(path: str, encoding: str = "utf-8") -> tuple[str, ...]:
    """The first cell of each row."""
    cells = (_ENTRY.match(line) for _, line in read_lines(path, encoding))
    return tuple(cell[1].strip() for cell in cells if cell and cell[1].strip())
