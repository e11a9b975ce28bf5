"""Trains an LSTM tagger, with or without a CRF layer, keeping the epoch that is best on dev."""

from dataclasses import replace

import numpy as np

from urdutools.arrays.batches import Steps
from urdutools.arrays.types import Array, Index
from urdutools.models.attributes import WordTable
from urdutools.models.file import Model
from urdutools.models.scorers.lstm import LAYERS, VECTOR_SCALE, in_parts
from urdutools.models.tagger import BlockTagger
from urdutools.training.examples import SILVER_WEIGHT, Examples, Features
from urdutools.training.learners.network import Batch, Weights, initial_weights, loss_and_gradients
from urdutools.training.learners.optimiser import Optimiser
from urdutools.training.vectors import read_word2vec

_WIDTH = 64
_EPOCHS = 16
_PATIENCE = 5
_RATE = 0.004
_BATCH_TOKENS = 800
_LEAST_BATCHES = 30
_MORE_DROPOUT = 0.05  # Whole features are dropped a little more often than units are.
_HELD_OUT = 20  # Without dev or a set number of epochs, one in this many blocks of sentences stands in for it.


def fit(examples: Examples) -> Model:
    settings, corpus = examples.settings, examples.corpus
    rng, epochs = np.random.default_rng(settings.seed), settings.iterations or _EPOCHS
    features = examples.features("word", also=("vector",))
    table = _with_vectors(features, examples)
    vectors = table.lookup(examples.words, ["vector"])["vector"] * np.float32(VECTOR_SCALE)
    uses = np.bincount(features.ids.ravel(), examples.weights.repeat(features.ids.shape[1]), len(features.keys))
    used = uses >= min(settings.min_count, len(corpus) // 1000 + 1)
    ids = np.where(used, used.cumsum() - 1, used.sum())[features.ids]

    sentences, dev = np.arange(examples.trusted_sentences), settings.dev
    if dev is None and not settings.iterations and len(sentences) >= 10 * _HELD_OUT:
        aside = sentences // 10 % _HELD_OUT == _HELD_OUT // 2
        sentences, dev = sentences[~aside], corpus.select(sentences[aside])

    # Each epoch reads its share of any silver text.
    silver, turns = np.arange(examples.trusted_sentences, len(corpus.bounds) - 1), round(1 / SILVER_WEIGHT)
    hidden_share = settings.dropout + _MORE_DROPOUT

    sizes = _WIDTH, settings.hidden, 1 if settings.forward else 2
    weights = initial_weights(int(used.sum()), vectors.shape[1], len(examples.labels), sizes, rng)
    optimiser, chained = Optimiser(weights), settings.learner == "lstm-crf"
    header = {
        **examples.header(),
        "templates": [template.text for template in features.templates],
        "outside": features.credit,
        "pruning": [len(examples.labels), 1],
    }
    best, best_score, best_epoch = Model(header), -1, 0
    for epoch in range(1, epochs + 1):
        read = np.append(sentences, silver[(epoch - 1) % turns :: turns])
        starts, lengths = in_parts(corpus.bounds[read], np.diff(corpus.bounds)[read])
        batches = _batches(lengths, rng)
        for number, chosen in enumerate(batches):
            steps = Steps(starts[chosen], lengths[chosen])
            rows, progress = ids[steps.positions], (epoch - 1 + number / len(batches)) / epochs
            rows[rng.random(rows.shape, np.float32) < hidden_share] = len(weights["embeddings"]) - 1
            shown = vectors[examples.types[steps.positions]] * (rng.random((len(rows), 1)) > 0.1)
            lower, upper = (_mask(rng, len(rows), size, settings.dropout) for size in (_WIDTH, len(weights["output"])))
            batch = Batch(steps, rows, shown, examples.gold[steps.positions])
            optimiser.step(
                loss_and_gradients(weights, batch, (lower, upper), chained)[1], rows, _RATE * (1.02 - progress)
            )
        settings.progress(epoch, epochs)
        model = Model(header, {"features": features.keys[used], **_stored(weights, 1 - hidden_share), **table.arrays()})
        score = sum(map(str.__eq__, BlockTagger([model])(dev.tokens())[0].strings(), dev.labels)) if dev else epoch
        if score >= best_score:
            best, best_score, best_epoch = model, score, epoch
        if epoch - best_epoch >= _PATIENCE:
            break
    shape = {"hidden": settings.hidden, "directions": sizes[2], "dropout": settings.dropout}
    return replace(best, header=header | {"settings": {**shape, "best epoch": best_epoch, "seed": settings.seed}})


def _with_vectors(features: Features, examples: Examples) -> WordTable:
    table = WordTable(features.arrays)
    parts = [(table.keys, table.columns)]
    if examples.settings.vectors:
        keys, vectors = read_word2vec(examples.settings.vectors, examples.fold)
        parts.append((keys, {"vector": vectors}))
    elif "vector" not in table.columns:
        parts.append((table.keys, {"vector": np.zeros((len(table.keys), 1), np.int8)}))
    return WordTable.of(*parts)


def _batches(lengths: Index, rng: np.random.Generator) -> list[Index]:
    """Sentences of like length go together, longest first, so that few steps are nearly empty."""
    order = np.argsort(-lengths * rng.uniform(0.8, 1.2, len(lengths)))
    size = max(min(_BATCH_TOKENS, lengths.sum() // _LEAST_BATCHES), 1)
    batches = np.split(order, np.diff(lengths[order].cumsum() // size).nonzero()[0] + 1)
    return [batches[n][np.argsort(-lengths[batches[n]], kind="stable")] for n in rng.permutation(len(batches))]


def _mask(rng: np.random.Generator, rows: int, columns: int, share: float) -> Array:
    return (rng.integers(0, 256, (rows, columns), np.uint8) >= share * 256) * np.float32(1 / (1 - share))


def _stored(weights: Weights, kept: float) -> dict[str, Array]:
    """Embeddings as bytes with a scale for each row, which also makes up for the features that were dropped out."""
    embeddings = weights["embeddings"][:-1] * kept
    scales = (np.abs(embeddings).max(axis=1, initial=1e-3) / 127).astype(np.float32)
    return {
        "embeddings": np.rint(embeddings / scales[:, None]).astype(np.int8),
        "embeddings.scales": scales,
        "transitions": weights["transitions"].copy(),
        **{name: weights[name].astype(np.float16) for name in LAYERS},
    }
