"""Accuracy in percent, of labels against gold ones; and the scores of a model on a corpus."""

from collections.abc import Sequence

import numpy as np

from urdutools.arrays.types import Array, Mask
from urdutools.corpus.corpus import Corpus
from urdutools.evaluation.spans import entity_scores
from urdutools.formats.labels import BLANK
from urdutools.models.model import Model
from urdutools.models.tagger import BlockTagger


def accuracy(gold: Sequence[str] | Array, predicted: Sequence[str] | Array) -> float:
    """Of two lists of labels, or two arrays of label numbers, which must not be empty."""
    errors = int(np.count_nonzero(np.asarray(gold) != np.asarray(predicted)))
    return 100 - 100 * errors / len(gold)


def sequence_accuracy(gold: Array, predicted: Array, last: Mask) -> float:
    """The share of sentences, or other runs of tokens, that have no error. `last` marks the last token of each."""
    errors = np.diff((gold != predicted).cumsum()[last], prepend=0)
    return 100 * float((errors == 0).mean())


def predict(model: Model, corpus: Corpus, exact: bool = False) -> list[str]:
    return BlockTagger([model], exact)(corpus.tokens())[0].strings()


def score_model(model: Model, corpus: Corpus, exact: bool = False) -> dict[str, float]:
    """The "accuracy" of the model's tags and the "lemma accuracy" of its lemmas, whichever it gives."""
    scores = {}
    for annotation in BlockTagger([model], exact)(corpus.tokens()):
        if annotation.field == "lemma":
            gold = np.array(corpus.lemmas)
            given = gold != BLANK
            scores["lemma accuracy"] = accuracy(gold[given], np.array(annotation.strings())[given])
        else:
            scores["accuracy"] = accuracy(corpus.labels, annotation.strings())
    return scores


def model_accuracy(model: Model, corpus: Corpus, exact: bool = False) -> float:
    """Of the model's tags, or of its lemmas if it gives nothing else."""
    return next(iter(score_model(model, corpus, exact).values()))


def entity_f1(model: Model, corpus: Corpus) -> float:
    """Of whole entities of all classes, for a model of BIO labels."""
    return span_f1(corpus, predict(model, corpus))


def span_f1(corpus: Corpus, labels: list[str]) -> float:
    names, ids = np.unique([corpus.labels, labels], return_inverse=True)
    gold, predicted = ids.reshape(2, -1)
    return entity_scores(gold, predicted, corpus.tokens().last, names.tolist())["all"]["f1"]
