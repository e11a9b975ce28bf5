"""Finds the best way to part a row of words into Urdu and foreign runs: Viterbi's search over two states."""

import numpy as np

from urdutools.arrays.types import Array, Mask


def best_runs(scores: Array, switch_costs: Array) -> Mask:
    """Whether each word is foreign. Urdu wins a tie.

    A foreign word earns its score, and a change of language just before word `i` costs `switch_costs[i]`.
    The first cost is 0, as is that of any word on which the one before it has no bearing.
    """
    from_left = _leads(scores, switch_costs)
    from_right = _leads(scores[::-1], np.roll(switch_costs[::-1], 1))[::-1]
    return from_left + from_right - scores > 0


def _leads(scores: Array, switch_costs: Array) -> Array:
    """At each word, by how much the best path that ends foreign leads the best that ends in Urdu.

    lead[i] = clip(lead[i - 1], -cost[i], cost[i]) + score[i]. A step of that form is a shift and a clip, and so are
    any two in a row. Each pass therefore doubles the steps that a word has taken in, until earlier ones cannot matter.
    """
    shifts = scores.copy()
    lows = scores - switch_costs
    highs = scores + switch_costs
    reach = 1
    while (lows < highs).any():
        new_lows = np.minimum(np.maximum(lows[:-reach] + shifts[reach:], lows[reach:]), highs[reach:])
        new_highs = np.minimum(np.maximum(highs[:-reach] + shifts[reach:], lows[reach:]), highs[reach:])
        lows[reach:] = new_lows
        highs[reach:] = new_highs
        shifts[reach:] = shifts[reach:] + shifts[:-reach]
        reach *= 2
    return lows
