"""An LSTM layer over a batch of sentences, in one direction or both at once."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from urdutools.arrays.batches import Steps
from urdutools.arrays.types import Array, Index


class Trace(NamedTuple):
    """What the layer worked out, with a row for each direction and its positions in the order of its steps."""

    inputs: Array
    gates: Array  # Input, forget, output and candidate, side by side.
    cells: Array
    hidden: Array
    orders: Index  # For each direction, which of the batch's positions each step reads. Each is its own inverse.

    @property
    def outputs(self) -> Array:
        """(positions, directions * hidden)"""
        return np.hstack([hidden.take(order, axis=0) for hidden, order in zip(self.hidden, self.orders, strict=True)])


def run_lstm(weights: Mapping[str, Array], inputs: Array, steps: Steps) -> Trace:
    """`inputs` is (positions, features), in the order of `steps`."""
    recurrent = weights["recurrent"]
    directions, size, _ = recurrent.shape
    orders = np.array([np.arange(len(inputs)), steps.mirrored()][:directions])
    inputs = inputs.take(orders, axis=0)
    gates = inputs @ weights["input"]
    gates += weights["bias"]
    cells, hidden = np.empty((2, directions, gates.shape[1], size), gates.dtype)
    state = cell = np.zeros((directions, steps.counts[0], size), gates.dtype)
    for count, step in zip(steps.counts, steps.slices, strict=True):
        now = gates[:, step]
        now += state[:, :count] @ recurrent
        # One tanh serves all four gates: the sigmoid of 2x is (1 + tanh x) / 2.
        np.tanh(now, out=now)
        opened = now[..., : 3 * size]
        opened += 1
        opened *= 0.5
        cell = np.multiply(now[..., size : 2 * size], cell[:, :count], out=cells[:, step])
        cell += now[..., :size] * now[..., 3 * size :]
        state = np.multiply(now[..., 2 * size : 3 * size], np.tanh(cell), out=hidden[:, step])
    return Trace(inputs, gates, cells, hidden, orders)
