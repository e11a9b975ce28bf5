"""Fits a sparse linear-chain CRF to each token's probabilities of the labels, by stochastic gradient descent.

crfsuite takes only one label for a token, weighs all tokens alike, and needs hours for millions of them.
"""

from typing import Any, NamedTuple

import numpy as np

from urdutools.arrays.batches import Steps
from urdutools.arrays.types import Array, Index, Mask
from urdutools.errors import extra
from urdutools.models.decoding.marginals import Chain
from urdutools.models.model import Model
from urdutools.training.examples import Examples
from urdutools.training.features import Features, find_features, linear_model
from urdutools.training.sequences import observed_moves, shuffled_batches

_BATCH_TOKENS = 3000
_LEAST_USES = 2  # A feature that occurs once gets no weights.
# All weights learn at first. Then the most telling are kept, and these learn to do without the others.
_DENSE_EPOCHS = 2
_SPARSE_EPOCHS = 2
_RATE = 0.3  # Of Adagrad.
_SLOWING_EPOCHS = 1.5  # Over the last so many, the rate falls to zero.
# These keep Adagrad's first steps small.
_INITIAL_SQUARES = 0.06
_INITIAL_MOVE_SQUARES = 100.0
_LEAST_CURVATURE = 1e-3


class _Batch(NamedTuple):
    steps: Steps
    features: Index  # The distinct features of its tokens.
    uses: Any  # A sparse matrix, (tokens, those features).


def fit(examples: Examples, most_weights: int) -> Model:
    rng = np.random.default_rng(examples.settings.seed)
    features = find_features(examples)
    batches = _batches(examples, features, rng)
    student = _Student(examples, len(features.keys))
    epochs = _DENSE_EPOCHS + _SPARSE_EPOCHS
    for epoch in range(epochs):
        if epoch == _DENSE_EPOCHS:
            student.keep_only(most_weights)
        for done, number in enumerate(rng.permutation(len(batches))):
            epochs_left = epochs - epoch - done / len(batches)
            student.learn(batches[number], _RATE * min(1, epochs_left / _SLOWING_EPOCHS))
    model = linear_model(features, student.weights, student.transitions[:-1, :-1])
    model.arrays["transitions"] = student.transitions  # Unlike crfsuite's, they also score a sentence's ends.
    model.header.settings = {"algorithm": "adagrad", "epochs": epochs, "most weights": most_weights}
    return model


def _batches(examples: Examples, features: Features, rng: np.random.Generator) -> list[_Batch]:
    sparse = extra("scipy.sparse", "svm")
    bounds = examples.corpus.bounds
    lengths = np.diff(bounds)
    ids = np.ascontiguousarray(features.ids)
    is_common = np.bincount(ids.ravel()) >= _LEAST_USES
    batches = []
    for sentences in shuffled_batches(lengths, _BATCH_TOKENS, rng):
        steps = Steps(bounds[sentences], lengths[sentences])
        used = ids[steps.positions].ravel()
        distinct, columns = np.unique(used, return_inverse=True)
        row_starts = np.arange(0, len(used) + 1, ids.shape[1])
        uses = sparse.csr_matrix((is_common[used].astype(np.float32), columns, row_starts))
        batches.append(_Batch(steps, distinct, uses))
    return batches


class _Student:
    """The weights (features, labels) and the transitions, with what Adagrad and the choice of weights need."""

    def __init__(self, examples: Examples, feature_count: int) -> None:
        label_count = len(examples.labels)
        self._examples = examples
        self.weights = np.zeros((feature_count, label_count), np.float32)
        self.transitions = np.zeros((label_count + 1, label_count + 1), np.float32)
        self._squares = np.full(feature_count, _INITIAL_SQUARES, np.float32)  # One sum for each feature.
        self._move_squares = np.full_like(self.transitions, _INITIAL_MOVE_SQUARES)
        self._curvatures = np.full_like(self.weights, _LEAST_CURVATURE)  # Of the loss, along each weight.
        self._kept: Mask | None = None

    def learn(self, batch: _Batch, rate: float) -> None:
        targets = self._examples.targets(batch.steps.positions)
        weights = self.weights.take(batch.features, axis=0)
        posterior = Chain(self.transitions).posterior(batch.steps, batch.uses @ weights, count_moves=True)
        errors = np.ascontiguousarray(posterior.labels, np.float32) - targets
        token_weights = self._examples.weights[batch.steps.positions, None].astype(np.float32)
        gradient = batch.uses.T @ (errors * token_weights)
        if self._kept is None:
            self._curvatures[batch.features] += batch.uses.T @ (targets * (1 - targets) + errors**2)
        else:
            gradient *= self._kept.take(batch.features, axis=0)
        self._squares[batch.features] += np.einsum("fl,fl->f", gradient, gradient)
        rates = rate / np.sqrt(self._squares[batch.features])
        self.weights[batch.features] = weights - gradient * rates[:, None]
        self._move_transitions(posterior.moves - observed_moves(batch.steps, targets), rate)

    def _move_transitions(self, gradient: Array, rate: float) -> None:
        self._move_squares += gradient**2
        self.transitions -= rate * gradient / np.sqrt(self._move_squares)

    def keep_only(self, count: int) -> None:
        """Keeps the weights without which the loss would rise most (LeCun, Denker and Solla 1990)."""
        saliencies = self.weights**2 * self._curvatures
        place = max(saliencies.size - count, 0)
        self._kept = saliencies >= np.partition(saliencies, place, axis=None)[place]
        self.weights *= self._kept
