"""The probability of each label at each token, by the forward-backward algorithm over all labels."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from urdutools.arrays.batches import Steps, length_batches, runs
from urdutools.arrays.types import Array, Index, Mask, Scores

_BATCH_CELLS = 1 << 22
_FLOOR = -200.0  # Far below any score that counts, yet exp() of two of them is not zero.


class Posterior(NamedTuple):
    labels: Array  # (positions, labels)
    moves: Array | None  # The expected uses of each transition, if they were asked for.
    log_total: float  # The logarithm of the summed exp(score) of all paths, over all sentences.


def marginals(inside: Mask, scores_at: Callable[[Index], Scores], transitions: Scores) -> Iterator[tuple[Index, Array]]:
    """Batches of positions and their probabilities (positions, labels).

    Sentences are the runs of `inside`; `scores_at` gives the scores of all labels at some positions.
    """
    starts, lengths = runs(inside)
    chain = Chain(transitions)
    for batch in length_batches(lengths, len(lengths), _BATCH_CELLS // len(transitions) ** (transitions.ndim - 1)):
        steps = Steps(starts.take(batch), lengths.take(batch))
        yield steps.positions, chain.posterior(steps, scores_at(steps.positions)).labels


def _exp(shifted: Array) -> Array:
    return np.where(np.isinf(shifted), 0.0, np.exp(np.maximum(shifted.astype(np.float64), _FLOOR)))


class Chain:
    def __init__(self, transitions: Scores) -> None:
        self._shape, self._shift = transitions.shape, float(transitions.max())
        # moves: (kept labels, oldest label, new label), so that a step is one matrix product.
        states = len(transitions)
        self._moves = _exp(transitions - self._shift).reshape(states, -1, states).transpose(1, 0, 2).copy()

    def posterior(self, steps: Steps, scores: Scores, count_moves: bool = False) -> Posterior:
        """`scores` is (positions, labels), in the order of `steps`."""
        moves, shifts, sentences = self._moves, scores.max(axis=1, keepdims=True), steps.counts[0]
        kept, states, _ = moves.shape
        weights = np.pad(_exp(scores - shifts), ((0, 0), (0, 1)))
        forwards = [np.zeros((sentences, kept * states))]
        forwards[0][:, -1] = 1  # Every label of the first state is the sentence boundary.
        sums = []
        for count, step in zip(steps.counts, steps.slices, strict=True):
            moved = forwards[-1][:count].reshape(count, states, kept).transpose(2, 0, 1) @ moves
            forward = (moved * weights[step]).transpose(1, 0, 2).reshape(count, -1)
            sums.append(forward.sum(axis=1, keepdims=True))
            forwards.append(forward / sums[-1])

        # Each run's last state, which still has to reach the boundary.
        closing = moves[:, :, -1].T.ravel()
        lasts = np.concatenate([f[going:] for f, going in zip(forwards[:0:-1], [0, *steps.counts[:0:-1]], strict=True)])
        sums.append(lasts @ closing[:, None])
        backward, result, used = closing / sums[-1], np.empty_like(weights), np.zeros_like(moves)
        for number in range(len(steps.counts) - 1, -1, -1):
            count, step = steps.counts[number], steps.slices[number]
            result[step] = (forwards[number + 1] * backward[:count]).reshape(count, kept, states).sum(axis=1)
            ahead = backward[:count].reshape(count, kept, states).transpose(1, 0, 2) * (weights[step] / sums[number])
            if count_moves:
                used += forwards[number][:count].reshape(count, states, kept).transpose(2, 1, 0) @ ahead
            backward[:count] = (ahead @ moves.transpose(0, 2, 1)).transpose(1, 2, 0).reshape(count, -1)
        used[:, :, -1] += (lasts / sums[-1]).sum(axis=0).reshape(states, kept).T
        log_total = (
            np.log(np.concatenate(sums)).sum() + shifts.sum(dtype=np.float64) + self._shift * (len(scores) + sentences)
        )
        expected = (used * moves).transpose(1, 0, 2).reshape(self._shape) if count_moves else None
        return Posterior(result[:, :-1], expected, float(log_total))
