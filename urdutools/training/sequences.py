"""What the learners that descend a gradient, a batch of sentences at a time, have in common."""

import numpy as np

from urdutools.arrays.batches import Steps
from urdutools.arrays.types import Array, Index

_LEAST_BATCHES = 30
_LENGTH_JITTER = (0.8, 1.2)  # So that the sentences are grouped anew each time.


def shuffled_batches(lengths: Index, most_tokens: int, rng: np.random.Generator) -> list[Index]:
    """Sentences of like length go together, longest first, so that few steps are nearly empty."""
    order = np.argsort(-lengths * rng.uniform(*_LENGTH_JITTER, len(lengths)))
    size = max(min(most_tokens, lengths.sum() // _LEAST_BATCHES), 1)
    batches = np.split(order, np.diff(lengths[order].cumsum() // size).nonzero()[0] + 1)
    shuffled = [batches[number] for number in rng.permutation(len(batches))]
    return [batch[np.argsort(-lengths[batch], kind="stable")] for batch in shuffled]


def observed_moves(steps: Steps, targets: Array) -> Array:
    """How often the labels use each transition: (from, to), where the last of each is the sentence's boundary.

    `targets` is each position's probabilities of the labels, in the order of `steps`.
    """
    sentence_count = steps.counts[0]
    label_count = targets.shape[1]
    moves = np.zeros((label_count + 1, label_count + 1))
    moves[:-1, :-1] = targets[steps.earlier()].T @ targets[sentence_count:]
    moves[-1, :-1] = targets[:sentence_count].sum(axis=0)
    moves[:-1, -1] = targets[steps.mirrored()[:sentence_count]].sum(axis=0)
    return moves
