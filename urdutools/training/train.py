"""Trains a tagging model with any learner, and fills in what every model's header holds."""

import hashlib
from dataclasses import replace
from importlib import import_module

from urdutools.corpus.corpus import Corpus
from urdutools.errors import InputError, OptionError
from urdutools.evaluation.accuracy import score_model
from urdutools.formats.tagsets import field_for
from urdutools.models.file import Model
from urdutools.script.keys import fitting_fold
from urdutools.training import decomposition, lemmas
from urdutools.training.examples import Examples, words_seen
from urdutools.training.pruning import add_pruning
from urdutools.training.settings import Settings

# For each learner, the module whose `fit` trains it.
LEARNERS = {"crf": "crf", "hmm": "hmm", "svm": "svm", "lstm": "lstm", "lstm-crf": "lstm"}
MAX_LABELS = 3000
_MANY_LABELS = 100  # More bundles than this are decomposed, unless the settings say otherwise.


def train(corpus: Corpus, settings: Settings) -> Model:
    settings = replace(settings, fold=settings.fold or fitting_fold(corpus.forms))
    lexicon = {word: list(tags) for word, tags in (settings.lexicon or {}).items()}
    # A label is learnt with its guide in front, which is never written out.
    learnt = (
        replace(corpus, labels=list(map("{}|{}".format, corpus.guides, corpus.labels))) if corpus.guides else corpus
    )
    written = dict(zip(learnt.labels, corpus.labels, strict=True))
    labels = sorted(set(written) | set().union(*lexicon.values()) - set(written.values()))
    if settings.silver and (strange := set(settings.silver.labels) - set(labels)):
        raise InputError(f"has the tag {min(strange)}, which the corpus lacks", ", ".join(settings.silver.sources))
    if len(labels) > MAX_LABELS:
        cause = f"has {len(labels)} different tags, over the limit of {MAX_LABELS}; check --column"
        raise InputError(cause, ", ".join(corpus.sources))
    if not settings.decompose:
        many = len(labels) > _MANY_LABELS and sum("|" in label for label in labels) > len(labels) / 2
        settings = replace(settings, decompose="single" if many else "none")
    if settings.silver and settings.decompose != "none":
        raise OptionError("--silver needs --decompose none")
    if settings.decompose == "none":
        model = _fit_one(learnt, replace(settings, dev=None) if corpus.guides else settings, labels)
    else:
        model = decomposition.fit(learnt, labels, settings, _fit_one)
        model.arrays |= words_seen(corpus, settings.fold).arrays
    if corpus.lemmas:
        model.header |= {"guides": model.header["labels"], "lemmas": lemmas.fit(learnt, str(settings.fold))}
    model.header |= {
        "task": "tag",
        "learner": settings.learner,
        "fold": settings.fold,
        "labels": [written.get(label, label) for label in model.header["labels"]],
        "field": settings.field or corpus.field or field_for(set(corpus.labels)),
        "lexicon": lexicon,
        "data": describe(corpus),
        "scores": {},
    }
    if settings.dev:
        model.header["scores"] = {
            f"dev {name}": round(score, 2) for name, score in score_model(model, settings.dev).items()
        }
    return model


def _fit_one(corpus: Corpus, settings: Settings, labels: list[str] | None = None) -> Model:
    examples = Examples(corpus, labels or sorted(set(corpus.labels)), str(settings.fold), settings)
    model: Model = import_module(f"urdutools.training.learners.{LEARNERS[settings.learner]}").fit(examples)
    model.header = examples.header() | model.header
    if "pruning" not in model.header:
        add_pruning(model, examples)
    return model


def describe(corpus: Corpus) -> dict[str, object]:
    digest = hashlib.sha256("\n".join([*corpus.forms, *corpus.labels]).encode()).hexdigest()
    return {"files": list(corpus.sources), "sentences": len(corpus.bounds) - 1, "tokens": len(corpus), "sha256": digest}
