"""Adam for the dense weights, and Adagrad for the embeddings."""

import numpy as np

from urdutools.arrays.types import Array, Index
from urdutools.training.learners.network import Weights

_MOMENTUM, _MEMORY, _EPSILON = 0.9, 0.99, 1e-6
_EMBEDDING_SPEED = 25  # Embeddings take Adagrad steps, this many times the rate at first.


class Optimiser:
    def __init__(self, weights: Weights) -> None:
        self.weights, self._steps = weights, 0
        self._moments = {
            name: np.zeros((2, *array.shape), np.float32) for name, array in weights.items() if name != "embeddings"
        }
        self._squares = np.full(len(weights["embeddings"]), 1e-3, np.float32)

    def step(self, gradients: Weights, features: Index, rate: float) -> None:
        self._steps += 1
        self._move_embeddings(gradients["embeddings"], features, rate * _EMBEDDING_SPEED)
        rate *= (1 - _MEMORY**self._steps) ** 0.5 / (1 - _MOMENTUM**self._steps)
        for name, (mean, square) in self._moments.items():
            if name in gradients:
                mean += (1 - _MOMENTUM) * (gradients[name] - mean)
                square += (1 - _MEMORY) * (gradients[name] ** 2 - square)
                self.weights[name] -= rate * mean / (np.sqrt(square) + _EPSILON)

    def _move_embeddings(self, to_sums: Array, features: Index, rate: float) -> None:
        """Only the rows that the batch used move. The last row stands for no feature, and stays zero."""
        tokens, templates = (features < len(self._squares) - 1).nonzero()
        rows, slots = np.unique(features[tokens, templates], return_inverse=True)
        gradient = np.zeros((len(rows), to_sums.shape[1]), np.float32)
        cells = (slots * to_sums.shape[1])[:, None] + np.arange(to_sums.shape[1])
        np.add.at(gradient.ravel(), cells.ravel(), to_sums.take(tokens, axis=0).ravel())
        self._squares[rows] += np.einsum("ij,ij->i", gradient, gradient) / gradient.shape[1]
        self.weights["embeddings"][rows] -= gradient * (rate / np.sqrt(self._squares[rows]))[:, None]
