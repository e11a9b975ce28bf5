"""Lists what segmentation changed, as rows of TSV for a person to read."""

import csv
import io
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from urdutools.arrays.pieces import Pieces
from urdutools.arrays.types import Index
from urdutools.formats.cells import inert
from urdutools.formats.table import Table
from urdutools.formats.text import as_text
from urdutools.stages.segment.cuts import KEEP, Cuts
from urdutools.tokens import Tokens

# Without a byte order mark Excel does not read it as UTF-8.
HEADING = "file\tline\ttyped\tbecame\tcontext\n".encode("utf-8-sig")
_CONTEXT_TOKENS = 6  # On each side: enough to judge a change by, and a row still fits a screen.


def list_changes(cuts: Cuts, source: str, lines_of: Callable[[Index], Index]) -> bytes:
    """A row for each run of tokens that was split or joined. `lines_of` gives tokens' lines in the file `source`."""
    cuts = _in_running_text(cuts)
    tokens = cuts.tokens
    # A change runs up to the next gap that was kept.
    is_kept = cuts.glue == KEEP
    follows_kept = np.append(True, is_kept)[:-1]
    first_pieces = (follows_kept & ~is_kept).nonzero()[0]
    last_pieces = (~follows_kept & is_kept).nonzero()[0]
    if not len(first_pieces):
        return b""
    firsts = cuts.owners.take(first_pieces)
    lasts = cuts.owners.take(last_pieces)

    next_bounds = tokens.bounds.searchsorted(firsts, "right")
    context_firsts = np.maximum(firsts - _CONTEXT_TOKENS, tokens.bounds.take(next_bounds - 1))
    context_lasts = np.minimum(lasts + _CONTEXT_TOKENS, tokens.bounds.take(next_bounds) - 1)
    changes = zip(
        lines_of(firsts).tolist(),
        _stretches(tokens, firsts, lasts).strings(),
        cuts.spelt(first_pieces, last_pieces).strings(),
        _stretches(tokens, context_firsts, context_lasts).strings(),
        strict=True,
    )
    rows = io.StringIO()
    writer = csv.writer(rows, csv.excel_tab, lineterminator="\n")
    for line, typed, became, context in changes:
        if typed != became:
            writer.writerow(map(inert, (source, str(line), typed, became, " ".join(context.split()))))
    return rows.getvalue().encode(errors="backslashreplace")  # A file's name need not be UTF-8.


def _in_running_text(cuts: Cuts) -> Cuts:
    """The cuts of a table, moved to a text that has a space between its forms."""
    if not isinstance(cuts.tokens, Table):
        return cuts
    text = as_text(cuts.tokens)
    shifts = (text.starts - cuts.tokens.starts).take(cuts.owners)
    return replace(cuts, tokens=text, starts=cuts.starts + shifts, ends=cuts.ends + shifts)


def _stretches(tokens: Tokens, firsts: Index, lasts: Index) -> Pieces:
    """The text from each of the first tokens to each of the last."""
    starts = tokens.starts.take(firsts)
    return Pieces(tokens.data, starts, tokens.ends.take(lasts) - starts)
