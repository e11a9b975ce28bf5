"""Trains and scores on each fold of a corpus, and sums the folds up."""

import time
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from urdutools.arrays.types import Index
from urdutools.corpus.corpus import Corpus
from urdutools.evaluation.accuracy import predict
from urdutools.models.attributes import Words
from urdutools.training.settings import Settings
from urdutools.training.train import train


class Trial(NamedTuple):
    settings: Settings
    percent: int  # Of the training folds' sentences.
    fold: int


class Outcome(NamedTuple):
    tokens: int  # Trained on.
    accuracy: float
    unknown: int  # Tested tokens whose word training did not see.
    unknown_right: int
    seconds: float  # Of training.


def run_trial(corpus: Corpus, parts: Index, trial: Trial) -> Outcome:
    # Each smaller training set is part of the larger ones.
    rest = np.random.default_rng(trial.settings.seed).permutation((parts != trial.fold).nonzero()[0])
    training = corpus.select(np.sort(rest[: max(len(rest) * trial.percent // 100, 1)]))
    test, started = corpus.select((parts == trial.fold).nonzero()[0]), time.process_time()
    model = train(training, trial.settings)
    seconds = time.process_time() - started
    right = np.array(predict(model, test)) == np.array(test.lemmas if corpus.field == "lemma" else test.labels)
    seen, met = (Words(part.forms, model.header["fold"]).hashes for part in (training, test))
    unknown = ~np.isin(met, seen)
    return Outcome(len(training), 100 * float(right.mean()), int(unknown.sum()), int(right[unknown].sum()), seconds)


def summary(trial: Trial, outcomes: Sequence[Outcome]) -> dict[str, Any]:
    tokens, scores, unknown, unknown_right, seconds = np.array(outcomes).T
    return {
        "learner": trial.settings.learner,
        "percent": trial.percent,
        "tokens": round(tokens.mean()),
        "accuracy": float(scores.mean()),
        "sd": float(scores.std(ddof=1)),
        "lowest": float(scores.min()),
        "highest": float(scores.max()),
        "unknown": float(100 * unknown_right.sum() / unknown.sum()) if unknown.any() else None,
        "seconds": float(seconds.mean()),
    }
