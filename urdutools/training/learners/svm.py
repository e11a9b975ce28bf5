"""Trains a linear SVM with scikit-learn, for the scorer that runs CRFs."""

import warnings

import numpy as np

from urdutools.errors import extra
from urdutools.models.file import Model
from urdutools.training.examples import Examples, linear_model

_COST = 0.1
_SLIGHT = 0.01  # Smaller weights are dropped: they are most of the model and change hardly a tag.
_SHARPNESS = 4  # Margins of one become score gaps like a CRF's, on which pruning and confidence rely.


def fit(examples: Examples) -> Model:
    svm, sparse = extra("sklearn.svm", "svm"), extra("scipy.sparse", "svm")
    settings, features, size = examples.settings, examples.features(), len(examples.labels)
    ids = features.ids.ravel().astype(np.int32)
    rows = np.arange(0, len(ids) + 1, features.ids.shape[1], dtype=np.int32)
    matrix = sparse.csr_matrix((np.ones(len(ids)), ids, rows), (len(features.ids), len(features.keys)))
    matrix.sum_duplicates()
    chosen = {"C": settings.cost or _COST, "max_iter": settings.iterations or 200, "random_state": settings.seed}
    weights = np.zeros((len(features.keys), size), np.float32)
    if len(present := np.unique(examples.gold)) > 1:
        with warnings.catch_warnings(action="ignore"):  # Stopping at the iteration limit is as the user asked.
            fitted = svm.LinearSVC(multi_class="crammer_singer", fit_intercept=False, tol=0.05, **chosen).fit(
                matrix, examples.gold, examples.weights
            )
        # With two classes there is one row, which speaks for the second.
        weights[:, present] = fitted.coef_.T if len(present) > 2 else fitted.coef_.T * [-0.5, 0.5]
    weights[np.abs(weights) < _SLIGHT * min(chosen["C"] / _COST, 1)] = 0
    model = linear_model(features, weights * _SHARPNESS, np.zeros((size, size)))
    model.header["settings"] = chosen
    return model
