"""Finds the sentences of a tagged corpus that marks none."""

import numpy as np

from urdutools.arrays.pieces import splice
from urdutools.arrays.types import Mask
from urdutools.arrays.vocabulary import coded
from urdutools.formats.table import Table
from urdutools.script.letters import FULL_STOP, QUESTION_MARK

_STOPS = {FULL_STOP, QUESTION_MARK, "!", "?"}


_CLOSERS = set("‘“»")  # In right-to-left text these face the quotation from its end.


def with_sentences(table: Table) -> Table:
    """Ends a sentence at each stop, or at the closing quote after one, unless more of either follow.

    This is not the rule of `SentenceSplitter`, which needs the spacing of running text, and a table has none.
    The MM-POST splits are cut by this one, so a change to it moves sentences between train and test.
    """
    lines = table.rows[_sentence_ends(table) & ~table.last]
    places = table.lines().ends.take(lines)
    data = splice(table.data, (places, places, [b"\n"]))
    return table.rewritten(data, np.insert(table.line_numbers, lines, table.line_numbers.take(lines)))


def _sentence_ends(table: Table) -> Mask:
    values, ids = coded(table.forms)
    forms = [value.decode() for value in values]
    # A dot is a stop only in a corpus that has no Urdu one, as elsewhere it marks initials.
    stops = _STOPS if FULL_STOP in forms else {*_STOPS, "."}
    is_stop = np.array([form in stops for form in forms]).take(ids)
    is_closer = np.array([form in _CLOSERS for form in forms]).take(ids)
    after_stop = np.roll(is_stop, 1)
    more_follow = np.roll(is_stop | is_closer, -1)
    return (is_stop | (is_closer & after_stop)) & ~more_follow
