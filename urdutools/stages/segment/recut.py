"""Applies new word boundaries to the rows of a table, leaving whatever is annotated as it is."""

import re
from typing import NamedTuple

import numpy as np

from urdutools.arrays.pieces import Pieces, numerals, ranges, splice, windows
from urdutools.arrays.types import Index, Mask
from urdutools.arrays.vocabulary import coded
from urdutools.formats.conllu import TYPED
from urdutools.formats.edits import replace_forms, surface_rows
from urdutools.formats.misc import escape
from urdutools.formats.table import Table
from urdutools.stages.segment.cuts import Cuts

# CoNLL-U's columns, from 0.
_ID, _FORM, _LEMMA, _UPOS, _XPOS, _FEATS, _HEAD, _DEPREL, _DEPS, _MISC = range(10)
_UNANNOTATED = b"\t_" * (_MISC - _LEMMA) + b"\t"  # What lies between FORM and MISC in a bare row.

_NO_SPACE = b"SpaceAfter=No"
_SPACING = re.compile(rb"Spaces?After=[^|]*")
_RANGE = re.compile(rb"TokenRange=(?P<start>\d+):(?P<end>\d+)")
# MISC that only says where a token lies in the text.
_PLACING = re.compile(rb"_|(?:(?:Spaces?After|TokenRange)=[^|]*\|?)+")


class _NewWords(NamedTuple):
    """The words that are not simply a token of the table."""

    starts: Index  # In the table's data.
    ends: Index
    first_tokens: Index  # The tokens in which each starts and ends.
    last_tokens: Index
    forms: list[bytes]  # As mended.


def movable(table: Table) -> tuple[Mask, Mask]:
    """The tokens that may be split or joined, and those of them that one space parts from another such."""
    if not table.conllu:
        free = np.full(len(table), table.width == 1)
        return free, free & ~table.last
    misc = table.cells(_MISC)
    values, ids = coded(misc)
    only_placed = np.array([bool(_PLACING.fullmatch(value)) for value in values]).take(ids)
    one_space_after = np.array([not _SPACING.search(value) for value in values]).take(ids)
    free = _unannotated_sentences(table, misc).repeat(table.sizes) & only_placed
    next_is_free = np.append(free[1:], False)
    return free, free & one_space_after & ~table.last & next_is_free


def _unannotated_sentences(table: Table, misc: Pieces) -> Mask:
    """Heads, ranges and empty nodes refer to IDs, so one of them holds its whole sentence still."""
    if not len(table):
        return np.zeros(0, bool)
    # Seven columns this short are `_` or single characters, and HEAD never comes without a relation.
    bare = misc.starts - table.ends == len(_UNANNOTATED)
    data = windows(table.data, "u1")
    for column in (_LEMMA, _UPOS, _XPOS, _HEAD):
        offset = len(b"\t") + len(b"_\t") * (column - _LEMMA)
        bare &= data.take(table.ends + offset, mode="clip") == ord("_")
    all_bare = np.logical_and.reduceat(bare, table.bounds[:-1])

    # Ranges and empty nodes have a form but are not tokens. They lie before a sentence's last token or just after it.
    form_rows, _ = surface_rows(table)
    last_rows = table.rows.take(table.bounds[1:] - 1)
    form_row_counts = np.diff(form_rows.searchsorted(last_rows, "right"), prepend=0)
    only_tokens = (form_row_counts == table.sizes) & ~np.isin(last_rows + 1, form_rows)
    return all_bare & only_tokens


def recut(table: Table, cuts: Cuts) -> Table:
    """The table with a row for each word. In CoNLL-U, `# text` follows a mended form, and MISC has it as typed."""
    words = cuts.words()
    first_tokens = cuts.owners.take(cuts.first_pieces)
    is_changed = (words.starts != table.starts.take(first_tokens)) | (words.ends != table.ends.take(first_tokens))
    is_changed[words.mended] = True
    changed = is_changed.nonzero()[0]
    if not len(changed):
        return table

    new = _NewWords(
        starts=words.starts.take(changed),
        ends=words.ends.take(changed),
        first_tokens=first_tokens.take(changed),
        last_tokens=cuts.owners.take(cuts.last_pieces.take(changed)),
        forms=words.forms.take(changed).list(),
    )
    words_per_token = np.bincount(first_tokens, minlength=len(table))
    if not table.conllu:
        return _with_rows(table, new, new.forms, words_per_token)

    result = _with_rows(table, new, _conllu_rows(table, new), words_per_token)
    changes_per_sentence = np.diff(changed.searchsorted(words.bounds))
    result = _renumbered(result, changes_per_sentence.nonzero()[0])
    return replace_forms(result, result.rows.take(words.mended), words.mended_forms.list())


def _with_rows(table: Table, new: _NewWords, rows: list[bytes], words_per_token: Index) -> Table:
    """Each new row takes the place of the lines whose first byte it covers; a later part of a line takes none."""
    token_lines = table.lines().take(table.rows)
    first_lines = token_lines.take(new.first_tokens)
    last_lines = token_lines.take(new.last_tokens)
    opens_line = new.starts == table.starts.take(new.first_tokens)
    starts = np.where(opens_line, first_lines.starts, first_lines.ends + 1)
    data = splice(table.data, (starts, last_lines.ends + 1, [Pieces.of(rows), b"\n"]))

    # A row keeps the number of the input line that it starts in, for messages.
    rows_per_line = np.ones(len(table.line_numbers), np.intp)
    rows_per_line[table.rows] = words_per_token
    return table.rewritten(data, table.line_numbers.repeat(rows_per_line))


def _conllu_rows(table: Table, new: _NewWords) -> list[bytes]:
    """A row for each new word, with 0 for its ID. Its form is still as typed, so that it can be found in `# text`."""
    misc = table.cells(_MISC)
    first_miscs = misc.take(new.first_tokens).list()
    last_miscs = misc.take(new.last_tokens).list()
    rows = []
    for number, mended in enumerate(new.forms):
        start = new.starts[number]
        end = new.ends[number]
        first = new.first_tokens[number]
        last = new.last_tokens[number]
        form = _form_as_typed(table, start, end, first, last)
        # The parts of its first and last token that belong to other words.
        before = table.data[table.starts[first] : start]
        after = table.data[end : table.ends[last]]

        items = [_NO_SPACE] if after else _SPACING.findall(last_miscs[number])
        if mended != form:
            items.append(TYPED.encode() + b"=" + escape(form))
        first_range = _RANGE.search(first_miscs[number])
        last_range = _RANGE.search(last_miscs[number])
        if first_range and last_range:
            range_start = int(first_range["start"]) + len(before.decode())
            range_end = int(last_range["end"]) - len(after.decode())
            items.append(b"TokenRange=%d:%d" % (range_start, range_end))
        rows.append(b"0\t" + form + _UNANNOTATED + (b"|".join(items) or b"_"))
    return rows


def _form_as_typed(table: Table, start: int, end: int, first: int, last: int) -> bytes:
    """The text from byte `start` in token `first` to byte `end` in token `last`, with a space between tokens."""
    if first == last:
        return table.data[start:end]
    head = table.data[start : table.ends[first]]
    middle = table.forms.take(np.arange(first + 1, last)).list()
    tail = table.data[table.starts[last] : end]
    return b" ".join([head, *middle, tail])


def _renumbered(table: Table, sentences: Index) -> Table:
    tokens = ranges(table.bounds.take(sentences), table.sizes.take(sentences))
    old_ids = table.cells(_ID, table.rows.take(tokens))
    new_ids = numerals(table.positions.take(tokens))
    return table.rewritten(splice(table.data, (old_ids.starts, old_ids.ends, [new_ids])))
