"""The probability of each label at each token, by the forward-backward algorithm over all labels."""

from collections.abc import Callable, Iterator

import numpy as np

from urdutools.arrays.types import Array, Index, Mask, Scores
from urdutools.models.viterbi import Steps, length_batches

_BATCH_CELLS = 1 << 22
_FLOOR = -200.0  # Far below any score that counts, yet exp() of two of them is not zero.


def marginals(inside: Mask, scores_at: Callable[[Index], Scores], transitions: Scores) -> Iterator[tuple[Index, Array]]:
    """Batches of positions and their probabilities (positions, labels).

    Sentences are the runs of `inside`; `scores_at` gives the scores of all labels at some positions.
    """
    states, order = len(transitions), transitions.ndim - 1
    # moves: (kept labels, oldest label, new label), so that a step is one matrix product.
    moves = _exp(transitions, None).reshape(states, -1, states).transpose(1, 0, 2).copy()
    edges = (inside[1:] != inside[:-1]).nonzero()[0] + 1
    starts, lengths = edges[::2], edges[1::2] - edges[::2]
    for batch in length_batches(lengths, len(lengths), _BATCH_CELLS // states**order):
        steps = Steps(starts.take(batch), lengths.take(batch))
        weights = np.pad(_exp(scores_at(steps.positions), 1), ((0, 0), (0, 1)))
        yield steps.positions, _forward_backward(steps, weights, moves)[:, :-1]


def _exp(scores: Scores, axis: int | None) -> Array:
    shifted = scores.astype(np.float64) - scores.max(axis=axis, keepdims=True)
    return np.where(np.isinf(shifted), 0.0, np.exp(np.maximum(shifted, _FLOOR)))


def _forward_backward(steps: Steps, weights: Array, moves: Array) -> Array:
    kept, states, _ = moves.shape
    forward = np.zeros((steps.counts[0], kept * states))
    forward[:, -1] = 1  # Every label of the first state is the sentence boundary.
    forwards = []
    for count, step in zip(steps.counts, steps.slices, strict=True):
        moved = forward[:count].reshape(count, states, kept).transpose(2, 0, 1) @ moves
        forward = (moved * weights[step]).transpose(1, 0, 2).reshape(count, -1)
        forward /= forward.sum(axis=1, keepdims=True)
        forwards.append(forward)

    result = np.empty_like(weights)
    closing = moves[:, :, -1].T.ravel()
    backward = np.empty((steps.counts[0], kept * states))
    backward[:] = closing
    for count, step, forward in zip(steps.counts[::-1], steps.slices[::-1], forwards[::-1], strict=True):
        joint = (forward * backward[:count]).reshape(count, kept, states).sum(axis=1)
        result[step] = joint / joint.sum(axis=1, keepdims=True)
        ahead = backward[:count].reshape(count, kept, states).transpose(1, 0, 2) * weights[step]
        behind = (ahead @ moves.transpose(0, 2, 1)).transpose(1, 2, 0).reshape(count, -1)
        backward[:count] = behind / behind.sum(axis=1, keepdims=True)
    return result
