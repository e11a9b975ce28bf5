"""Finds the best labels of a whole block at once, for a Markov chain of any order.

Tokens with one candidate cut the lattice into short runs. The runs are sorted by length and
advance together, so the steps taken in Python number the longest run's tokens, not the block's.
"""

from typing import NamedTuple

import numpy as np

from urdutools.arrays.batches import Steps, length_batches, runs
from urdutools.arrays.types import Index, Mask, Scores
from urdutools.models.scorers.scorer import Emissions

# These bound a batch's memory: the scores of one step's transitions, and those of all steps' states.
_MOST_STEP_SCORES = 1 << 20
_MOST_BATCH_SCORES = 1 << 23
_FEW_RUNS = 100  # For more, several whole-array steps are quicker than numpy's argmax down so short an axis.
_RESCALE_STEPS = 64  # Scores are brought back to zero this often, which keeps float32 exact enough in a long run.


class _States(NamedTuple):
    """The lattice at one step. A state is a choice of candidate at each of the last `order` positions.

    Both arrays have a candidate axis for each of those positions, oldest first, and then an axis of runs.
    """

    scores: Scores  # Of the best path into the state.
    offsets: Index  # Where the transitions out of the state start in the flattened table.


def viterbi(candidates: Index, emissions: Emissions, transitions: Scores) -> Index:
    """The best label of each position.

    Position `i` may take the labels `candidates[i]`, a row filled up with repeats of its first.
    At least `order` positions at either end have only one.
    """
    order = transitions.ndim - 1
    width = candidates.shape[1]
    most_runs = _MOST_STEP_SCORES // width ** (order + 1)
    most_tokens = _MOST_BATCH_SCORES // width**order
    labels = candidates[:, 0].astype(np.intp)
    starts, lengths = runs(_undecided(candidates, order))
    for batch in length_batches(lengths, most_runs, most_tokens):
        steps = Steps(starts.take(batch), lengths.take(batch))
        by_row = candidates.take(steps.positions, axis=0)
        # choices, and their emission scores: (candidates, rows of `steps`)
        if _is_unpruned(by_row, transitions):
            # One column serves all rows, so a step looks its transitions up only once.
            choices = np.arange(width)[:, None]
            scores = emissions(steps.positions, None)
        else:
            choices = np.ascontiguousarray(by_row.T, np.intp)
            scores = emissions(steps.positions, choices)
        # No name holds the lattice, so that it is freed before the next batch's is built.
        _trace_back(_forward(steps, choices, scores, transitions, labels), steps, choices, transitions, labels)
    return labels


def _is_unpruned(candidates: Index, transitions: Scores) -> bool:
    """Whether every row lists all the labels, in order."""
    width = candidates.shape[1]
    return width == len(transitions) - 1 and bool((candidates == np.arange(width, dtype=candidates.dtype)).all())


def _undecided(candidates: Index, order: int) -> Mask:
    """A state holds the last `order` labels, so a run lasts until all of them are certain but the oldest."""
    second = min(1, candidates.shape[1] - 1)
    ambiguous = candidates[:, second] != candidates[:, 0]
    undecided = ambiguous.copy()
    for lag in range(1, order):
        undecided[lag:] |= ambiguous[:-lag]
    return undecided


def _opening_states(starts: Index, transitions: Scores, labels: Index) -> _States:
    """The one state before each run, whose labels are all certain."""
    order = transitions.ndim - 1
    label_count = len(transitions)
    offsets = np.zeros((1,) * order + (len(starts),), np.intp)
    for lag in range(1, order + 1):
        offsets += labels.take(starts - lag) * label_count**lag
    return _States(np.zeros(offsets.shape, np.float32), offsets)


def _forward(
    steps: Steps, choices: Index, emission_scores: Scores, transitions: Scores, labels: Index
) -> list[_States]:
    """The states of every step. No back-pointers are kept: finding the best path's few again is quicker."""
    order = transitions.ndim - 1
    label_count = len(transitions)
    table = transitions.ravel()
    oldest_label_stride = label_count**order
    scores, offsets = _opening_states(steps.positions[steps.slices[0]], transitions, labels)
    lattice = []
    for step, (run_count, rows) in enumerate(zip(steps.counts, steps.slices, strict=True), start=1):
        new_labels = choices if choices.shape[1] == 1 else choices[:, rows]
        offsets = offsets[..., None, :run_count]
        # path_scores: a state's axes, then the new candidate, then runs. The maximum is over the oldest candidate.
        path_scores = table.take(offsets + new_labels, mode="clip") + scores[..., None, :run_count]
        scores = np.maximum.reduce(path_scores)
        scores += emission_scores[:, rows]
        if step % _RESCALE_STEPS == 0:
            scores -= scores.reshape(-1, run_count).max(axis=0)
        # An offset has a state's labels as its digits. The oldest drops out, and the new one is appended.
        digits = offsets[0] % oldest_label_stride + new_labels if order > 1 else new_labels
        offsets = digits * label_count
        lattice.append(_States(scores, offsets))
    return lattice


def _trace_back(lattice: list[_States], steps: Steps, choices: Index, transitions: Scores, labels: Index) -> None:
    """Writes the best path into `labels`.

    Going back, all of a state's labels but the oldest are known, and so is the label after it.
    Each step therefore decides the oldest.
    """
    lag = transitions.ndim - 2  # How far a state's oldest label lies behind its newest.
    table = transitions.ravel()
    if choices.shape[1] == 1:
        choices = np.broadcast_to(choices, (len(choices), len(steps.positions)))
    next_labels = labels[1:]
    all_runs = np.arange(steps.counts[0])
    # The candidates picked for the state's newer labels, oldest first. A run ends in certain ones, numbered 0.
    newer_picks = np.zeros((lag, len(all_runs)), np.intp)
    for step in reversed(range(lag, len(lattice))):
        run_count = steps.counts[step]
        run_numbers = all_runs[:run_count]
        positions = steps.positions[steps.slices[step]]
        scores, offsets = lattice[step]
        if lag:
            agreeing = (slice(None), *newer_picks[:, :run_count], run_numbers)
            scores = scores[agreeing]
            offsets = offsets[agreeing]
        # path_scores: (oldest candidates, runs)
        path_scores = table.take(offsets + next_labels.take(positions), mode="clip")
        path_scores += scores
        picks = _best_rows(path_scores)
        first_row = steps.slices[step - lag].start
        oldest_rows = slice(first_row, first_row + run_count)
        labels[steps.positions[oldest_rows]] = choices[:, oldest_rows][picks, run_numbers]
        if lag:
            newer_picks[1:, :run_count] = newer_picks[:-1, :run_count]
            newer_picks[0, :run_count] = picks


def _best_rows(scores: Scores) -> Index:
    """An argmax down each column of `scores` (candidates, runs), which gives a tie to the last."""
    if scores.shape[1] < _FEW_RUNS:
        return len(scores) - 1 - scores[::-1].argmax(axis=0)
    is_best = scores == np.maximum.reduce(scores)
    row_numbers = np.arange(len(scores), dtype=np.int16)[:, None]
    return np.maximum.reduce(is_best * row_numbers).astype(np.intp)
