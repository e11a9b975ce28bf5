"""Trains a linear SVM with scikit-learn, for the scorer that runs CRFs."""

import warnings
from dataclasses import dataclass

import numpy as np

from urdutools.errors import extra
from urdutools.models.model import Model
from urdutools.training.examples import Examples
from urdutools.training.features import find_features, linear_model
from urdutools.training.options import LearnerOptions, flag

_COST = 0.1
_ITERATIONS = 200
_TOLERANCE = 0.05
_SLIGHT = 0.01  # Smaller weights are dropped: they are most of the model and change hardly a tag.
_SHARPNESS = 4  # Margins of one become score gaps like a CRF's, on which pruning and confidence rely.


@dataclass(frozen=True)
class Options(LearnerOptions):
    shared = ("features", "classes", "iterations", "silver")

    cost: float = flag(_COST, "the cost of an error", float, bounds=(1e-6, 1e6))


def fit(examples: Examples) -> Model:
    svm = extra("sklearn.svm", "svm")
    sparse = extra("scipy.sparse", "svm")
    settings = examples.settings
    cost = Options.of(settings.options).cost
    features = find_features(examples)
    size = len(examples.labels)
    ids = features.ids.ravel().astype(np.int32)
    rows = np.arange(0, len(ids) + 1, features.ids.shape[1], dtype=np.int32)
    matrix = sparse.csr_matrix((np.ones(len(ids)), ids, rows), (len(features.ids), len(features.keys)))
    matrix.sum_duplicates()
    chosen = {"C": cost, "max_iter": settings.iterations or _ITERATIONS, "random_state": settings.seed}
    weights = np.zeros((len(features.keys), size), np.float32)
    present = np.unique(examples.gold)
    if len(present) > 1:
        with warnings.catch_warnings(action="ignore"):  # Stopping at the iteration limit is as the user asked.
            fitted = svm.LinearSVC(multi_class="crammer_singer", fit_intercept=False, tol=_TOLERANCE, **chosen).fit(
                matrix, examples.gold, examples.weights
            )
        # With two classes there is one row, which speaks for the second.
        weights[:, present] = fitted.coef_.T if len(present) > 2 else fitted.coef_.T * [-0.5, 0.5]
    weights[np.abs(weights) < _SLIGHT * min(cost / _COST, 1)] = 0
    model = linear_model(features, weights * _SHARPNESS, np.zeros((size, size)))
    model.header.settings = chosen
    return model
