"""Works out which labels a trained model needs to weigh for each word."""

import numpy as np

from urdutools.arrays.types import Array
from urdutools.models.decoding.decoder import Decoder, prune
from urdutools.models.header import Pruning, TaggerHeader
from urdutools.models.model import Model
from urdutools.models.tagger import BlockTagger
from urdutools.training.examples import Examples

WIDTH = 4
MARGIN = 5.0
_FREQUENT = 20  # A word seen this often has shown which labels the model gives it.
_LIKELY = 0.2
_SCALING_ROUNDS = 50
_DAMPING = 0.8
_LEAST_TOTAL = 0.01  # Keeps the bias finite for a label that no rare word has.


def add_pruning(model: Model, examples: Examples) -> None:
    """A frequent word keeps the labels that were likely at some occurrence of it.

    Any other word keeps those that score near its best out of context, after a bias that
    stands for what context adds to each label on average.
    """
    size = len(examples.labels)
    tagger = BlockTagger([model], exact=True)
    tokens = examples.corpus.tokens()
    types, places = tagger.layout(tokens)
    predictor = tagger.only_predictor
    ids = predictor.ids(tokens, types, places)
    decoder = predictor.decoder
    assert isinstance(decoder, Decoder)
    highest, total = np.zeros((2, len(examples.hashes), size))
    for positions, probabilities in decoder.probabilities(ids):
        keys = examples.keys[places.searchsorted(positions)]
        np.maximum.at(highest, keys, probabilities)
        np.add.at(total, keys, probabilities)
    frequent = np.bincount(examples.keys) >= _FREQUENT
    likely = highest >= np.minimum(_LIKELY, highest.max(axis=1, keepdims=True))
    ranked = np.where(likely, total, -np.inf)[frequent]

    some_type = np.empty(len(examples.hashes), np.intp)
    some_type[examples.keys] = examples.types
    alone = decoder.new_scorer().extend(0, examples.words)
    assert alone is not None
    model.header_of(TaggerHeader).pruning = Pruning(WIDTH, MARGIN)
    model.arrays |= {
        "pruning.keys": examples.hashes[frequent],
        "pruning.labels": prune(ranked, min(WIDTH, size), 1e30).astype(np.min_scalar_type(size)),
        "pruning.bias": _bias(alone[some_type[~frequent]], total[~frequent]),
    }


def _bias(scores: Array, wanted: Array) -> Array:
    """By iterative scaling, the bias under which softmax(scores) gives each label its wanted total."""
    bias = np.zeros(scores.shape[1])
    counts = wanted.sum(axis=1)
    target = wanted.sum(axis=0) + _LEAST_TOTAL
    odds = np.exp(scores.astype(np.float64) - scores.max(axis=1, keepdims=True))
    for _ in range(_SCALING_ROUNDS):
        expected = (counts / (odds @ np.exp(bias))) @ odds * np.exp(bias)
        bias += _DAMPING * np.log(target / (expected + _LEAST_TOTAL))
    return bias.astype(np.float32)
