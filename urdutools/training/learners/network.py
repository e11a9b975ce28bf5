"""The LSTM tagger's loss and its gradients."""

from typing import NamedTuple

import numpy as np

from urdutools.arrays.batches import Steps
from urdutools.arrays.types import Array, Index
from urdutools.models.decoding.marginals import Chain
from urdutools.models.scorers.recurrent import Trace, run_lstm

Weights = dict[str, Array]


class Batch(NamedTuple):
    """Sentences, with a row for each of the positions of `steps`."""

    steps: Steps
    features: Index  # (positions, templates), into the embeddings, whose last row stays zero.
    vectors: Array
    gold: Index


def initial_weights(
    features: int, dimensions: int, labels: int, sizes: tuple[int, int, int], rng: np.random.Generator
) -> Weights:
    """`sizes` are those of an embedding and of the hidden state, and the number of directions."""
    width, hidden, directions = sizes

    def drawn(*shape: int, scale: float = 0.5) -> Array:
        return rng.normal(0, scale / np.sqrt(max(shape[-2], 1)), shape).astype(np.float32)

    bias = np.zeros((directions, 1, 4 * hidden), np.float32)
    bias[..., hidden : 2 * hidden] = 0.5  # Forget gates start open.
    return {
        "embeddings": np.pad(rng.normal(0, 0.02, (features, width)).astype(np.float32), ((0, 1), (0, 0))),
        "projection": drawn(dimensions, width),
        "input": drawn(directions, width, 4 * hidden),
        "recurrent": drawn(directions, hidden, 4 * hidden),
        "bias": bias,
        "output": drawn(width + directions * hidden, labels),
        "output_bias": np.zeros(labels, np.float32),
        "transitions": np.zeros((labels + 1, labels + 1), np.float32),
    }


def _scores(weights: Weights, batch: Batch, masks: tuple[Array, Array]) -> tuple[Array, Array, Trace]:
    """The label scores, and what they were made from. `masks` drop out parts of the inputs and of the top layer."""
    inputs = batch.vectors @ weights["projection"]
    for rows in batch.features.T:
        inputs += weights["embeddings"].take(rows, axis=0)
    inputs *= masks[0]
    trace = run_lstm(weights, inputs, batch.steps)
    top = np.hstack((inputs, trace.outputs))
    top *= masks[1]
    return top @ weights["output"] + weights["output_bias"], top, trace


def loss_and_gradients(
    weights: Weights, batch: Batch, masks: tuple[Array, Array], chained: bool
) -> tuple[float, Weights]:
    """The negative log likelihood. In place of the embeddings' gradient comes that of each position's sum of them."""
    scores, top, trace = _scores(weights, batch, masks)
    rows, steps, gradients = np.arange(len(scores)), batch.steps, {}
    loss = -float(scores[rows, batch.gold].sum())
    if chained:
        errors, expected, log_total = Chain(weights["transitions"]).posterior(steps, scores, count_moves=True)
        assert expected is not None
        used = np.zeros_like(expected)
        later, earlier = slice(steps.counts[0], None), steps.earlier()
        np.add.at(used, (batch.gold[earlier], batch.gold[later]), 1)
        np.add.at(used[-1], batch.gold[: steps.counts[0]], 1)
        np.add.at(used[:, -1], batch.gold[steps.mirrored()[: steps.counts[0]]], 1)
        loss += log_total - float((used * weights["transitions"]).sum())
        gradients["transitions"], errors = (expected - used).astype(scores.dtype), errors.astype(scores.dtype)
    else:
        highest = scores.max(axis=1, keepdims=True)
        errors = np.exp(scores - highest)
        totals = errors.sum(axis=1, keepdims=True)
        errors /= totals
        loss += float((np.log(totals) + highest).sum())
    errors[rows, batch.gold] -= 1
    gradients |= {"output": top.T @ errors, "output_bias": errors.sum(axis=0)}
    to_top, width = errors @ weights["output"].T * masks[1], trace.inputs.shape[2]
    to_inputs = (to_top[:, :width] + _back_through_lstm(weights, trace, steps, to_top[:, width:], gradients)) * masks[0]
    return loss, gradients | {"projection": batch.vectors.T @ to_inputs, "embeddings": to_inputs}


def _back_through_lstm(weights: Weights, trace: Trace, steps: Steps, to_outputs: Array, gradients: Weights) -> Array:
    """Adds the layer's gradients to `gradients`, and gives that of its inputs."""
    directions, positions, size = trace.hidden.shape
    to_hidden = np.array(
        [part.take(order, axis=0) for part, order in zip(np.hsplit(to_outputs, directions), trace.orders, strict=True)]
    )
    entry, forget, exit_, candidate = np.split(trace.gates, 4, axis=2)
    later, earlier = slice(steps.counts[0], None), steps.earlier()
    before, squashed = np.zeros_like(trace.cells), np.tanh(trace.cells)
    before[:, later] = trace.cells.take(earlier, axis=1)
    # All that does not depend on later steps is worked out for the whole batch at once.
    to_gates = np.empty((directions, positions, 4, size), trace.gates.dtype)
    for index, (gate, factor) in enumerate(((entry, candidate), (forget, before), (exit_, squashed))):
        np.multiply(2 * gate * (1 - gate), factor, out=to_gates[:, :, index])
    np.multiply(1 - candidate * candidate, entry, out=to_gates[:, :, 3])
    through, flat = exit_ * (1 - squashed * squashed), to_gates.reshape(directions, positions, -1)
    backwards = weights["recurrent"].transpose(0, 2, 1).copy()
    carried_state, carried_cell = np.zeros((2, directions, steps.counts[0], size), flat.dtype)
    for count, step in zip(steps.counts[::-1], steps.slices[::-1], strict=True):
        state = to_hidden[:, step] + carried_state[:, :count]
        cell = state * through[:, step] + carried_cell[:, :count]
        to_gates[:, step, :2] *= cell[:, :, None]
        to_gates[:, step, 2] *= state
        to_gates[:, step, 3] *= cell
        carried_state[:, :count], carried_cell[:, :count] = flat[:, step] @ backwards, cell * forget[:, step]
    gradients["input"] = trace.inputs.transpose(0, 2, 1) @ flat
    gradients["recurrent"] = trace.hidden.take(earlier, axis=1).transpose(0, 2, 1) @ flat[:, later]
    gradients["bias"] = flat.sum(axis=1, keepdims=True)
    to_inputs = flat @ weights["input"].transpose(0, 2, 1)
    return np.sum([part.take(order, axis=0) for part, order in zip(to_inputs, trace.orders, strict=True)], axis=0)
