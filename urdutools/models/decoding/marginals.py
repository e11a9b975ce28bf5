"""The probability of each label at each token, by the forward-backward algorithm over all labels."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from urdutools.arrays.batches import Steps, length_batches, runs
from urdutools.arrays.types import Array, Index, Mask, Scores

_MOST_BATCH_STATES = 1 << 22  # Keeps a batch's forward probabilities to 32 MB.
_MOST_BATCH_TOKENS = 20_000  # With few states, a step's arrays then stay in the processor's cache.
_FLOOR = -200.0  # Far below any transition that counts, yet some path always has a weight above zero.


class Posterior(NamedTuple):
    labels: Array  # (positions, labels)
    moves: Array | None  # The expected uses of each transition, if they were asked for.
    log_total: float  # The logarithm of the summed exp(score) of all paths, over all sentences.


class _Forward(NamedTuple):
    """The forward pass. Its probabilities are scaled to sum to one in each sentence at each step."""

    alphas: list[Array]  # Before the first step, and after each: (states, sentences still going).
    scales: list[Array]  # What each step's were divided by: (sentences still going,).
    final_alphas: Array  # Those after each sentence's last token: (states, sentences).
    final_scales: Array  # The weight of going from there to the boundary: (sentences,).


def marginals(inside: Mask, scores_at: Callable[[Index], Scores], transitions: Scores) -> Iterator[tuple[Index, Array]]:
    """Batches of positions and their probabilities (positions, labels).

    Sentences are the runs of `inside`; `scores_at` gives the scores of all labels at some positions.
    """
    starts, lengths = runs(inside)
    chain = Chain(transitions)
    order = transitions.ndim - 1
    most_tokens = min(_MOST_BATCH_STATES // len(transitions) ** order, _MOST_BATCH_TOKENS)
    for batch in length_batches(lengths, len(lengths), most_tokens):
        steps = Steps(starts.take(batch), lengths.take(batch))
        yield steps.positions, chain.posterior(steps, scores_at(steps.positions)).labels


class Chain:
    """A Markov chain of any order, whose last label is the sentence boundary.

    A state is the last `order` labels. A step drops the oldest, keeps the others and adds a new one,
    so an axis of states is read as (oldest, kept) before a step and as (kept, new) after it.
    """

    def __init__(self, transitions: Scores) -> None:
        label_count = len(transitions)
        self._shape = transitions.shape
        self._highest_transition = float(transitions.max())
        # The chain is in float64, as in float32 a probability's third decimal could depend on the rest of its batch.
        shifted = np.maximum(transitions - self._highest_transition, _FLOOR, dtype=np.float64)
        weights = np.exp(shifted).reshape(label_count, -1, label_count)  # (oldest, kept, new)
        # With the kept labels first, a step is one matrix product.
        self._moves_on = weights.transpose(1, 2, 0).copy()  # (kept, new, oldest)
        self._moves_back = weights.transpose(1, 0, 2).copy()  # (kept, oldest, new)
        self._to_boundary = weights[:, :, -1].ravel()  # (states,)

    def posterior(self, steps: Steps, scores: Scores, count_moves: bool = False) -> Posterior:
        """`scores` is (positions, labels), in the order of `steps`."""
        # From here on the long axis is the last, along which numpy is quickest.
        shifted = scores.T.copy()
        highest_scores = np.maximum.reduce(shifted)
        shifted -= highest_scores
        emissions = np.empty((self._shape[-1], len(scores)))
        emissions[:-1] = np.exp(shifted, out=shifted)
        emissions[-1] = 0  # No token is the boundary.
        forward = self._forward(steps, emissions)
        probabilities, expected_moves = self._backward(steps, emissions, forward, count_moves)

        # The total is the product of the scales, times all that was taken out of the scores before exp().
        move_count = len(scores) + steps.counts[0]
        log_total = np.log(np.concatenate([*forward.scales, forward.final_scales])).sum()
        log_total += highest_scores.sum(dtype=np.float64)
        log_total += self._highest_transition * move_count
        return Posterior(probabilities[:-1].T, expected_moves, float(log_total))

    def _forward(self, steps: Steps, emissions: Array) -> _Forward:
        kept, labels, _ = self._moves_on.shape
        alpha = np.zeros((kept * labels, steps.counts[0]))
        alpha[-1] = 1  # Every label of the first state is the sentence boundary.
        alphas = [alpha]
        scales = []
        ones = np.ones(kept * labels)  # A product with these is quicker than a sum.
        for count, rows in zip(steps.counts, steps.slices, strict=True):
            before = alpha[:, :count].reshape(labels, kept, count).swapaxes(0, 1)  # (kept, oldest, sentences)
            after = self._moves_on @ before  # (kept, new, sentences)
            after *= emissions[:, rows]
            alpha = after.reshape(-1, count)
            scale = ones @ alpha
            alpha *= 1 / scale
            alphas.append(alpha)
            scales.append(scale)

        # The sentences that end at a step are its last ones, and the longest sentences come first.
        going_on = [*steps.counts[1:], 0]
        ending = [alpha[:, count:] for alpha, count in zip(alphas[1:], going_on, strict=True)]
        final_alphas = np.concatenate(ending[::-1], axis=1)
        return _Forward(alphas, scales, final_alphas, self._to_boundary @ final_alphas)

    def _backward(
        self, steps: Steps, emissions: Array, forward: _Forward, count_moves: bool
    ) -> tuple[Array, Array | None]:
        """The probabilities (labels, positions) and, if asked for, the expected uses of each transition."""
        kept, labels, _ = self._moves_back.shape
        beta = self._to_boundary[:, None] / forward.final_scales  # (states, sentences)
        beta_after = beta.reshape(kept, labels, -1)
        beta_before = beta.reshape(labels, kept, -1).swapaxes(0, 1)  # (kept, oldest, sentences)
        probabilities = np.empty_like(emissions)
        around_moves = np.zeros_like(self._moves_back)  # For each move, the summed weight of all before and after it.
        for step in reversed(range(len(steps.counts))):
            count = steps.counts[step]
            rows = steps.slices[step]
            step_alpha = forward.alphas[step + 1].reshape(kept, labels, count)
            step_beta = beta_after[:, :, :count]
            np.einsum("kns,kns->ns", step_alpha, step_beta, out=probabilities[:, rows])  # Sums over the kept labels.
            after = step_beta * emissions[:, rows]  # (kept, new, sentences)
            after *= 1 / forward.scales[step]
            if count_moves:
                before = forward.alphas[step][:, :count].reshape(labels, kept, count).swapaxes(0, 1)
                around_moves += before @ after.swapaxes(1, 2)
            np.matmul(self._moves_back, after, out=beta_before[:, :, :count])
        if not count_moves:
            return probabilities, None
        before_boundary = (forward.final_alphas / forward.final_scales).sum(axis=1)
        around_moves[:, :, -1] += before_boundary.reshape(labels, kept).T
        expected_moves = (around_moves * self._moves_back).transpose(1, 0, 2)
        return probabilities, expected_moves.reshape(self._shape)
