"""Turns counts of tag n-grams into transition probabilities.

Counts have an axis per tag, earliest first; each result sums to one over the last axis.
"""

import numpy as np

from urdutools.arrays.types import Array


def deleted_interpolation(counts: Array) -> Array:
    """TnT's mixture of all orders: each n-gram votes for the order that predicts it best when it is left out."""
    orders = [counts.sum(axis=tuple(range(dropped))) for dropped in range(counts.ndim)][::-1]
    totals = [table.sum(axis=-1, keepdims=True) for table in orders]
    seen = counts > 0
    held_out = [
        np.broadcast_to((c - 1) / np.maximum(n - 1, 1), counts.shape)[seen] for c, n in zip(orders, totals, strict=True)
    ]
    weights = np.bincount(np.argmax(held_out, axis=0), counts[seen], counts.ndim) + 1
    estimate = (orders[0] + 1) / (totals[0] + len(orders[0]))
    mixture = weights[0] * estimate
    for weight, table, total in zip(weights[1:], orders[1:], totals[1:], strict=True):
        estimate = np.where(total > 0, table / np.maximum(total, 1), estimate)
        mixture = mixture + weight * estimate
    return mixture / weights.sum()
