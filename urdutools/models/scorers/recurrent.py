"""An LSTM layer over a batch of sentences, in one direction or both at once."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from urdutools.arrays.batches import Steps
from urdutools.arrays.types import Array, Index

# The order in which the gates lie side by side, in the weights and in a trace. The first three are sigmoids.
GATE_COUNT = 4
INPUT_GATE, FORGET_GATE, OUTPUT_GATE, CANDIDATE = range(GATE_COUNT)


class Trace(NamedTuple):
    """What the layer worked out, with a row for each direction and its positions in the order of its steps."""

    inputs: Array  # (directions, positions, features)
    gates: Array  # (directions, positions, gates * hidden)
    cells: Array  # (directions, positions, hidden)
    hidden: Array  # (directions, positions, hidden)
    orders: Index  # For each direction, which of the batch's positions each step reads. Each is its own inverse.

    @property
    def outputs(self) -> Array:
        """(positions, directions * hidden)"""
        return np.hstack(reordered(self.hidden, self.orders))


def reordered(by_direction: Iterable[Array], orders: Index) -> list[Array]:
    """Takes each direction's rows from the batch's order to that direction's own, or back."""
    return [rows.take(order, axis=0) for rows, order in zip(by_direction, orders, strict=True)]


def gate_columns(gate: int, hidden_size: int) -> slice:
    return slice(gate * hidden_size, (gate + 1) * hidden_size)


def run_lstm(weights: Mapping[str, Array], inputs: Array, steps: Steps) -> Trace:
    """`inputs` is (positions, features), in the order of `steps`."""
    recurrent = weights["recurrent"]
    directions, hidden_size, _ = recurrent.shape
    input_gate = gate_columns(INPUT_GATE, hidden_size)
    forget_gate = gate_columns(FORGET_GATE, hidden_size)
    output_gate = gate_columns(OUTPUT_GATE, hidden_size)
    candidate = gate_columns(CANDIDATE, hidden_size)

    forwards_and_backwards = [np.arange(len(inputs)), steps.mirrored()]
    orders = np.array(forwards_and_backwards[:directions])
    inputs = inputs.take(orders, axis=0)
    # The inputs' share of the gates is worked out for all steps at once.
    all_gates = inputs @ weights["input"]
    all_gates += weights["bias"]
    all_cells, all_hidden = np.empty((2, directions, all_gates.shape[1], hidden_size), all_gates.dtype)

    hidden = np.zeros((directions, steps.counts[0], hidden_size), all_gates.dtype)
    cell = np.zeros_like(hidden)
    for count, rows in zip(steps.counts, steps.slices, strict=True):
        gates = all_gates[:, rows]
        gates += hidden[:, :count] @ recurrent
        # One tanh serves all four gates: the sigmoid of 2x is (1 + tanh x) / 2.
        np.tanh(gates, out=gates)
        sigmoids = gates[..., : candidate.start]
        sigmoids += 1
        sigmoids *= 0.5
        cell = np.multiply(gates[..., forget_gate], cell[:, :count], out=all_cells[:, rows])
        cell += gates[..., input_gate] * gates[..., candidate]
        hidden = np.multiply(gates[..., output_gate], np.tanh(cell), out=all_hidden[:, rows])
    return Trace(inputs, all_gates, all_cells, all_hidden, orders)
