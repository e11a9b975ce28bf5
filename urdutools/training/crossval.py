"""Trains and scores on each fold of a corpus, and sums the folds up."""

import time
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from urdutools.arrays.types import Array, Index
from urdutools.corpus.corpus import Corpus
from urdutools.evaluation.accuracy import accuracy, predict
from urdutools.formats.labels import BLANK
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
    unknown_gold: Array  # The labels of the tested tokens whose word training did not see.
    unknown_predicted: Array
    seconds: float  # Of training.


def run_trial(corpus: Corpus, parts: Index, trial: Trial) -> Outcome:
    # Each smaller training set is part of the larger ones.
    rest = np.random.default_rng(trial.settings.seed).permutation((parts != trial.fold).nonzero()[0])
    size = max(len(rest) * trial.percent // 100, 1)
    training = corpus.select(np.sort(rest[:size]))
    test = corpus.select((parts == trial.fold).nonzero()[0])
    started = time.process_time()
    model = train(training, trial.settings)
    seconds = time.process_time() - started
    gold = np.array(test.lemmas if corpus.field == "lemma" else test.labels)
    predicted = np.array(predict(model, test))
    # Words are compared by their keys, so a variant spelling is not unknown.
    seen, met = (Words(part.forms, model.header.fold).hashes for part in (training, test))
    unknown = ~np.isin(met, seen)
    scored = np.ones(len(gold), bool)
    if corpus.field == "lemma" and (gold != BLANK).any():
        scored = gold != BLANK  # A missing lemma is no answer to hold the model to.
    unknown &= scored
    return Outcome(len(training), accuracy(gold[scored], predicted[scored]), gold[unknown], predicted[unknown], seconds)


def summary(trial: Trial, outcomes: Sequence[Outcome]) -> dict[str, Any]:
    scores = np.array([outcome.accuracy for outcome in outcomes])
    unknown_gold = np.concatenate([outcome.unknown_gold for outcome in outcomes])
    unknown_predicted = np.concatenate([outcome.unknown_predicted for outcome in outcomes])
    return {
        "learner": trial.settings.learner,
        "percent": trial.percent,
        "tokens": round(np.mean([outcome.tokens for outcome in outcomes])),
        "accuracy": float(scores.mean()),
        "sd": float(scores.std(ddof=1)),
        "lowest": float(scores.min()),
        "highest": float(scores.max()),
        "unknown": accuracy(unknown_gold, unknown_predicted) if len(unknown_gold) else None,
        "seconds": float(np.mean([outcome.seconds for outcome in outcomes])),
    }
