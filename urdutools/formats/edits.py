"""Changes the forms of a table and keeps its `# text` comments true."""

from typing import NamedTuple

import numpy as np

from urdutools.arrays.pieces import Pieces, ranges, splice, weave
from urdutools.arrays.types import Index
from urdutools.formats.conllu import text_comments
from urdutools.formats.table import Table, is_digit

# A range's ID is the user's, so absurd ones are cut down: no real token holds so many words.
_MOST_WORDS_IN_RANGE = 99
_MOST_ID_DIGITS = 9
_LAST_SPACE = ord("\N{IDEOGRAPHIC SPACE}")
_OTHER_SPACES = [space.encode() for space in filter(str.isspace, map(chr, range(_LAST_SPACE + 1))) if space != " "]


class FormLines(NamedTuple):
    """Lines of a table. In CoNLL-U, a range such as `3-4` is the written form of the words that it spans."""

    every: Index  # Those that have a form: words, ranges and empty nodes.
    surface: Index  # Those that spell the text: ranges, and the words outside them.


class _TextPlaces(NamedTuple):
    """Where some forms stand in `# text` comments."""

    found: Index  # Which of the forms that were sought.
    starts: Index  # In the table's data.
    ends: Index


class _Unspaced:
    """Strings laid end to end, and measured in bytes that are not spaces."""

    def __init__(self, strings: Pieces) -> None:
        joined = weave(strings)
        data = bytes(joined.data)
        for space in _OTHER_SPACES:
            if space[:1] in data:  # One byte is far quicker to search for.
                data = data.replace(space, b" " * len(space))
        self._places = (np.frombuffer(data, np.uint8) != ord(" ")).nonzero()[0]
        self._shifts = strings.starts - joined.starts
        self.starts: Index = self._places.searchsorted(joined.starts)
        self.lengths: Index = self._places.searchsorted(joined.ends) - self.starts

    def place(self, strings: Index, offsets: Index) -> Index:
        """Where byte `offsets[i]` of string `strings[i]` lies in the data that the strings came from."""
        return self._places[self.starts[strings] + offsets] + self._shifts[strings]


def surface_rows(table: Table) -> FormLines:
    if not table.conllu:
        return FormLines(table.rows, table.rows)
    has_form = is_digit(table.grid.first_bytes)
    on_surface = np.zeros(len(has_form), bool)
    on_surface[table.rows] = True
    ranges_and_nodes = (has_form & ~on_surface).nonzero()[0]
    for line, cell in zip(ranges_and_nodes.tolist(), table.cells(0, ranges_and_nodes).list(), strict=True):
        first, dash, last = cell.partition(b"-")
        if dash:
            word = table.rows.searchsorted(line)
            size = int(last[:_MOST_ID_DIGITS]) - int(first[:_MOST_ID_DIGITS]) + 1
            on_surface[table.rows[word : word + min(size, _MOST_WORDS_IN_RANGE)]] = False
            on_surface[line] = True
    return FormLines(has_form.nonzero()[0], on_surface.nonzero()[0])


def replace_forms(table: Table, lines: Index, values: list[bytes]) -> Table:
    """Gives the rows at these lines new forms."""
    if not len(lines):
        return table
    old = table.cells(table.form_cell, lines)
    new = Pieces.of(values)
    if not table.conllu:
        return table.rewritten(splice(table.data, (old.starts, old.ends, [new])))
    # Each form is replaced in its row and, where it can be found, in the comment as well.
    in_text = _places_in_text(table, lines)
    starts = np.concatenate((old.starts, in_text.starts))
    ends = np.concatenate((old.ends, in_text.ends))
    which = np.concatenate((np.arange(len(lines)), in_text.found))
    order = starts.argsort()
    return table.rewritten(splice(table.data, (starts[order], ends[order], [new.take(which[order])])))


def _places_in_text(table: Table, wanted: Index) -> _TextPlaces:
    """Finds the forms of the lines `wanted`.

    Spaces aside, a true text is its forms end to end, so the nth byte of one is the nth of the other.
    A text of another length is not true, and is left alone.
    """
    comments, lines, counts = _commented_sentences(table, wanted)
    if not len(lines):
        return _TextPlaces(lines, lines, lines)
    texts = _Unspaced(comments)
    forms = _Unspaced(table.cells(table.form_cell, lines))

    first_forms = counts.cumsum() - counts  # (texts,)
    is_true = np.add.reduceat(forms.lengths, first_forms) == texts.lengths  # (texts,)
    text_of_form = np.arange(len(counts)).repeat(counts)  # (forms,)
    chosen = (np.isin(lines, wanted) & is_true[text_of_form] & (forms.lengths > 0)).nonzero()[0]

    owners = text_of_form[chosen]
    offsets = forms.starts[chosen] - forms.starts[first_forms[owners]]
    starts = texts.place(owners, offsets)
    ends = texts.place(owners, offsets + forms.lengths[chosen] - 1) + 1
    return _TextPlaces(wanted.searchsorted(lines[chosen]), starts, ends)


def _commented_sentences(table: Table, wanted: Index) -> tuple[Pieces, Index, Index]:
    """Of the sentences with a `# text` and a wanted line: the texts, all surface lines, and how many each has."""
    sentences, texts = text_comments(table)
    last_lines = table.rows.take(table.bounds[1:] - 1)
    concerned = np.isin(sentences, last_lines.searchsorted(wanted)).nonzero()[0]
    sentences = sentences[concerned]
    surface = surface_rows(table).surface
    bounds = np.concatenate(([0], surface.searchsorted(last_lines, "right")))
    counts = bounds[sentences + 1] - bounds[sentences]
    return texts.take(concerned), surface[ranges(bounds[sentences], counts)], counts
