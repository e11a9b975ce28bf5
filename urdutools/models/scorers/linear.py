"""Scores tokens by the summed weights of their template features, as a CRF or a linear SVM does."""

from collections.abc import Callable

import numpy as np

from urdutools.arrays.hashing import KeyIndex
from urdutools.arrays.types import Index, Scores
from urdutools.models.attributes import WordTable
from urdutools.models.features import FeatureSums
from urdutools.models.file import Model
from urdutools.models.scorers.scorer import Emissions, Ids, Scorer
from urdutools.models.sparse import SparseRows
from urdutools.models.templates import Template, parse_templates


class LinearScorer:
    def __init__(self, sums: FeatureSums, transitions: Scores) -> None:
        self._sums, self.transitions = sums, transitions
        self.columns, self.reach, self.cells, self.extend = sums.columns, sums.reach, sums.cells, sums.extend

    def emissions(self, ids: Ids) -> Emissions:
        def score(positions: Index, candidates: Index) -> Scores:
            # Most tokens have two candidates, and the rest of their column repeats the first.
            wide = (candidates[2:3] != candidates[0]).nonzero()[1]
            pairs, others = candidates[:2], candidates[2:].take(wide, axis=1)
            sums = np.zeros(pairs.shape, np.float32), np.zeros(others.shape, np.float32)
            for matrix, rows in self._sums.terms(ids, positions):
                starts = rows * matrix.shape[1]
                for total, cells in zip(sums, (pairs + starts, others + starts.take(wide)), strict=True):
                    total += matrix.take(cells, mode="clip")
            scores = np.empty(candidates.shape, np.float32)
            scores[:2], scores[2:] = sums[0], sums[0][0]
            scores[2:, wide] = sums[1]
            return scores

        return score


def read_weights(model: Model, width: int) -> tuple[list[Template], KeyIndex, Scores]:
    """A model's templates, its features, and a row of weights for each feature and one of zeros."""
    features = KeyIndex(model.arrays["features"])
    weights = SparseRows(model.arrays, "weights", features.size, width).dense()
    return parse_templates(enumerate(model.header["templates"]), model.name), features, weights


def prepare(model: Model) -> Callable[[], Scorer]:
    parts, table = read_weights(model, len(model.header["labels"])), WordTable(model.arrays)
    return lambda: LinearScorer(FeatureSums(*parts, table), model.arrays["transitions"])
