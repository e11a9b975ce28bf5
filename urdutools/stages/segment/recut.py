"""Applies new word boundaries to the rows of a table, leaving whatever is annotated as it is."""

import re

import numpy as np

from urdutools.arrays.pieces import Pieces, numerals, ranges, splice, windows
from urdutools.arrays.types import Index, Mask
from urdutools.arrays.vocabulary import coded
from urdutools.formats.conllu import CORRECT_FORM, escape
from urdutools.formats.edits import replace_forms, surface_rows
from urdutools.formats.table import Table
from urdutools.stages.segment.cuts import Cuts
from urdutools.tokens import MendedTokens

_NO_SPACE = b"SpaceAfter=No"
_SPACING = re.compile(rb"Spaces?After=[^|]*")
_RANGE = re.compile(rb"TokenRange=(\d+):(\d+)")
# MISC that only says where a token lies in the text.
_PLACING = re.compile(rb"_|(?:(?:Spaces?After|TokenRange)=[^|]*\|?)+")
_UNANNOTATED = b"\t_" * 7 + b"\t"


def movable(table: Table) -> tuple[Mask, Mask]:
    """The tokens that may be split or joined, and those of them that one space parts from another such."""
    if not table.conllu:
        free = np.full(len(table), table.width == 1)
        return free, free & ~table.last
    misc = table.cells(9)
    # Seven fields this short are `_` or single characters, and HEAD never comes without a relation.
    bare = misc.starts - table.ends == len(_UNANNOTATED)
    for field in (2, 3, 4, 6):
        bare &= windows(table.data, "u1").take(table.ends + 2 * field - 3, mode="clip") == ord("_")
    # Heads, ranges and empty nodes refer to IDs, so one of them holds its whole sentence still.
    rows, _ = surface_rows(table)
    firsts = table.rows.take(table.bounds[:-1])
    row_counts = np.diff(rows.searchsorted(table.rows.take(table.bounds[1:] - 1), "right"), prepend=0)
    is_open = np.logical_and.reduceat(bare, table.bounds[:-1]) if len(firsts) else bare
    is_open &= (row_counts == table.sizes) & ~np.isin(table.rows.take(table.bounds[1:] - 1) + 1, rows)
    values, ids = coded(misc)
    free = is_open.repeat(table.sizes) & np.array([bool(_PLACING.fullmatch(value)) for value in values]).take(ids)
    plain = np.array([not _SPACING.search(value) for value in values]).take(ids)
    return free, free & plain & ~table.last & np.append(free[1:], False)


def recut(table: Table, cuts: Cuts, respell: bool) -> Table:
    """The table with a row for each word.

    In CoNLL-U a form stays as the text has it and MISC gives it mended, unless `respell` asks to change both.
    """
    words = cuts.words()
    first_owners, last_owners = cuts.owners.take(cuts.first_pieces), cuts.owners.take(cuts.last_pieces)
    changed = (
        (words.starts != table.starts.take(first_owners)) | (words.ends != table.ends.take(first_owners))
    ).nonzero()[0]
    changed = np.sort(np.append(changed, words.mended[~np.isin(words.mended, changed)]))
    if not len(changed):
        return table
    if table.conllu:
        rows = _conllu_rows(table, words, changed, first_owners[changed], last_owners[changed], respell)
    else:
        rows = words.forms.take(changed).list()

    # Each new row takes the place of the lines whose first byte it covers; a later part of a line takes none.
    lines = table.lines().take(table.rows)
    opens = words.starts.take(changed) == table.starts.take(first_owners[changed])
    first_lines, last_lines = lines.take(first_owners[changed]), lines.take(last_owners[changed])
    starts = np.where(opens, first_lines.starts, first_lines.ends + 1)
    data = splice(table.data, (starts, last_lines.ends + 1, [Pieces.of(rows), b"\n"]))
    repeats = np.ones(len(table.line_numbers), np.intp)
    repeats[table.rows] = np.bincount(first_owners, minlength=len(table))
    result = table.rewritten(data, table.line_numbers.repeat(repeats))
    if not table.conllu:
        return result
    result = _renumbered(result, np.diff(changed.searchsorted(words.bounds)).nonzero()[0])
    return replace_forms(result, result.rows.take(words.mended), words.mended_forms.list()) if respell else result


def _conllu_rows(
    table: Table, words: MendedTokens, changed: Index, firsts: Index, lasts: Index, respell: bool
) -> list[bytes]:
    rows = []
    columns = (words.starts.take(changed), words.ends.take(changed), firsts, lasts)
    misc, data = table.cells(9), table.data
    for start, end, first, last, mended in zip(
        *(c.tolist() for c in columns), words.forms.take(changed).list(), strict=True
    ):
        form = data[start:end]
        if last > first:
            middle = table.forms.take(np.arange(first + 1, last)).list()
            form = b" ".join([data[start : table.ends[first]], *middle, data[table.starts[last] : end]])
        first_misc, last_misc = (data[misc.starts[row] : misc.starts[row] + misc.lengths[row]] for row in (first, last))
        items = _SPACING.findall(last_misc) if end == table.ends[last] else [_NO_SPACE]
        if mended != form and not respell:
            items.append(CORRECT_FORM.encode() + b"=" + escape(mended))
        if (opening := _RANGE.search(first_misc)) and (closing := _RANGE.search(last_misc)):
            before, after = data[table.starts[first] : start], data[end : table.ends[last]]
            items.append(
                b"TokenRange=%d:%d" % (int(opening[1]) + len(before.decode()), int(closing[2]) - len(after.decode()))
            )
        rows.append(b"0\t" + form + _UNANNOTATED + (b"|".join(items) or b"_"))
    return rows


def _renumbered(table: Table, sentences: Index) -> Table:
    tokens = ranges(table.bounds.take(sentences), table.sizes.take(sentences))
    ids = table.cells(0, table.rows.take(tokens))
    return table.rewritten(splice(table.data, (ids.starts, ids.ends, [numerals(table.positions.take(tokens))])))
