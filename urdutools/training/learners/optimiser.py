"""Adam for the dense weights, and Adagrad for the embeddings."""

import numpy as np

from urdutools.arrays.types import Array, Index
from urdutools.training.learners.network import Weights

# Adam's decay rates, for the running means of the gradient and of its square.
_BETA1 = 0.9
_BETA2 = 0.99
# These keep Adam's and Adagrad's steps small where the gradients have all been near zero.
_EPSILON = 1e-6
_INITIAL_SQUARES = 1e-3
_EMBEDDING_SPEED = 25  # Embeddings take Adagrad steps, this many times the rate at first.


class Adam:
    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._steps = 0
        self._moments = {name: np.zeros((2, *array.shape), np.float32) for name, array in weights.items()}

    def step(self, gradients: Weights, rate: float) -> None:
        self._steps += 1
        bias_correction = (1 - _BETA2**self._steps) ** 0.5 / (1 - _BETA1**self._steps)
        rate *= bias_correction
        for name, (mean, square) in self._moments.items():
            if name in gradients:
                mean += (1 - _BETA1) * (gradients[name] - mean)
                square += (1 - _BETA2) * (gradients[name] ** 2 - square)
                self._weights[name] -= rate * mean / (np.sqrt(square) + _EPSILON)


class Optimiser:
    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self._adam = Adam({name: array for name, array in weights.items() if name != "embeddings"})
        self._squares = np.full(len(weights["embeddings"]), _INITIAL_SQUARES, np.float32)  # One sum for each row.

    def step(self, gradients: Weights, features: Index, rate: float) -> None:
        self._move_embeddings(gradients["embeddings"], features, rate * _EMBEDDING_SPEED)
        self._adam.step(gradients, rate)

    def _move_embeddings(self, d_sums: Array, features: Index, rate: float) -> None:
        """Only the rows that the batch used move. The last row stands for no feature, and stays zero."""
        no_feature = len(self._squares) - 1
        size = d_sums.shape[1]
        positions, templates = (features < no_feature).nonzero()
        rows, row_of_use = np.unique(features[positions, templates], return_inverse=True)

        # A row's gradient is the sum over its uses. np.add.at is quick only on flat arrays.
        gradient = np.zeros((len(rows), size), np.float32)
        flat_targets = (row_of_use * size)[:, None] + np.arange(size)
        np.add.at(gradient.ravel(), flat_targets.ravel(), d_sums.take(positions, axis=0).ravel())

        self._squares[rows] += np.einsum("ij,ij->i", gradient, gradient) / size
        row_rates = rate / np.sqrt(self._squares[rows])
        self.weights["embeddings"][rows] -= gradient * row_rates[:, None]
