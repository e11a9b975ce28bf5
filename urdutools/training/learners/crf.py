"""Trains a linear-chain CRF with python-crfsuite and copies its weights into arrays."""

import ctypes
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

import numpy as np
import pycrfsuite

from urdutools.arrays.types import Index
from urdutools.errors import InputError, OptionError
from urdutools.models.file import Model
from urdutools.training.examples import Examples, Features, linear_model
from urdutools.training.settings import Settings

_PENALTIES = {"lbfgs": {"c1": 0.05, "c2": 1.0}, "l2sgd": {"c2": 1.0}}
_ITERATIONS = {"lbfgs": 100, "l2sgd": 30}


class _Trainer(pycrfsuite.Trainer):  # type: ignore[misc]
    def message(self, message: str) -> None:
        if message.startswith("***** "):
            self.done += 1
            self.progress(self.done, self.get("max_iterations"))


def parameters(settings: Settings) -> dict[str, Any]:
    penalties = dict(_PENALTIES.get(settings.algorithm, {}))
    for name, value in (("c1", settings.c1), ("c2", settings.c2)):
        if value is not None and name not in penalties:
            raise OptionError(f"--{name} does not apply to the algorithm {settings.algorithm}")
        if value is not None:
            penalties[name] = value
    return {**penalties, "max_iterations": settings.iterations or _ITERATIONS.get(settings.algorithm, 15)}


@contextmanager
def crfsuite_tagger(ids: Index, gold: Index, bounds: Index, settings: Settings) -> Iterator[pycrfsuite.Tagger]:
    """A tagger trained on feature `ids` (tokens, templates). Its names are numbers, which crfsuite cannot garble."""
    trainer = _Trainer(settings.algorithm, {**parameters(settings), "feature.possible_transitions": True})
    trainer.done, trainer.progress = 0, settings.progress
    names = np.array([str(number) for number in range(max(ids.max(), gold.max()) + 1)], object)
    for start, end in pairwise(bounds.tolist()):
        trainer.append(names[ids[start:end]].tolist(), names[gold[start:end]].tolist())
    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "model")
        ctypes.CDLL(None).srand(settings.seed + 1)  # The online algorithms shuffle by the C library's rand().
        trainer.train(path)
        # crfsuite says nothing when it cannot write, and crashes on reading what it left.
        with open(path, "rb") as stream:
            written = stream.read()
        if int.from_bytes(written[4:8], "little") != len(written) or not written:
            raise InputError("crfsuite could not write its model; free some space or set TMPDIR", folder)
        tagger = pycrfsuite.Tagger()
        with tagger.open(path):
            yield tagger


def fit_weights(features: Features, gold: Index, bounds: Index, labels: int, settings: Settings) -> Model:
    weights, transitions = np.zeros((len(features.keys), labels), np.float32), np.zeros((labels, labels))
    with crfsuite_tagger(features.ids, gold, bounds, settings) as tagger:
        info = tagger.info()
    for matrix, found in ((weights, info.state_features), (transitions, info.transitions)):
        for (row, label), weight in found.items():
            matrix[int(row), int(label)] = weight
    model = linear_model(features, weights, transitions)
    model.header["settings"] = {"algorithm": settings.algorithm, **parameters(settings)}
    return model


def fit(examples: Examples) -> Model:
    return fit_weights(
        examples.features(), examples.gold, examples.corpus.bounds, len(examples.labels), examples.settings
    )
