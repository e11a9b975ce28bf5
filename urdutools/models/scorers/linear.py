"""Scores tokens by the summed weights of their template features, as a CRF or a linear SVM does."""

from collections.abc import Callable

import numpy as np

from urdutools.arrays.hashing import KeyIndex
from urdutools.arrays.types import Index, Scores
from urdutools.models.attributes import WordTable
from urdutools.models.features import FeatureSums
from urdutools.models.header import LinearHeader
from urdutools.models.model import Model, stored_index
from urdutools.models.scorers.scorer import Emissions, Ids, Scorer, picked, stored_transitions
from urdutools.models.sparse import SparseRows
from urdutools.models.templates import parse_templates


class LinearScorer:
    def __init__(self, sums: FeatureSums, transitions: Scores) -> None:
        self._sums = sums
        self.transitions = transitions
        self.columns = sums.columns
        self.reach = sums.reach
        self.cells = sums.cells
        self.extend = sums.extend

    def emissions(self, ids: Ids) -> Emissions:
        def score(positions: Index, candidates: Index | None) -> Scores:
            if candidates is None or len(candidates) == len(self.transitions) - 1:
                return picked(self._sums.total(ids, positions), candidates)
            return self._by_cells(ids, positions, candidates)

        return score

    def _by_cells(self, ids: Ids, positions: Index, candidates: Index) -> Scores:
        """Picks the candidates' weights, and adds up only those."""
        scores = np.zeros(candidates.shape, np.float32)
        for matrix, rows in self._sums.terms(ids, positions):
            scores += matrix.take(candidates + rows * matrix.shape[1], mode="wrap")  # Nothing wraps; it is quickest.
        return scores


def read_weights(model: Model, labels: int) -> tuple[KeyIndex, Scores]:
    """A model's features, and a row of weights for each feature and one of zeros."""
    features = stored_index(model.arrays, "features")
    return features, SparseRows(model.arrays, "weights", features.size, labels).dense()


def prepare(model: Model) -> Callable[[], Scorer]:
    header = model.header_of(LinearHeader)
    templates = parse_templates(enumerate(header.templates), model.name)
    features, weights = read_weights(model, len(header.labels))
    table = WordTable(model.arrays)
    transitions = stored_transitions(model, len(header.labels))
    return lambda: LinearScorer(FeatureSums(templates, features, weights, table), transitions)
