"""Distillation: a slow, strong teacher tags raw text, and a fast linear student learns from that and the corpus."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from urdutools.arrays.types import Array
from urdutools.corpus.corpus import Corpus
from urdutools.models.decoding.constraints import Lexicon
from urdutools.models.decoding.decoder import Decoder
from urdutools.models.header import EnsembleHeader, LinearHeader, Pruning, TaggerHeader
from urdutools.models.model import Model
from urdutools.models.scorers.linear import read_weights
from urdutools.models.sources import merged
from urdutools.models.sparse import pack
from urdutools.models.tagger import BlockTagger
from urdutools.training.examples import Examples
from urdutools.training.features import PRESETS
from urdutools.training.pruning import add_pruning
from urdutools.training.settings import Settings
from urdutools.training.train import train

# From a text to the log probability of each of the corpus's labels, in sorted order, at each token.
Teacher = Callable[[Corpus], Array]

# Teachers and students read the words' tags in the other corpus, as the bundled models may.
LINEAR = Settings(features="other-tags")
NETWORK = Settings.of("lstm", str(PRESETS / "teacher.network"), dropout=0.5, iterations=6)
_TEACHER_NETWORKS = ("lstm", "lstm-crf", "lstm")
_NO_OPINION = -20  # The log probability of a label that the outside teacher does not know or is not asked about.
_LEAST_PROBABILITY = 1e-30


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


def averaged(models: Sequence[Model], examples: Examples, most_weights: int) -> Model:
    """Linear models with the same templates and word table as one, which keeps their largest mean weights."""
    size = len(examples.labels)
    keys = np.unique(np.concatenate([model.arrays["features"] for model in models]))
    weights = np.zeros((len(keys), size), np.float32)
    for model in models:
        _, own_weights = read_weights(model, size)
        weights[keys.searchsorted(model.arrays["features"])] += own_weights[:-1] / len(models)
    smallest_kept = np.sort(np.abs(weights), axis=None)[-most_weights:][0]
    weights[np.abs(weights) < smallest_kept] = 0
    used = weights.any(axis=1)
    arrays = {name: array for name, array in models[0].arrays.items() if name.startswith("words.")}
    arrays |= {"features": keys[used], **pack("weights", weights[used])}
    arrays["transitions"] = np.mean([model.arrays["transitions"] for model in models], axis=0)
    settings = {f"half from {model.header.learner}": model.header.settings for model in models}
    sources = merged(*(model.header.sources for model in models))
    result = Model(replace(models[0].header_of(LinearHeader), settings=settings, sources=sources), arrays)
    add_pruning(result, examples)
    return result


def log_probabilities(model: Model, corpus: Corpus) -> Array:
    """(tokens, labels)"""
    tagger = BlockTagger([model])
    predictor = tagger.only_predictor
    assert isinstance(predictor.decoder, Decoder)
    tokens = corpus.tokens()
    types, slots = tagger.layout(tokens)
    result = np.zeros((len(types), len(predictor.decoder.labels)), np.float32)
    for positions, probabilities in predictor.decoder.probabilities(predictor.ids(tokens, types, slots)):
        result[positions] = np.log(probabilities + _LEAST_PROBABILITY)
    return result[slots]


def label_by_teacher(gold: Corpus, text: Corpus, lexicon: Lexicon, outside: Teacher | None = None) -> Corpus:
    """The text, tagged by five models of the corpus. An outside one has an equal say in the half that they doubt."""
    members = {name: train(gold, LINEAR.changed(learner=name, lexicon=lexicon)) for name in ("crf", "svm")}
    for seed, learner in enumerate(_TEACHER_NETWORKS):
        members[f"lstm-{seed}"] = train(gold, NETWORK.changed(learner=learner, lexicon=lexicon, seed=seed))
    teacher = ensemble({name: (model, 1 / len(members)) for name, model in members.items()})
    scores = log_probabilities(teacher, text)
    labels = teacher.header_of(TaggerHeader).labels
    if outside:
        sizes = np.diff(text.bounds)
        doubts = np.add.reduceat(1 - np.exp(scores.max(axis=1)), text.bounds[:-1]) / sizes
        doubted = doubts > np.median(doubts)
        known = [labels.index(label) for label in sorted(set(gold.labels))]
        opinion = np.full(scores.shape, _NO_OPINION, np.float32)
        opinion[doubted.repeat(sizes).nonzero()[0][:, None], known] = outside(text.select(doubted.nonzero()[0]))
        scores += opinion
    return replace(text, labels=[labels[index] for index in scores.argmax(axis=1).tolist()])


def train_student(gold: Corpus, silver: Corpus, lexicon: Lexicon, most_weights: int) -> Model:
    """A fast tagger: the mean of a CRF of the corpus, and an SVM of the corpus and the teacher's text."""
    plain = LINEAR.changed(lexicon=lexicon)
    crf = train(gold, plain)
    svm = train(gold, replace(plain, learner="svm", silver=silver))
    header = crf.header_of(TaggerHeader)
    model = averaged([crf, svm], Examples(gold, header.labels, header.fold, plain), most_weights)
    model.header.data = header.data | {"model-labelled tokens": len(silver)}
    return model
