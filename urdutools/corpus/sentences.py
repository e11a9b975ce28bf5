"""Finds the sentences of a tagged corpus that marks none."""

import numpy as np

from urdutools.arrays.pieces import splice
from urdutools.arrays.vocabulary import coded
from urdutools.formats.table import Table
from urdutools.script.letters import FULL_STOP, QUESTION_MARK

_STOPS = {FULL_STOP, QUESTION_MARK, "!", "?"}


_CLOSERS = set("‘“»")  # In right-to-left text these face the quotation from its end.


def with_sentences(table: Table) -> Table:
    """Ends a sentence at each stop, or at the closing quote after one, unless more of either follow."""
    values, ids = coded(table.forms)
    forms = [value.decode() for value in values]
    # A dot is a stop only in a corpus that has no Urdu one, as elsewhere it marks initials.
    stops = _STOPS if FULL_STOP in forms else {*_STOPS, "."}
    stop, closer = (np.array([form in kind for form in forms]).take(ids) for kind in (stops, _CLOSERS))
    ends = (stop | (closer & np.roll(stop, 1))) & ~np.roll(stop | closer, -1) & ~table.last
    lines = table.rows[ends]
    places = table.lines().ends.take(lines)
    data = splice(table.data, (places, places, [b"\n"]))
    return table.rewritten(data, np.insert(table.line_numbers, lines, table.line_numbers.take(lines)))
