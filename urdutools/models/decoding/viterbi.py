"""Finds the best labels of a whole block at once, for a Markov chain of any order.

Tokens with one candidate cut the lattice into short runs. The runs are sorted by length and
advance together, so the steps taken in Python number the longest run's tokens, not the block's.
"""

import numpy as np

from urdutools.arrays.batches import Steps, length_batches, runs
from urdutools.arrays.types import Index, Scores
from urdutools.models.scorers.scorer import Emissions

_STEP_CELLS = 1 << 21
_BATCH_CELLS = 1 << 23


def viterbi(candidates: Index, emissions: Emissions, transitions: Scores) -> Index:
    """The best label of each position.

    Position `i` may take the labels `candidates[i]`, a row filled up with repeats of its first.
    At least `order` positions at either end have only one.
    """
    order, width = transitions.ndim - 1, candidates.shape[1]
    labels = candidates[:, 0].astype(np.intp)
    ambiguous = candidates[:, min(1, width - 1)] != candidates[:, 0]
    # A state holds the last `order` labels, so a run lasts until all of them are certain but the oldest.
    active = ambiguous.copy()
    for lag in range(1, order):
        active[lag:] |= ambiguous[:-lag]
    starts, lengths = runs(active)
    for batch in length_batches(lengths, _STEP_CELLS // width ** (order + 1), _BATCH_CELLS // width**order):
        steps = Steps(starts.take(batch), lengths.take(batch))
        choices = np.ascontiguousarray(candidates.take(steps.positions, axis=0).T, np.intp)
        _decode(steps, choices, emissions(steps.positions, choices), transitions, labels)
    return labels


def _decode(steps: Steps, choices: Index, scores: Scores, transitions: Scores, labels: Index) -> None:
    """Writes the best of `choices` (candidates, positions) into `labels`."""
    order, states, flat = transitions.ndim - 1, len(transitions), transitions.ravel()
    starts = steps.positions[steps.slices[0]]
    # history: where each state's row of `flat` starts, (candidates,) * order + (runs,). best: its best score.
    history = sum(labels.take(starts - lag) * states**lag for lag in range(1, order + 1))
    history = np.reshape(history, (1,) * order + (-1,))
    best = np.zeros(history.shape, np.float32)
    trail = []
    for number, (count, step) in enumerate(zip(steps.counts, steps.slices, strict=True)):
        paths = history[..., None, :count] + choices[:, step]
        totals = flat.take(paths, mode="clip")
        totals += best[..., None, :count]
        best = np.maximum.reduce(totals)
        best += scores[:, step]
        if number % 64 == 63:  # Keeps float32 exact enough in a long run.
            best -= best.reshape(-1, count).max(axis=0)
        history = ((history[0, ..., None, :count] % states**order if order > 1 else 0) + choices[:, step]) * states
        trail.append((best, history))

    # Going back, all of a state's labels but the oldest are known, and so is the label after it.
    picks = np.zeros((order - 1, steps.counts[0]), np.intp)
    members, ranks = np.arange(steps.counts[0]), np.arange(len(choices), dtype=np.int16)[:, None]
    for number in range(len(trail) - 1, order - 2, -1):
        count, positions = steps.counts[number], steps.positions[steps.slices[number]]
        best, history = trail[number]
        if order > 1:
            known = (slice(None), *picks[:, :count], members[:count])
            best, history = best[known], history[known]
        totals = flat.take(history + labels.take(positions + 1), mode="clip")
        totals += best
        # The same as argmax, which is slow along a short first axis.
        pick = np.maximum.reduce((totals == np.maximum.reduce(totals)) * ranks).astype(np.intp)
        oldest = steps.slices[number - order + 1].start
        labels[positions - (order - 1)] = choices.take(pick * choices.shape[1] + members[:count] + oldest)
        if order > 1:
            picks[1:, :count], picks[0, :count] = picks[:-1, :count], pick
