"""The registry of learners. Each is a module here with a dataclass `Options` and a function `fit(examples)`."""

from importlib import import_module
from typing import Any

# From a learner's name to its module.
LEARNERS = {
    "crf": "crf",
    "hmm": "hmm",
    "svm": "svm",
    "lstm": "lstm",
    "lstm-crf": "lstm",
}


def learner_module(name: str) -> Any:
    return import_module(f"{__name__}.{LEARNERS[name]}")
