"""Changes the forms of a table and keeps its `# text` comments true."""

import numpy as np

from urdutools.arrays.pieces import Pieces, ranges, splice, weave, windows
from urdutools.arrays.types import Index
from urdutools.formats.conllu import text_comments
from urdutools.formats.table import Table


def surface_rows(table: Table) -> tuple[Index, Index]:
    """The lines that have a form, and of those the ones that spell the text: ranges, and words outside them."""
    if not table.conllu:
        return table.rows, table.rows
    lines = table.lines()
    is_row = windows(table.data, "u1").take(lines.starts) - np.uint8(ord("0")) < 10
    surface = np.zeros(len(is_row), bool)
    surface[table.rows] = True
    special = (is_row & ~surface).nonzero()[0]
    for line, cell in zip(special.tolist(), table.cells(0, special).list(), strict=True):
        first, dash, last = cell.partition(b"-")
        if dash:
            word = table.rows.searchsorted(line)
            surface[table.rows[word : word + min(int(last[:9]) - int(first[:9]) + 1, 99)]] = False
            surface[line] = True
    return is_row.nonzero()[0], surface.nonzero()[0]


def places_in_text(table: Table, surface: Index, wanted: Index) -> tuple[Index, Index, Index]:
    """Which of the lines `wanted` have their form in a `# text` comment, and where it starts and ends there."""
    sentences, texts = text_comments(table)
    sentence_ends = table.rows.take(table.bounds[1:] - 1)
    concerned = np.isin(sentences, sentence_ends.searchsorted(wanted)).nonzero()[0]
    sentences, texts = sentences[concerned], texts.take(concerned)
    edges = np.concatenate(([0], surface.searchsorted(sentence_ends, "right")))
    counts = edges[sentences + 1] - edges[sentences]
    lines = surface[ranges(edges[sentences], counts)]

    # Spaces aside, a true text is its forms end to end, so the nth byte of one is the nth of the other.
    forms, joined = weave(table.cells(1, lines)), weave(texts)
    form_bytes, text_bytes = (np.frombuffer(_plain_spaces(bytes(p.data)), np.uint8) for p in (forms, joined))
    form_spaces, solid = (form_bytes == ord(" ")).nonzero()[0], (text_bytes != ord(" ")).nonzero()[0]
    firsts, lasts = (edge - form_spaces.searchsorted(edge) for edge in (forms.starts, forms.ends))
    text_firsts, text_lasts = solid.searchsorted(joined.starts), solid.searchsorted(joined.ends)
    sentence_firsts = firsts.take(counts.cumsum() - counts, mode="clip") if len(lines) else counts
    fits = (
        np.add.reduceat(lasts - firsts, counts.cumsum() - counts) == text_lasts - text_firsts
        if len(lines)
        else counts > 0
    )
    chosen = (np.isin(lines, wanted) & fits.repeat(counts) & (lasts > firsts)).nonzero()[0]
    shift = (text_firsts - sentence_firsts).repeat(counts)[chosen]
    offset = (texts.starts - joined.starts).repeat(counts)[chosen]
    starts, ends = solid[firsts[chosen] + shift] + offset, solid[lasts[chosen] + shift - 1] + 1 + offset
    return wanted.searchsorted(lines[chosen]), starts, ends


def _plain_spaces(data: bytes) -> bytes:
    for space in ("\t", "\N{NO-BREAK SPACE}"):
        data = data.replace(space.encode(), b" " * len(space.encode()))
    return data


def replace_forms(table: Table, lines: Index, values: list[bytes]) -> Table:
    """Gives the rows at these lines new forms."""
    if not len(lines):
        return table
    forms = table.cells(int(table.conllu), lines)
    new, starts, ends = Pieces.of(values), forms.starts, forms.ends
    if table.conllu:
        found, text_starts, text_ends = places_in_text(table, surface_rows(table)[1], lines)
        starts, ends = np.concatenate((starts, text_starts)), np.concatenate((ends, text_ends))
        order = starts.argsort()
        new = new.take(np.concatenate((np.arange(len(lines)), found))[order])
        starts, ends = starts[order], ends[order]
    return table.rewritten(splice(table.data, (starts, ends, [new])))
