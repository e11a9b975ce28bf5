"""Accuracy in percent: of labels against gold ones, and of a model on a corpus."""

from collections.abc import Sequence

import numpy as np

from urdutools.arrays.types import Array
from urdutools.corpus.corpus import Corpus
from urdutools.models.file import Model
from urdutools.models.tagger import BlockTagger


def accuracy(gold: Sequence[str] | Array, predicted: Sequence[str] | Array) -> float:
    """Of two lists of labels, or two arrays of label numbers, which must not be empty."""
    errors = int(np.count_nonzero(np.asarray(gold) != np.asarray(predicted)))
    return 100 - 100 * errors / len(gold)


def predict(model: Model, corpus: Corpus, exact: bool = False) -> list[str]:
    return BlockTagger([model], exact)(corpus.tokens())[0].strings()


def score_model(model: Model, corpus: Corpus, exact: bool = False) -> dict[str, float]:
    """The "accuracy" of the model's tags and the "lemma accuracy" of its lemmas, whichever it gives."""
    scores = {}
    for annotation in BlockTagger([model], exact)(corpus.tokens()):
        if annotation.field == "lemma":
            scores["lemma accuracy"] = accuracy(corpus.lemmas, annotation.strings())
        else:
            scores["accuracy"] = accuracy(corpus.labels, annotation.strings())
    return scores


def model_accuracy(model: Model, corpus: Corpus, exact: bool = False) -> float:
    """Of the model's tags, or of its lemmas if it gives nothing else."""
    return next(iter(score_model(model, corpus, exact).values()))
