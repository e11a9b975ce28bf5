"""Trains a tagging model with any learner, and fills in what every model's header holds."""

import hashlib
from importlib import import_module

import numpy as np

from urdutools.errors import InputError
from urdutools.evaluation.spans import is_bio
from urdutools.models.file import Model
from urdutools.script.keys import fitting_fold
from urdutools.stages.tag import BlockTagger
from urdutools.training.corpus import Corpus
from urdutools.training.examples import Examples
from urdutools.training.pruning import add_pruning
from urdutools.training.settings import Settings

# For each learner, the module whose `fit` trains it.
LEARNERS = {"crf": "crf", "hmm": "hmm"}
MAX_LABELS = 2000
UPOS = frozenset("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split())


def train(corpus: Corpus, settings: Settings) -> Model:
    lexicon = {word: list(tags) for word, tags in (settings.lexicon or {}).items()}
    labels = sorted(set(corpus.labels).union(*lexicon.values()))
    if len(labels) > MAX_LABELS:
        cause = f"has {len(labels)} different tags, over the limit of {MAX_LABELS}; check --column"
        raise InputError(cause, ", ".join(corpus.sources))
    fold = settings.fold or fitting_fold(corpus.forms)
    examples = Examples(corpus, labels, fold, settings)
    model: Model = import_module(f"urdutools.training.{LEARNERS[settings.learner]}").fit(examples)
    model.header |= {
        "task": "tag",
        "learner": settings.learner,
        "labels": labels,
        "fold": fold,
        "field": settings.field or corpus.field or _field_for(labels),
        "lexicon": lexicon,
        "data": describe(corpus),
        "scores": {},
    }
    if "pruning" not in model.header:
        add_pruning(model, examples)
    if settings.dev:
        model.header["scores"]["dev accuracy"] = round(accuracy(model, settings.dev), 2)
    return model


def describe(corpus: Corpus) -> dict[str, object]:
    digest = hashlib.sha256("\n".join([*corpus.forms, *corpus.labels]).encode()).hexdigest()
    return {"files": list(corpus.sources), "sentences": len(corpus.bounds) - 1, "tokens": len(corpus), "sha256": digest}


def predict(model: Model, corpus: Corpus, exact: bool = False) -> list[str]:
    return BlockTagger([model], exact)(corpus.tokens())[0].strings()


def accuracy(model: Model, corpus: Corpus, exact: bool = False) -> float:
    return 100 * float(np.mean(np.array(predict(model, corpus, exact)) == np.array(corpus.labels)))


def _field_for(labels: list[str]) -> str:
    if UPOS.issuperset(labels):
        return "upos"
    if is_bio(labels):
        return "NER"
    return "feats" if all(label == "_" or "=" in label for label in labels) else "xpos"
