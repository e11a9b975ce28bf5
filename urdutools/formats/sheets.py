"""Finds the tokens in a spreadsheet, whatever title, header and order of columns it has."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from urdutools.errors import InputError, OptionError
from urdutools.formats.fields import own_field
from urdutools.formats.headers import (
    ANNOTATION_NAMES,
    FORM_NAMES,
    OTHER_HEADER,
    TAG_NAMES,
    headers_clash,
    plain_name,
    sentence_place,
)
from urdutools.formats.rows import Row, tables_of
from urdutools.formats.spool import spooled
from urdutools.formats.table import Table
from urdutools.formats.totals import Totals

_HEAD_ROWS = 30  # Enough for a title, a header, and the first tokens after them.
_SPOOLED_ROWS = 10_000  # Rows are set aside in batches, as one at a time is slow.
_AROUND_TITLE = ' "\N{ZERO WIDTH NO-BREAK SPACE}'  # After a byte order mark, quotes are read as part of the cell.


class _Header(NamedTuple):
    first_token: int  # How many rows come before it.
    titles: list[str]  # Those of the columns, if a row gives them.


class Sheet:
    """A spreadsheet's rows under its title and header. `wanted` are the names or numbers of columns, the form first.

    If the cells are `delimited`, a row that is wider than the header has had one of them cut in two.
    """

    def __init__(self, rows: Iterator[Row], source: str, wanted: Sequence[str], delimited: bool = False) -> None:
        self.wordless = 0  # Rows passed over for having no word.
        self._source = source
        head = [(number, [cell.strip() for cell in cells]) for number, cells in islice(rows, _HEAD_ROWS)]
        header = _find_header(head, {plain_name(name) for name in wanted if not name.isdecimal()}, source)
        self._titles = header.titles
        self._most_cells = len(header.titles) if delimited else 0  # With 0 there is no limit.
        self._lower_titles = {title.lower() for title in header.titles}
        self._names = list(map(plain_name, header.titles))
        self._rows: Iterator[Row] = chain(head[header.first_token :], rows)
        # A place is the index of a column.
        self._sentence_place = sentence_place(self._names)
        self._places = [self._place(name) for name in wanted] or self._usual_places()

    def tables(self) -> Iterator[Table]:
        return tables_of(self._token_rows(), list(map(self._title, self._places)), self._source)

    def _place(self, name: str) -> int:
        return int(name) - 1 if name.isdecimal() else self._names.index(plain_name(name))

    def _title(self, place: int) -> str:
        return self._titles[place] if place < len(self._titles) else ""

    def _usual_places(self) -> list[int]:
        """The columns in use, with the form first and the tags last, where other commands look for them."""
        used = self._used_places() - {self._sentence_place}
        if self._titles[:1] == ["form"] and all(map(own_field, self._titles[1:])):
            return sorted(used)  # As we write them, in the order that their source had.

        def rank(place: int) -> tuple[bool, bool, int]:
            name = plain_name(self._title(place))
            return name not in FORM_NAMES, name in TAG_NAMES, place

        return sorted(used, key=rank) or [0]

    def _used_places(self) -> set[int]:
        """Looks through all the rows, as a column may be empty until the last."""
        used = {place for place, title in enumerate(self._titles) if title}

        def batches(rows: Iterator[Row]) -> Iterator[list[Row]]:
            while batch := list(islice(rows, _SPOOLED_ROWS)):
                used.update(place for _, cells in batch for place, cell in enumerate(cells) if cell.strip())
                yield batch

        spool = spooled(batches(self._rows))
        first = next(spool, [])
        self._rows = chain(first, chain.from_iterable(spool))
        return used

    def _repeats_header(self, number: int, cells: list[str]) -> bool:
        """Files joined by cat keep their header rows, each after its byte order mark."""
        if cells[0].strip(_AROUND_TITLE).lower() not in self._lower_titles:  # This rules out nearly all rows cheaply.
            return False
        names = list(filter(None, map(plain_name, cells)))
        own_names = list(filter(None, self._names))
        if len(names) < 2 or sorted(names) != sorted(own_names):  # One name alone may as well be a word.
            return False
        if headers_clash(own_names, names):
            raise InputError(OTHER_HEADER, self._source, number)
        return True

    def _token_rows(self) -> Iterator[Row]:
        """The wanted cells of each token, and an empty row between sentences."""
        sentence = ""
        has_words = False
        totals = Totals()
        padding = [""] * (max(*self._places, self._sentence_place or 0) + 1)
        for number, cells in self._rows:
            if not "".join(cells).strip() or self._repeats_header(number, cells):
                yield number, []
                continue
            if 0 < self._most_cells < len(cells) and "".join(cells[self._most_cells :]).strip():
                remedy = "put a cell that holds the delimiter in double quotes, or name the column"
                raise InputError(f"the row has more cells than the header; {remedy}", self._source, number)
            cells = cells + padding
            if self._sentence_place is not None and cells[self._sentence_place].strip() not in ("", sentence):
                sentence = cells[self._sentence_place].strip()
                yield number, []
            if cells[self._places[0]].strip():
                has_words = True
                row = number, [cells[place] for place in self._places]
                totals.add(row)
                yield row
            else:
                self.wordless += 1
        totals.check(self._source)
        if self.wordless and not has_words:
            cause = f"column {self._places[0] + 1} has no words; name theirs first in --columns"
            raise InputError(cause, self._source)


def _find_header(head: Sequence[Row], wanted: set[str], source: str) -> _Header:
    for index, (_, cells) in enumerate(head):
        names = list(map(plain_name, cells))
        known = FORM_NAMES.intersection(names) and (index == 0 or ANNOTATION_NAMES.intersection(names))
        if wanted.issubset(names) if wanted else known:
            return _Header(index + 1, cells)
    start = _title_rows(head)
    number, first = head[start] if head else (0, [])
    if wanted:
        raise OptionError(f"{source} has no row with the names {', '.join(sorted(wanted))}; it has {', '.join(first)}")
    if len(first) > 1 and "".join(first).isascii() and ANNOTATION_NAMES.intersection(first):
        cause = f"none of {', '.join(first)} names the words; give --columns by name, the words first"
        raise InputError(cause, source, number)
    if _may_be_header(first, head[start + 1 :]):
        cause = f"{', '.join(first)} may be a header; give --columns by name if it is, or else by number"
        raise InputError(cause, source, number)
    return _Header(start, [])


def _title_rows(head: Sequence[Row]) -> int:
    """How many rows at the top are empty, or fill one cell where most rows fill more."""
    sizes = [sum(map(bool, cells)) for _, cells in head]
    usual = Counter(filter(None, sizes)).most_common(1)[0][0] if any(sizes) else 0
    return next((index for index, size in enumerate(sizes) if size >= min(usual, 2)), 0)


def _may_be_header(first: list[str], later: Sequence[Row]) -> bool:
    """Whether a row is all in ASCII, with lower case where tags would be, above words that are not."""
    has_lower_case = any(map(str.islower, "".join(first[1:])))
    words = "".join(cells[0] for _, cells in later if cells)
    return "".join(first).isascii() and has_lower_case and not words.isascii()
