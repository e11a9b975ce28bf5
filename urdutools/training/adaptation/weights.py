"""Learns weights to add to a model's linear part, by the likelihood of a CRF on top of the model's fixed scores.

A Gaussian prior pulls them towards zero, which is the model as it was. It is weak for the feature that names the
word, which touches no other word, and strong for the features that many words share.
"""

from typing import NamedTuple

import numpy as np

from urdutools.arrays.batches import Steps, length_batches, padded, padded_places
from urdutools.arrays.types import Array, Codes, Index, Scores
from urdutools.models.attributes import Words, WordTable
from urdutools.models.decoding.constraints import Constraints
from urdutools.models.decoding.marginals import Chain
from urdutools.models.header import LinearHeader, TaggerHeader
from urdutools.models.model import Model
from urdutools.models.scorers.linear import read_weights
from urdutools.models.scorers.scorer import prepare_scorer
from urdutools.models.sparse import pack
from urdutools.models.templates import MAX_OFFSET, Cell, Hasher, Template, parse_templates
from urdutools.training.adaptation.widening import linear_part
from urdutools.training.examples import Examples, numbered
from urdutools.training.features import Features
from urdutools.training.settings import Settings

# The prior's variances. Larger ones gain little more on the new kind of text, and cost accuracy on the old.
_WORD_VARIANCE = 16.0
_CONTEXT_VARIANCE = 0.5  # For the word together with a neighbour.
_SHARED_VARIANCE = 0.02
# A corrected use of a word counts for this many of those that the base saw, so one does not overturn a common word.
_OLD_USES = 10
_PASSES = 30
_RATE = 1.0  # Of Adagrad, in standard deviations of the prior.
_INITIAL_SQUARES = 1.0  # Keeps a weight's steps small while its gradients have been.
_SLIGHT = 0.01  # Smaller changes are dropped: they are most of the changes, and move hardly a tag.
_BATCH_TOKENS = 20_000  # Bounds the memory of the forward-backward algorithm.
_THE_WORD = Cell("x", 0, 0)
_WORD_TEMPLATE = "Uword:%x[0,0]"


class _Layout:
    """A corpus in padded slots, as scorers and templates read it."""

    def __init__(self, examples: Examples, columns: list[int]) -> None:
        self.slots, size = padded_places(examples.corpus.bounds, MAX_OFFSET)
        self.words: dict[int, Words] = {}  # Each column's types.
        self.ids: dict[int, Index] = {}  # Each column's type in each slot.
        for column in columns:
            values, types = numbered(examples.corpus.columns[column], "")
            self.words[column] = Words(values, "none") if column else examples.words
            self.ids[column] = padded(types, self.slots, size)

    def hashes(self, templates: list[Template], table: WordTable) -> Codes:
        """(templates, tokens)"""

        def read(cell: Cell) -> Array:
            by_type = table.lookup(self.words[cell.column], [cell.attribute])[cell.attribute]
            return by_type[self.ids[cell.column][self.slots + cell.offset]]

        return Hasher(templates)(read, len(self.slots))


class _Scored(NamedTuple):
    """A corpus, as the unchanged model sees it."""

    scores: Scores  # (tokens, labels)
    transitions: Scores
    gold: Index
    bounds: Index


class _Adagrad:
    """Weights that start at zero, and descend a loss plus their Gaussian prior."""

    def __init__(self, shape: tuple[int, ...], variances: Array | float) -> None:
        self.values = np.zeros(shape, np.float32)
        self._variances = variances
        self._squares = np.full(shape, _INITIAL_SQUARES, np.float32)

    def step(self, gradient: Array) -> None:
        self._squares += gradient**2
        rates = _RATE * np.sqrt(self._variances / self._squares)
        self.values -= rates * gradient
        self.values /= 1 + rates / self._variances  # The prior's proximal step, which cannot overshoot.


def add_weights(model: Model, examples: Examples) -> None:
    found = linear_part(model)
    assert found
    linear, share = found
    scored, layout = _score(model, examples)
    header = linear.header_of(LinearHeader)
    if all(template.cells != (_THE_WORD,) for template in parse_templates(enumerate(header.templates))):
        header.templates = [*header.templates, _WORD_TEMPLATE]
    templates = parse_templates(enumerate(header.templates))
    features = Features.of(templates, layout.hashes(templates, WordTable(linear.arrays)), {}, [])
    variances = _variances(features, examples, WordTable(model.arrays))
    weights, transitions = _fit(scored, features, variances, examples.settings)
    weights[np.abs(weights) < _SLIGHT] = 0
    _merge(linear, features.keys, weights / share, transitions / share)


def _score(model: Model, examples: Examples) -> tuple[_Scored, _Layout]:
    header = model.header_of(TaggerHeader)
    scorer = prepare_scorer(model)()
    layout = _Layout(examples, scorer.columns)
    for column, words in layout.words.items():
        scorer.extend(column, words)
    scores = scorer.emissions(layout.ids)(layout.slots, None).T
    constraints = Constraints([header.lexicon], header.labels, header.fold)
    scores = scores + constraints.penalties[constraints.rules(examples.words)[examples.types]]
    # Labels that were learnt with a guiding tag share their name. The likeliest of them is taken for right.
    names = np.unique(header.labels, return_inverse=True)[1]
    gold = np.where(names == names[examples.gold, None], scores, -np.inf).argmax(axis=1)
    return _Scored(scores, scorer.transitions, gold, examples.corpus.bounds), layout


def _variances(features: Features, examples: Examples, table: WordTable) -> Array:
    """(features, 1). Those of a word's own features shrink with the base's share of the evidence about it."""
    new_uses = np.bincount(examples.keys)[examples.keys]
    old_uses = table.lookup(examples.words, ["count"])["count"][examples.types]
    new_share = new_uses / (new_uses + old_uses / _OLD_USES)  # (tokens,)
    variances = np.full((len(features.keys), 1), _SHARED_VARIANCE, np.float32)
    for template, ids in zip(features.templates, features.ids.T, strict=True):
        if _THE_WORD in template.cells:
            variances[ids, 0] = new_share * (_WORD_VARIANCE if len(template.cells) == 1 else _CONTEXT_VARIANCE)
    return variances


def _fit(scored: _Scored, features: Features, variances: Array, settings: Settings) -> tuple[Array, Array]:
    """The changes to the weights (features, labels) and to the transitions."""
    weights = _Adagrad((len(features.keys), scored.scores.shape[1]), variances)
    transitions = _Adagrad(scored.transitions.shape, _SHARED_VARIANCE)
    gold_moves = _count_moves(scored)
    uses = features.ids.T.ravel()  # Template by template.
    passes = settings.iterations or _PASSES
    for done in range(passes):
        scores = scored.scores + sum(weights.values.take(ids, axis=0) for ids in features.ids.T)
        errors, expected_moves = _expectations(scores, scored.transitions + transitions.values, scored.bounds)
        errors[np.arange(len(errors)), scored.gold] -= 1
        by_label = [np.bincount(uses, np.tile(column, len(features.templates))) for column in errors.T]
        weights.step(np.array(by_label, np.float32).T)
        transitions.step(expected_moves - gold_moves)
        settings.progress(done + 1, passes)
    return weights.values, transitions.values


def _count_moves(scored: _Scored) -> Array:
    """How often the corpus uses each transition."""
    boundary = len(scored.transitions) - 1
    path = np.insert(scored.gold, scored.bounds, boundary)
    moves = np.zeros(scored.transitions.shape)
    np.add.at(moves, (path[:-1], path[1:]), 1)
    return moves


def _expectations(scores: Scores, transitions: Scores, bounds: Index) -> tuple[Array, Array]:
    """Each token's probability of each label, and the expected uses of each transition."""
    chain = Chain(transitions)
    lengths = np.diff(bounds)
    probabilities = np.empty(scores.shape)
    moves = np.zeros(transitions.shape)
    for batch in length_batches(lengths, len(lengths), _BATCH_TOKENS):
        steps = Steps(bounds.take(batch), lengths.take(batch))
        posterior = chain.posterior(steps, scores[steps.positions], count_moves=True)
        assert posterior.moves is not None
        probabilities[steps.positions] = posterior.labels
        moves += posterior.moves
    return probabilities, moves


def _merge(linear: Model, keys: Codes, weights: Array, transitions: Array) -> None:
    """Adds to a linear model's weights, so that it tags as fast as before."""
    old_features, old_weights = read_weights(linear, weights.shape[1])
    all_keys = np.union1d(linear.arrays["features"], keys)
    sums = old_weights.take(old_features.find(all_keys), axis=0)
    sums[all_keys.searchsorted(keys)] += weights
    used = sums.any(axis=1)
    linear.arrays |= {"features": all_keys[used], **pack("weights", sums[used])}
    linear.arrays["transitions"] = (linear.arrays["transitions"] + transitions).astype(np.float32)
