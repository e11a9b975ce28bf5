"""Trains an LSTM tagger, with or without a CRF layer, keeping the epoch that is best on dev."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from urdutools.arrays.batches import Steps
from urdutools.arrays.types import Array, Index
from urdutools.corpus.corpus import Corpus
from urdutools.evaluation.accuracy import model_accuracy
from urdutools.models.attributes import WordTable
from urdutools.models.header import LstmHeader, Pruning
from urdutools.models.model import Model
from urdutools.models.scorers.lstm import LAYERS, VECTOR_SCALE, in_parts
from urdutools.training.examples import Examples
from urdutools.training.features import Features, find_features
from urdutools.training.learners.network import Batch, initial_weights, loss_and_gradients
from urdutools.training.learners.optimiser import Optimiser
from urdutools.training.options import LearnerOptions, flag
from urdutools.training.sequences import shuffled_batches
from urdutools.training.vectors import read_word2vec

_WIDTH = 64  # Of a feature's embedding.
_EPOCHS = 16
_PATIENCE = 5  # Epochs with no gain on dev, after which training stops.
_RATE = 0.004
_FINAL_RATE = 0.02  # The rate falls evenly, down to this share of itself.
_BATCH_TOKENS = 800
_MORE_DROPOUT = 0.05  # Whole features are dropped a little more often than units are.
_VECTOR_DROPOUT = 0.1
_TOKENS_PER_COUNT = 1000  # In a small corpus --min-count is at most one more than its number of these.
_HELD_OUT = 20  # Without dev or a set number of epochs, one in this many stretches of sentences stands in for it.
_STRETCH = 10  # Sentences.
_LARGEST_BYTE = 127


@dataclass(frozen=True)
class Options(LearnerOptions):
    shared = ("features", "classes", "iterations", "silver")

    min_count: int = flag(3, "ignore features seen fewer than N times; a small corpus lowers N", int, bounds=(1, None))
    forward: bool = flag(False, "read in one direction only", bool)
    hidden: int = flag(96, "the size of its state", int, bounds=(1, 1024))
    dropout: float = flag(0.3, "the share dropped", float, bounds=(0, 0.9))
    vectors: str | None = flag(None, "word2vec text (default: those of --classes)", Path)


def fit(examples: Examples) -> Model:
    settings = examples.settings
    epochs = settings.iterations or _EPOCHS
    trainer = _Trainer(examples, Options.of(settings.options))
    sentences, dev = _split_off_dev(examples)
    # Each epoch reads its share of any silver text.
    silver = np.arange(examples.trusted_sentences, len(examples.corpus.bounds) - 1)
    turns = round(1 / examples.silver_weight)
    best_score = -1.0
    best_epoch = 0
    for epoch in range(1, epochs + 1):
        trainer.run_epoch(np.append(sentences, silver[(epoch - 1) % turns :: turns]), epoch, epochs)
        settings.progress(epoch, epochs)
        model = trainer.model(epoch)
        score = model_accuracy(model, dev) if dev else epoch
        if score >= best_score:
            best = model
            best_score = score
            best_epoch = epoch
        if epoch - best_epoch >= _PATIENCE:
            break
    return best


def _split_off_dev(examples: Examples) -> tuple[Index, Corpus | None]:
    """The trusted sentences to learn from, and the corpus that chooses the epoch."""
    settings = examples.settings
    sentences = np.arange(examples.trusted_sentences)
    if settings.dev is not None or settings.iterations or len(sentences) < _STRETCH * _HELD_OUT:
        return sentences, settings.dev
    aside = sentences // _STRETCH % _HELD_OUT == _HELD_OUT // 2
    return sentences[~aside], examples.corpus.select(sentences[aside])


class _Trainer:
    """A network's weights, and the corpus as its inputs."""

    def __init__(self, examples: Examples, options: Options) -> None:
        self._examples = examples
        self._options = options
        self._rng = np.random.default_rng(examples.settings.seed)
        self._features = find_features(examples, "word", also=("vector",))
        self._table = _with_vectors(self._features, options.vectors, examples.fold)
        # vectors: (word types, dimensions)
        self._vectors = self._table.lookup(examples.words, ["vector"])["vector"] * np.float32(VECTOR_SCALE)
        self._embedded = _common_features(self._features, examples, options.min_count)
        # rows: (tokens, templates), into the embeddings. The last row stays zero, and stands for no feature.
        self._no_feature = int(self._embedded.sum())
        self._rows = np.where(self._embedded, self._embedded.cumsum() - 1, self._no_feature)[self._features.ids]
        self._feature_dropout = options.dropout + _MORE_DROPOUT
        self._directions = 1 if options.forward else 2
        sizes = (_WIDTH, options.hidden, self._directions)
        self._weights = initial_weights(
            self._no_feature, self._vectors.shape[1], len(examples.labels), sizes, self._rng
        )
        self._optimiser = Optimiser(self._weights)

    def run_epoch(self, sentences: Index, epoch: int, epochs: int) -> None:
        bounds = self._examples.corpus.bounds
        starts, lengths = in_parts(bounds[sentences], np.diff(bounds)[sentences])
        batches = shuffled_batches(lengths, _BATCH_TOKENS, self._rng)
        for number, chosen in enumerate(batches):
            progress = (epoch - 1 + number / len(batches)) / epochs
            self._learn(Steps(starts[chosen], lengths[chosen]), _RATE * (1 + _FINAL_RATE - progress))

    def _learn(self, steps: Steps, rate: float) -> None:
        examples = self._examples
        rows = self._rows[steps.positions]
        rows[self._rng.random(rows.shape, np.float32) < self._feature_dropout] = self._no_feature
        vectors = self._vectors[examples.types[steps.positions]]
        vectors = vectors * (self._rng.random((len(rows), 1)) > _VECTOR_DROPOUT)
        input_mask = self._dropout_mask(len(rows), _WIDTH)
        top_mask = self._dropout_mask(len(rows), len(self._weights["output"]))
        batch = Batch(steps, rows, vectors, examples.targets(steps.positions))
        chained = examples.settings.learner == "lstm-crf"
        _, gradients = loss_and_gradients(self._weights, batch, (input_mask, top_mask), chained)
        self._optimiser.step(gradients, rows, rate)

    def _dropout_mask(self, rows: int, columns: int) -> Array:
        share = self._options.dropout
        kept = self._rng.integers(0, 256, (rows, columns), np.uint8) >= share * 256
        return kept * np.float32(1 / (1 - share))

    def model(self, epoch: int) -> Model:
        """Embeddings are stored as bytes with a scale for each row, which also makes up for the dropout."""
        embeddings = self._weights["embeddings"][:-1] * (1 - self._feature_dropout)
        scales = (np.abs(embeddings).max(axis=1, initial=1e-3) / _LARGEST_BYTE).astype(np.float32)
        arrays = {
            "features": self._features.keys[self._embedded],
            "embeddings": np.rint(embeddings / scales[:, None]).astype(np.int8),
            "embeddings.scales": scales,
            "transitions": self._weights["transitions"].copy(),
            **{name: self._weights[name].astype(np.float16) for name in LAYERS},
            **self._table.arrays(),
        }
        header = LstmHeader(templates=self._features.texts, sources=self._features.sources)
        header.pruning = Pruning(width=len(self._examples.labels), margin=1)
        header.settings = {
            "hidden": self._options.hidden,
            "directions": self._directions,
            "dropout": self._options.dropout,
            "best epoch": epoch,
            "seed": self._examples.settings.seed,
        }
        return self._examples.complete(Model(header, arrays))


def _common_features(features: Features, examples: Examples, min_count: int) -> Array:
    """Whether each feature occurs often enough to get an embedding."""
    uses = np.bincount(features.ids.ravel(), examples.weights.repeat(features.ids.shape[1]), len(features.keys))
    return uses >= min(min_count, len(examples.corpus) // _TOKENS_PER_COUNT + 1)


def _with_vectors(features: Features, path: str | None, fold: str) -> WordTable:
    table = WordTable(features.arrays)
    parts = [(table.keys, table.columns)]
    if path:
        keys, vectors = read_word2vec(path, fold)
        parts.append((keys, {"vector": vectors}))
    elif "vector" not in table.columns:
        parts.append((table.keys, {"vector": np.zeros((len(table.keys), 1), np.int8)}))
    return WordTable.of(*parts)
