"""Counts a hidden Markov model out of a corpus."""

import numpy as np

from urdutools.arrays.types import Array
from urdutools.errors import InputError
from urdutools.models.file import Model
from urdutools.models.guesser import trie_nodes
from urdutools.models.scorer import padded_places
from urdutools.models.sparse import pack
from urdutools.models.words import WordTable
from urdutools.training.examples import Examples
from urdutools.training.smoothing import deleted_interpolation

MAX_CELLS = 1 << 25
_RARE = 10


def ngram_counts(examples: Examples, order: int) -> Array:
    """Counts of label n-grams, (labels + 1,) * order, where the last label is the sentence boundary."""
    states = len(examples.labels) + 1
    if states**order > MAX_CELLS:
        raise InputError(f"{states - 1} tags are too many for a trigram model; use --order 2")
    places, size = padded_places(examples.corpus.bounds, order - 1)
    labels = np.full(size, states - 1)
    labels[places] = examples.gold
    predicted = np.concatenate((places, places[examples.corpus.bounds[1:] - 1] + 1))
    cells = sum(labels[predicted - lag] * states**lag for lag in range(order))
    return np.bincount(cells, minlength=states**order).reshape((states,) * order)


def fit(examples: Examples) -> Model:
    counts, size = examples.counts(), len(examples.labels)
    totals = counts.sum(axis=1)
    rare = totals[examples.keys] <= max(_RARE, totals.min())
    nodes, gold = trie_nodes(examples.words)[:, examples.types[rare]], examples.gold[rare]
    keys, rows = np.unique(nodes[nodes > 0], return_inverse=True)
    cells = rows * size + np.broadcast_to(gold, nodes.shape)[nodes > 0]
    base, priors = np.bincount(gold, minlength=size) + 0.01, counts.sum(axis=0) + 1
    arrays = {
        "transitions": np.log(deleted_interpolation(ngram_counts(examples, examples.settings.order))).astype(
            np.float32
        ),
        "priors": (priors / priors.sum()).astype(np.float32),
        "rare": (base / base.sum()).astype(np.float32),
        "suffix.keys": keys,
        **pack("suffix", np.bincount(cells, minlength=len(keys) * size).reshape(-1, size)),
        **pack("counts", counts),
        **WordTable.of(examples.own_table()).arrays(),
    }
    return Model({"doubt": 0.3, "pruning": [4, 7], "settings": {"order": examples.settings.order}}, arrays)
