"""Distillation: a slow, strong teacher tags raw text, and a fast linear student learns from that and the corpus."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from urdutools.corpus.corpus import Corpus
from urdutools.models.header import EnsembleHeader, LinearHeader, Pruning, TaggerHeader
from urdutools.models.model import Model
from urdutools.models.scorers.linear import read_weights
from urdutools.models.sources import merged
from urdutools.models.sparse import pack
from urdutools.training.examples import Examples
from urdutools.training.features import PRESETS
from urdutools.training.settings import Settings
from urdutools.training.train import finish, train

# Teachers and students read the words' tags in the other corpus, as the bundled models may.
LINEAR = Settings(features="other-tags")
NETWORK = Settings.of("lstm", str(PRESETS / "teacher.network"), dropout=0.5, iterations=6)
_TEACHER_NETWORKS = ("lstm", "lstm-crf", "lstm")
_CRF_ITERATIONS = 60
_STUDENT_SHARES = (0.3, 0.7)  # Of the CRF and the SVM.


def ensemble(members: Mapping[str, tuple[Model, float]]) -> Model:
    """Models of one corpus, each with its share in the sum of scores."""
    first = next(iter(members.values()))[0]
    shared = first.header_of(TaggerHeader)
    shares = {name: share for name, (_, share) in members.items()}
    header = EnsembleHeader(
        learner="ensemble",
        fold=shared.fold,
        labels=shared.labels,
        field=shared.field,
        inputs=shared.inputs,
        lexicon=shared.lexicon,
        data=shared.data,
        stages=shared.stages,
        sources=merged(*(member.header.sources for member, _ in members.values())),
        pruning=Pruning(width=len(shared.labels), margin=1),
        shares=shares,
        settings=dict(shares),
    )
    arrays = {name: first.arrays[name] for name in ("words.keys", "words.count", "words.variety")}
    return Model(header, arrays, {name: member for name, (member, _) in members.items()})


def averaged(models: Sequence[Model], shares: Sequence[float], examples: Examples, most_weights: int) -> Model:
    """Linear models with the same templates and word table as one, which keeps their largest mean weights."""
    size = len(examples.labels)
    keys = np.unique(np.concatenate([model.arrays["features"] for model in models]))
    weights = np.zeros((len(keys), size), np.float32)
    for model, share in zip(models, shares, strict=True):
        _, own_weights = read_weights(model, size)
        weights[keys.searchsorted(model.arrays["features"])] += own_weights[:-1] * share
    smallest_kept = np.sort(np.abs(weights), axis=None)[-most_weights:][0]
    weights[np.abs(weights) < smallest_kept] = 0
    used = weights.any(axis=1)
    arrays = {name: array for name, array in models[0].arrays.items() if name.startswith("words.")}
    arrays |= {"features": keys[used], **pack("weights", weights[used])}
    transitions = [model.arrays["transitions"] for model in models]
    arrays["transitions"] = np.tensordot(np.array(shares, np.float32), transitions, 1)
    settings = {f"from {model.header.learner}": model.header.settings for model in models}
    sources = merged(*(model.header.sources for model in models))
    result = Model(replace(models[0].header_of(LinearHeader), settings=settings, sources=sources, pruning=None), arrays)
    finish(result, examples)
    return result


def train_teacher(gold: Corpus, settings: Settings) -> Model:
    """An ensemble of an SVM with these settings, and of three networks with their lexicon and classes."""
    members = {"svm": train(gold, replace(settings, learner="svm"))}
    network = NETWORK.changed(lexicon=settings.lexicon, classes=settings.classes)
    for seed, learner in enumerate(_TEACHER_NETWORKS):
        members[f"lstm-{seed}"] = train(gold, network.changed(learner=learner, seed=seed))
    return ensemble({name: (model, 1 / len(members)) for name, model in members.items()})


def train_student(gold: Corpus, silver: Corpus, settings: Settings, most_weights: int) -> Model:
    """A fast tagger: the mean of a CRF of the corpus, and an SVM of the corpus and the teacher's text."""
    crf = train(gold, settings.changed(iterations=_CRF_ITERATIONS))
    svm = train(gold, replace(settings, learner="svm", silver=silver))
    header = crf.header_of(TaggerHeader)
    model = averaged([crf, svm], _STUDENT_SHARES, Examples(gold, header.labels, header.fold, settings), most_weights)
    model.header.data = header.data | {"model-labelled tokens": len(silver)}
    return model
