"""Trains a linear-chain CRF with python-crfsuite and copies its weights into arrays."""

import ctypes
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pycrfsuite

from urdutools.arrays.types import Index
from urdutools.errors import InputError, OptionError
from urdutools.models.model import Model
from urdutools.training.examples import Examples
from urdutools.training.features import Features, find_features, linear_model
from urdutools.training.options import LearnerOptions, flag
from urdutools.training.settings import Settings

_PENALTIES = {"lbfgs": {"c1": 0.05, "c2": 1.0}, "l2sgd": {"c2": 1.0}}
_ITERATIONS = {"lbfgs": 100, "l2sgd": 30, "ap": 15, "pa": 15, "arow": 15}
ALGORITHMS = tuple(_ITERATIONS)


@dataclass(frozen=True)
class Options(LearnerOptions):
    shared = ("features", "classes", "iterations")

    algorithm: str = flag("lbfgs", "the optimiser", choices=ALGORITHMS)
    c1: float | None = flag(None, "L1 penalty; more gives a smaller model", float, bounds=(0, 1e6))
    c2: float | None = flag(None, "L2 penalty", float, bounds=(0, 1e6))


class _Trainer(pycrfsuite.Trainer):  # type: ignore[misc]
    def message(self, message: str) -> None:
        if message.startswith("***** "):
            self.done += 1
            self.progress(self.done, self.get("max_iterations"))


def parameters(settings: Settings) -> dict[str, Any]:
    options = Options.of(settings.options)
    penalties = dict(_PENALTIES.get(options.algorithm, {}))
    for name, value in (("c1", options.c1), ("c2", options.c2)):
        if value is not None and name not in penalties:
            raise OptionError(f"--{name} does not apply to the algorithm {options.algorithm}")
        if value is not None:
            penalties[name] = value
    return {**penalties, "max_iterations": settings.iterations or _ITERATIONS[options.algorithm]}


@contextmanager
def crfsuite_tagger(ids: Index, gold: Index, bounds: Index, settings: Settings) -> Iterator[pycrfsuite.Tagger]:
    """A tagger trained on feature `ids` (tokens, templates). Its names are numbers, which crfsuite cannot garble."""
    options = Options.of(settings.options)
    trainer = _Trainer(options.algorithm, {**parameters(settings), "feature.possible_transitions": True})
    trainer.done = 0
    trainer.progress = settings.progress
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
    with crfsuite_tagger(features.ids, gold, bounds, settings) as tagger:
        info = tagger.info()
    weights = np.zeros((len(features.keys), labels), np.float32)
    transitions = np.zeros((labels, labels))
    for matrix, found in ((weights, info.state_features), (transitions, info.transitions)):
        for (row, label), weight in found.items():
            matrix[int(row), int(label)] = weight
    model = linear_model(features, weights, transitions)
    model.header.settings = {"algorithm": Options.of(settings.options).algorithm, **parameters(settings)}
    return model


def fit(examples: Examples) -> Model:
    features = find_features(examples)
    return fit_weights(features, examples.gold, examples.corpus.bounds, len(examples.labels), examples.settings)
