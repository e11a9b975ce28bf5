"""Works out which labels a trained model needs to weigh for each word."""

import numpy as np

from urdutools.arrays.types import Array
from urdutools.models.decoding.decoder import Decoder, prune
from urdutools.models.file import Model
from urdutools.models.tagger import BlockTagger
from urdutools.training.examples import Examples

WIDTH = 4
MARGIN = 5.0
_FREQUENT = 20  # A word seen this often has shown which labels the model gives it.
_LIKELY = 0.2


def add_pruning(model: Model, examples: Examples) -> None:
    """A frequent word keeps the labels that were likely at some occurrence of it.

    Any other word keeps those that score near its best out of context, after a bias that
    stands for what context adds to each label on average.
    """
    size = len(examples.labels)
    tagger = BlockTagger([model], exact=True)
    ids, places = tagger.layout(examples.corpus.tokens())
    (decoder,) = tagger.decoders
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
    model.header["pruning"] = [WIDTH, MARGIN]
    model.arrays |= {
        "pruning.keys": examples.hashes[frequent],
        "pruning.labels": prune(ranked, min(WIDTH, size), 1e30).astype(np.min_scalar_type(size)),
        "pruning.bias": _bias(alone[some_type[~frequent]], total[~frequent]),
    }


def _bias(scores: Array, wanted: Array) -> Array:
    """By iterative scaling, the bias under which softmax(scores) gives each label its wanted total."""
    bias, counts, target = np.zeros(scores.shape[1]), wanted.sum(axis=1), wanted.sum(axis=0) + 0.01
    odds = np.exp(scores.astype(np.float64) - scores.max(axis=1, keepdims=True))
    for _ in range(50):
        bias += 0.8 * np.log(target / ((counts / (odds @ np.exp(bias))) @ odds * np.exp(bias) + 0.01))
    return bias.astype(np.float32)
