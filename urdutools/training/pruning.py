"""Works out which labels a trained model needs to weigh for each word."""

from typing import NamedTuple

import numpy as np

from urdutools.arrays.types import Array
from urdutools.models.decoding.decoder import Decoder, prune
from urdutools.models.header import Pruning, TaggerHeader
from urdutools.models.model import Model
from urdutools.models.scorers.scorer import prepare_scorer
from urdutools.models.tagger import BlockTagger
from urdutools.training.examples import Examples


class Care(NamedTuple):
    """How slow pruning is to rule a label out."""

    width: int  # The most candidates of a word.
    margin: float  # How far a candidate of a rare word may score below the best.
    frequent: int  # A word seen this often has shown which labels the model gives it.
    likely: float  # A frequent word's candidates were this probable at some use of it.
    share: float = 0  # They also had this share of all its uses: in enough text, every word has any label once.


FOR_TAGS = Care(width=4, margin=5.0, frequent=20, likely=0.2, share=0.003)
# A word's place in a span depends far more on its neighbours than its part of speech does.
FOR_SPANS = (Care(6, 10.0, 100, 0.02), Care(16, 12.0, 200, 0.005), Care(32, 16.0, 200, 0.001))
_ANY_MARGIN = 1e30  # Keeps every label whose score is finite.
_SCALING_ROUNDS = 50
_DAMPING = 0.8
_LEAST_TOTAL = 0.01  # Keeps the bias finite for a label that no rare word has.


def add_pruning(model: Model, examples: Examples, care: Care = FOR_TAGS) -> None:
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
    frequent = np.bincount(examples.keys) >= care.frequent
    likely = highest >= np.minimum(care.likely, highest.max(axis=1, keepdims=True))
    likely &= total >= care.share * total.sum(axis=1, keepdims=True)
    ranked = np.where(likely, total, -np.inf)[frequent]

    some_type = np.empty(len(examples.hashes), np.intp)
    some_type[examples.keys] = examples.types
    alone = decoder.new_scorer().extend(0, examples.words)
    assert alone is not None
    model.header_of(TaggerHeader).pruning = Pruning(care.width, care.margin)
    model.arrays |= {
        "pruning.keys": examples.hashes[frequent],
        "pruning.labels": prune(ranked, min(care.width, size), _ANY_MARGIN).astype(np.min_scalar_type(size)),
        "pruning.bias": _bias(alone[some_type[~frequent]], total[~frequent]),
    }


def widen_pruning(model: Model, examples: Examples) -> None:
    """Makes each tag that the examples give a word one of its candidates, beside as many of the old as fit."""
    header = model.header_of(TaggerHeader)
    size = len(header.labels)
    if header.pruning is None:
        return
    if "pruning.keys" not in model.arrays:  # Such a model weighs every label.
        header.pruning = header.pruning._replace(width=size)
        return
    width = min(header.pruning.width, size)
    alone = prepare_scorer(model)().extend(0, examples.words)
    assert alone is not None
    own_best = prune(alone + model.arrays["pruning.bias"], width, header.pruning.margin)

    listed_keys = model.arrays["pruning.keys"]
    keys = np.union1d(listed_keys, examples.hashes)
    type_rows = keys.searchsorted(examples.words.hashes[1:])
    ranks = np.empty((len(keys), size))  # Old candidates rank from zero down, and the examples' tags above them.
    ranks[type_rows] = _ranks(own_best[1:], size)
    ranks[keys.searchsorted(listed_keys)] = _ranks(model.arrays["pruning.labels"], size)
    counts = examples.counts()
    example_rows = keys.searchsorted(examples.hashes)
    old_ranks = ranks[example_rows]
    ranks[example_rows] = np.where(counts > 0, counts, old_ranks)

    # A word whose own scores find its tags needs no list, and so stays free to change in a later adaptation.
    missed = ((counts > 0) & np.isinf(old_ranks)).any(axis=1)
    kept = np.isin(keys, np.union1d(listed_keys, examples.hashes[missed]))
    model.arrays["pruning.keys"] = keys[kept]
    model.arrays["pruning.labels"] = prune(ranks[kept], width, _ANY_MARGIN).astype(np.min_scalar_type(size))


def _ranks(candidates: Array, size: int) -> Array:
    """(words, labels): minus each label's first place among the word's candidates, or minus infinity."""
    ranks = np.full((len(candidates), size), -np.inf)
    for place in reversed(range(candidates.shape[1])):
        ranks[np.arange(len(candidates)), candidates[:, place]] = -place
    return ranks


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
