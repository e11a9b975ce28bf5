"""Distillation: a slow, strong teacher tags raw text, and a fast linear student learns from that and the corpus."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from urdutools.arrays.types import Array
from urdutools.corpus.corpus import Corpus
from urdutools.models.decoding.decoder import Decoder
from urdutools.models.header import EnsembleHeader, Pruning, TaggerHeader
from urdutools.models.model import Model
from urdutools.models.sources import merged
from urdutools.models.tagger import BlockTagger
from urdutools.training import student
from urdutools.training.features import PRESETS
from urdutools.training.settings import Settings
from urdutools.training.train import train

# Teachers and students read the words' tags in the other corpus, as the bundled models may.
LINEAR = Settings(features="other-tags")
NETWORK = Settings.of("lstm", str(PRESETS / "teacher.network"), dropout=0.5, iterations=8)
_TEACHER_NETWORKS = ("lstm", "lstm-crf", "lstm")
_PART_SENTENCES = 4000  # Tagged at a time.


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


def label_probabilities(model: Model, text: Corpus) -> Array:
    """(tokens, labels), at half precision, as there are millions of tokens."""
    tagger = BlockTagger([model], exact=True)
    decoder = tagger.only_predictor.decoder
    assert isinstance(decoder, Decoder)
    parts = []
    for part in text.in_parts(_PART_SENTENCES):
        types, slots = tagger.layout(part.tokens())
        by_slot = np.zeros((len(types), len(decoder.labels)), np.float16)
        for positions, probabilities in decoder.probabilities({0: types}):
            by_slot[positions] = probabilities
        parts.append(by_slot[slots])
    return np.concatenate(parts)


def train_teacher(gold: Corpus, settings: Settings) -> Model:
    """An ensemble of an SVM with these settings, and of three networks with their lexicon and classes."""
    members = {"svm": train(gold, replace(settings, learner="svm"))}
    network = NETWORK.changed(lexicon=settings.lexicon, classes=settings.classes)
    for seed, learner in enumerate(_TEACHER_NETWORKS):
        members[f"lstm-{seed}"] = train(gold, network.changed(learner=learner, seed=seed))
    return ensemble({name: (model, 1 / len(members)) for name, model in members.items()})


def train_student(gold: Corpus, settings: Settings, most_weights: int) -> Model:
    """A fast tagger: a sparse CRF of the corpus and of the settings' silver text."""
    model = train(gold, settings, partial(student.fit, most_weights=most_weights))
    model.header.data["model-labelled tokens"] = len(settings.silver or ())
    return model
