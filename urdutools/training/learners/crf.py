"""Trains a linear-chain CRF with python-crfsuite and copies its weights into arrays."""

import ctypes
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import pycrfsuite
from pycrfsuite._pycrfsuite import CRFSuiteError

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
_SPARE_BYTES = 1 << 14  # More than the tables of fixed size that crfsuite skips, to fill them in later.
# Each pass weighs every pair of labels at every token. One core does about this many pairs in an hour.
_PAIRS_AN_HOUR = 2e12
_MOST_HOURS = 2
_FEW_LABELS = 100  # With no more than these, a long training is due to the corpus or --iterations, as was asked.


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
    if options.algorithm == "l2sgd" and not penalties["c2"]:
        raise OptionError("the algorithm l2sgd needs --c2 above 0")
    return {**penalties, "max_iterations": settings.iterations or _ITERATIONS[options.algorithm]}


@contextmanager
def crfsuite_tagger(features: Features, gold: Index, bounds: Index, settings: Settings) -> Iterator[pycrfsuite.Tagger]:
    """A tagger trained on the features' ids, which it uses up. Its names are numbers, which crfsuite cannot garble."""
    options = Options.of(settings.options)
    trainer = _Trainer(options.algorithm, {**parameters(settings), "feature.possible_transitions": True})
    trainer.done = 0
    trainer.progress = settings.progress
    names = np.array([str(number) for number in range(max(len(features.keys), gold.max() + 1))], object)
    for ids, labels in zip(features.release_ids(bounds), np.split(gold, bounds[1:-1]), strict=True):
        trainer.append(names[ids].tolist(), names[labels].tolist())
    ctypes.CDLL(None).srand(settings.seed + 1)  # The online algorithms shuffle by the C library's rand().
    content = _trained_model(trainer)
    trainer.clear()  # Its copy of the corpus takes 16 bytes for each feature of each token.
    tagger = pycrfsuite.Tagger()
    with tagger.open_inmemory(content):
        yield tagger


def _trained_model(trainer: _Trainer) -> bytes:
    """The model passes through a file with no name, so that nothing is left if the process is killed."""
    with tempfile.TemporaryFile(buffering=0) as file:
        try:
            trainer.train(f"/dev/fd/{file.fileno()}")
        except CRFSuiteError as error:
            raise OptionError(f"crfsuite failed ({error}); try another --c2 or --algorithm") from None
        file.seek(0)
        content = file.read()
        # crfsuite says nothing when it cannot write, and crashes on reading what it left, whose
        # header may look sound. If there is still room for as much again, no write lacked room.
        probe = bytes(len(content) + _SPARE_BYTES)
        try:
            has_room = file.write(probe) == len(probe)
        except OSError:
            has_room = False
    if not content or not has_room or int.from_bytes(content[4:8], "little") != len(content):
        raise InputError("has no room for crfsuite's model; free some space or set TMPDIR", tempfile.gettempdir())
    return content


def fit_weights(features: Features, gold: Index, bounds: Index, labels: int, settings: Settings) -> Model:
    with crfsuite_tagger(features, gold, bounds, settings) as tagger:
        info = tagger.info()
    weights = np.zeros((len(features.keys), labels), np.float32)
    transitions = np.zeros((labels, labels))
    for matrix, found in ((weights, info.state_features), (transitions, info.transitions)):
        for (row, label), weight in found.items():
            matrix[int(row), int(label)] = weight
    model = linear_model(features, weights, transitions)
    model.header.settings = {"algorithm": Options.of(settings.options).algorithm, **parameters(settings)}
    return model


def _check_time(examples: Examples) -> None:
    labels = len(examples.labels)
    pairs = len(examples.corpus) * labels**2 * parameters(examples.settings)["max_iterations"]
    if labels > _FEW_LABELS and pairs > _MOST_HOURS * _PAIRS_AN_HOUR:
        cause = f"has {labels} different tags, on which a CRF would take hours; use --learner svm, hmm or lstm"
        raise InputError(f"{cause}, or check --column", ", ".join(examples.corpus.sources))


def fit(examples: Examples) -> Model:
    _check_time(examples)
    features = find_features(examples)
    return fit_weights(features, examples.gold, examples.corpus.bounds, len(examples.labels), examples.settings)
