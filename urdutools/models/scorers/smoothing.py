"""Turns counts of tag n-grams into transition probabilities.

Counts have an axis per tag, earliest first; each result sums to one over the last axis.
A history that was never seen takes the estimate of the next lower order.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from urdutools.arrays.types import Array

_LEAST_DISCOUNT = 0.1  # On little data the estimate can be negative, which would leave nothing for unseen n-grams.


def _totals(counts: Array) -> Array:
    return counts.sum(axis=-1, keepdims=True)


def laplace(counts: Array) -> Array:
    return (counts + 1) / _totals(counts + 1)


def witten_bell(counts: Array) -> Array:
    """A history leaves to the lower order a share that grows with the number of different tags seen after it."""
    if counts.ndim == 1:
        return laplace(counts)
    variety = _totals(counts > 0).clip(1)
    lower_order = witten_bell(counts.sum(axis=0))
    return (counts + variety * lower_order) / (_totals(counts) + variety)


def kneser_ney(counts: Array, discounts: int = 1) -> Array:
    """Interpolated. With three `discounts`, for counts of 1, 2 and more, it is the modified form."""
    if counts.ndim == 1:
        return laplace(counts)
    taken = _discounts(counts, discounts).take(counts.clip(max=discounts))
    unseen = _totals(counts) == 0
    continuation_counts = (counts > 0).sum(axis=0)
    lower_order = kneser_ney(continuation_counts, discounts)
    table = (_totals(taken) + unseen) * lower_order
    table += counts
    table -= taken
    table /= _totals(counts) + unseen
    return table


def _discounts(counts: Array, size: int) -> Array:
    """What is taken from a count of 0, 1, ..., by Chen and Goodman's estimates, kept within what the count can give."""
    # In their notation, n[k] is the number of n-grams seen k times. Those above size + 1 share a bin that is not read.
    last_bin = size + 2
    n = np.bincount(counts[counts > 0].clip(max=last_bin), minlength=last_bin + 1).clip(1)
    y = n[1] / (n[1] + 2 * n[2])
    discounts = np.zeros(size + 1)
    for k in range(1, size + 1):
        estimate = k - (k + 1) * y * n[k + 1] / n[k]
        discounts[k] = np.clip(estimate, _LEAST_DISCOUNT, k)
    return discounts


def _left_out_estimates(counts: Array) -> Array:
    """Each n-gram's probability, were one of its occurrences removed."""
    return (counts - 1) / (_totals(counts) - 1).clip(1)


def deleted_interpolation(counts: Array) -> Array:
    """TnT's mixture of all orders: each n-gram votes for the order that predicts it best when it is left out."""
    # The counts of unigrams, of bigrams, and so on.
    orders = [counts.sum(axis=tuple(range(dropped))) for dropped in reversed(range(counts.ndim))]
    seen = counts > 0
    left_out = [np.broadcast_to(_left_out_estimates(table), counts.shape)[seen] for table in orders]
    best_orders = np.argmax(left_out, axis=0)
    weights = np.bincount(best_orders, weights=counts[seen], minlength=counts.ndim) + 1
    estimate = laplace(orders[0])
    mixture = weights[0] * estimate
    for weight, table in zip(weights[1:], orders[1:], strict=True):
        estimate = np.where(_totals(table) > 0, table / _totals(table).clip(1), estimate)
        mixture = mixture + weight * estimate
    return mixture / weights.sum()


SMOOTHERS: dict[str, Callable[[Array], Array]] = {
    "laplace": laplace,
    "witten-bell": witten_bell,
    "kneser-ney": kneser_ney,
    "modified-kneser-ney": partial(kneser_ney, discounts=3),
    "interpolation": deleted_interpolation,
}
