"""The LSTM tagger's loss and its gradients.

A name `d_x` is the gradient of the loss with respect to `x`, and has its shape.
"""

from typing import NamedTuple

import numpy as np

from urdutools.arrays.batches import Steps
from urdutools.arrays.types import Array, Index
from urdutools.models.decoding.marginals import Chain
from urdutools.models.scorers.recurrent import (
    CANDIDATE,
    FORGET_GATE,
    GATE_COUNT,
    INPUT_GATE,
    OUTPUT_GATE,
    Trace,
    gate_columns,
    reordered,
    run_lstm,
)
from urdutools.training.sequences import observed_moves

Weights = dict[str, Array]

# Weights start small, so that no gate is saturated. A matrix's are also divided by the root of its number of inputs.
_MATRIX_DEVIATION = 0.5
_EMBEDDING_DEVIATION = 0.02
_FORGET_BIAS = 0.5  # Forget gates start open.


class Batch(NamedTuple):
    """Sentences, with a row for each of the positions of `steps`."""

    steps: Steps
    features: Index  # (positions, templates), into the embeddings, whose last row stays zero.
    vectors: Array  # (positions, dimensions), the fixed word vectors.
    targets: Array  # (positions, labels), the probabilities to be learnt.


def initial_weights(
    features: int, dimensions: int, labels: int, sizes: tuple[int, int, int], rng: np.random.Generator
) -> Weights:
    """`sizes` are those of an embedding and of the hidden state, and the number of directions."""
    embedding_size, hidden_size, directions = sizes
    gates_size = GATE_COUNT * hidden_size

    def random_matrix(*shape: int) -> Array:
        input_count = max(shape[-2], 1)
        return rng.normal(0, _MATRIX_DEVIATION / np.sqrt(input_count), shape).astype(np.float32)

    embeddings = np.zeros((features + 1, embedding_size), np.float32)
    embeddings[:-1] = rng.normal(0, _EMBEDDING_DEVIATION, (features, embedding_size))
    bias = np.zeros((directions, 1, gates_size), np.float32)
    bias[..., gate_columns(FORGET_GATE, hidden_size)] = _FORGET_BIAS
    return {
        "embeddings": embeddings,
        "projection": random_matrix(dimensions, embedding_size),
        "input": random_matrix(directions, embedding_size, gates_size),
        "recurrent": random_matrix(directions, hidden_size, gates_size),
        "bias": bias,
        "output": random_matrix(embedding_size + directions * hidden_size, labels),
        "output_bias": np.zeros(labels, np.float32),
        "transitions": np.zeros((labels + 1, labels + 1), np.float32),
    }


def loss_and_gradients(
    weights: Weights, batch: Batch, masks: tuple[Array, Array], chained: bool
) -> tuple[float, Weights]:
    """The negative log likelihood. In place of the embeddings' gradient comes that of each position's sum of them.

    `masks` drop out parts of the inputs and of the top layer. If `chained`, the last layer is a CRF, not a softmax.
    """
    input_mask, top_mask = masks
    inputs = _embedded(weights, batch)  # (positions, embedding)
    inputs *= input_mask
    trace = run_lstm(weights, inputs, batch.steps)
    top = np.hstack((inputs, trace.outputs))  # (positions, embedding + directions * hidden)
    top *= top_mask
    scores = top @ weights["output"] + weights["output_bias"]  # (positions, labels)

    gradients: Weights = {}
    if chained:
        normaliser, d_scores, gradients["transitions"] = _crf(scores, weights["transitions"], batch)
    else:
        normaliser, d_scores = _softmax(scores)
    loss = normaliser - float((scores * batch.targets).sum())
    d_scores -= batch.targets  # From each label's probability to its error.

    gradients["output"] = top.T @ d_scores
    gradients["output_bias"] = d_scores.sum(axis=0)
    d_top = d_scores @ weights["output"].T * top_mask
    d_direct_inputs, d_outputs = np.hsplit(d_top, [inputs.shape[1]])
    d_lstm_inputs, lstm_gradients = _back_through_lstm(weights, trace, batch.steps, d_outputs)
    d_inputs = (d_direct_inputs + d_lstm_inputs) * input_mask
    gradients |= lstm_gradients
    gradients["projection"] = batch.vectors.T @ d_inputs
    gradients["embeddings"] = d_inputs
    return loss, gradients


def _embedded(weights: Weights, batch: Batch) -> Array:
    """Each position's projected word vector, plus the embeddings of its features."""
    inputs = batch.vectors @ weights["projection"]
    for template_features in batch.features.T:
        inputs += weights["embeddings"].take(template_features, axis=0)
    return inputs


def _softmax(scores: Array) -> tuple[float, Array]:
    """The summed logarithms of the positions' totals, and each label's probability."""
    highest = scores.max(axis=1, keepdims=True)
    probabilities = np.exp(scores - highest)
    totals = probabilities.sum(axis=1, keepdims=True)
    probabilities /= totals
    return float((np.log(totals) + highest).sum()), probabilities


def _crf(scores: Array, transitions: Array, batch: Batch) -> tuple[float, Array, Array]:
    """The log total less the gold transitions' score, each label's probability, and the transitions' gradient."""
    probabilities, expected_moves, log_total = Chain(transitions).posterior(batch.steps, scores, count_moves=True)
    assert expected_moves is not None
    gold_moves = observed_moves(batch.steps, batch.targets)
    gold_score = float((gold_moves * transitions).sum())
    d_transitions = expected_moves - gold_moves
    return log_total - gold_score, probabilities.astype(scores.dtype, order="C"), d_transitions.astype(scores.dtype)


def _back_through_lstm(weights: Weights, trace: Trace, steps: Steps, d_outputs: Array) -> tuple[Array, Weights]:
    """The gradient of the layer's inputs, and those of its weights."""
    directions = len(trace.orders)
    d_hidden = np.array(reordered(np.hsplit(d_outputs, directions), trace.orders))
    d_gates = _back_through_time(weights["recurrent"], trace, steps, d_hidden)
    previous_hidden = trace.hidden.take(steps.earlier(), axis=1)
    after_first_step = slice(steps.counts[0], None)
    gradients = {
        "input": trace.inputs.transpose(0, 2, 1) @ d_gates,
        "recurrent": previous_hidden.transpose(0, 2, 1) @ d_gates[:, after_first_step],
        "bias": d_gates.sum(axis=1, keepdims=True),
    }
    d_inputs = d_gates @ weights["input"].transpose(0, 2, 1)
    return np.sum(reordered(d_inputs, trace.orders), axis=0), gradients


def _back_through_time(recurrent: Array, trace: Trace, steps: Steps, d_outputs: Array) -> Array:
    """The gradient of the gates before their activation: (directions, positions, gates * hidden)."""
    directions, positions, hidden_size = trace.hidden.shape
    input_gate, forget_gate, output_gate, candidate = np.split(trace.gates, GATE_COUNT, axis=2)
    squashed_cells = np.tanh(trace.cells)
    previous_cells = np.zeros_like(trace.cells)
    previous_cells[:, steps.counts[0] :] = trace.cells.take(steps.earlier(), axis=1)

    # All that does not depend on later steps is worked out for the whole batch at once.
    d_gates = np.empty((directions, positions, GATE_COUNT, hidden_size), trace.gates.dtype)
    np.multiply(_sigmoid_slope(input_gate), candidate, out=d_gates[:, :, INPUT_GATE])
    np.multiply(_sigmoid_slope(forget_gate), previous_cells, out=d_gates[:, :, FORGET_GATE])
    np.multiply(_sigmoid_slope(output_gate), squashed_cells, out=d_gates[:, :, OUTPUT_GATE])
    np.multiply(_tanh_slope(candidate), input_gate, out=d_gates[:, :, CANDIDATE])
    hidden_per_cell = output_gate * _tanh_slope(squashed_cells)

    d_gates_side_by_side = d_gates.reshape(directions, positions, -1)  # A view, which follows `d_gates`.
    recurrent_back = recurrent.transpose(0, 2, 1).copy()
    # What the step after hands back. It is still zero for a sentence that ends at this step.
    d_hidden_carried = np.zeros((directions, steps.counts[0], hidden_size), d_gates.dtype)
    d_cell_carried = np.zeros_like(d_hidden_carried)
    for count, rows in zip(reversed(steps.counts), reversed(steps.slices), strict=True):
        d_hidden = d_outputs[:, rows] + d_hidden_carried[:, :count]
        d_cell = d_hidden * hidden_per_cell[:, rows] + d_cell_carried[:, :count]
        d_gates[:, rows, INPUT_GATE : FORGET_GATE + 1] *= d_cell[:, :, None]
        d_gates[:, rows, OUTPUT_GATE] *= d_hidden
        d_gates[:, rows, CANDIDATE] *= d_cell
        d_hidden_carried[:, :count] = d_gates_side_by_side[:, rows] @ recurrent_back
        d_cell_carried[:, :count] = d_cell * forget_gate[:, rows]
    return d_gates_side_by_side


def _sigmoid_slope(value: Array) -> Array:
    """Where the function has this value. The layer takes the sigmoid of 2x, hence the 2."""
    return 2 * value * (1 - value)


def _tanh_slope(value: Array) -> Array:
    return 1 - value * value
