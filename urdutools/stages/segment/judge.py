"""Weighs a proposed change in its sentence, by a small network over the counts and grammar of the words round it."""

from collections.abc import Mapping
from enum import IntFlag, auto

import numpy as np

from urdutools.arrays.types import Array, Codes, Index, Mask, Scores
from urdutools.models.model import Model, stored, stored_index
from urdutools.stages.segment.counts import STEPS_PER_BIT, WordCounts
from urdutools.stages.segment.proposals import Gaps

# Saved judges depend on the order and scale of the features, and so on every value here.
_LEVEL_SCALE = 8 * STEPS_PER_BIT  # Brings most count levels under 2.
_LENGTHS = (1, 2, 3, 4)  # Those that are told apart; anything longer is a word's usual length.
_AFFINITY_SCALE = 2  # Brings most affinities under 1.

# The words round a gap, as rows of an array.
_PREVIOUS, _LEFT, _RIGHT, _FOLLOWING, _JOINED, _TYPED, _STEM = range(7)
# The words that are neighbours if there is a space, and then those if there is none.
_NEIGHBOURS = (
    (_PREVIOUS, _LEFT),
    (_LEFT, _RIGHT),
    (_RIGHT, _FOLLOWING),
    (_PREVIOUS, _JOINED),
    (_JOINED, _FOLLOWING),
)


class Listed(IntFlag):
    """What the grammar and the name lists have a word as."""

    CLOSED_CLASS = auto()
    VERB = auto()
    NOUN = auto()
    ADJECTIVE = auto()
    NAME = auto()


class Witness:
    """Describes gaps by what a segment model knows of their words."""

    def __init__(self, word_counts: WordCounts, arrays: Mapping[str, Array]) -> None:
        self._counts = word_counts
        self._listed = stored_index(arrays, "listed.keys")
        self._kinds = np.pad(stored(arrays, "listed.kinds", "u", self._listed.size), (0, 1))
        # affinities: (classes, classes), how much likelier than by chance one fine class follows another, in nats.
        self._affinities = stored(arrays, "affinities", "f", None, None).astype(np.float32)

    def is_unattested(self, gaps: Gaps) -> Mask:
        """Whether the two words were never counted side by side."""
        return self._counts.pair_level(gaps.left, gaps.right) == 0

    def __call__(self, gaps: Gaps) -> Scores:
        """(gaps, features)"""
        counts = self._counts
        # (words, gaps), as are rows, levels and classes.
        words: Codes = np.array(
            [gaps.previous, gaps.left, gaps.right, gaps.following, gaps.joined, gaps.typed, gaps.stem]
        )
        rows = counts.words.find(words)
        levels = counts.levels.take(rows)
        classes = classes_of(counts, words, rows).clip(max=len(self._affinities) - 1)
        firsts, seconds = np.transpose(_NEIGHBOURS)
        pair_levels = counts.pair_level(words[firsts], words[seconds])
        kinds = self._kinds.take(self._listed.find(words[[_LEFT, _RIGHT, _JOINED, _TYPED, _STEM]]))
        features = [
            levels / _LEVEL_SCALE,
            levels == 0,
            pair_levels / _LEVEL_SCALE,
            pair_levels == 0,
            self._affinities[classes[firsts], classes[seconds]] / _AFFINITY_SCALE,
            counts.genuine.take(rows[[_LEFT, _RIGHT, _JOINED, _STEM]]),
            *((kinds & kind.value) > 0 for kind in Listed),
            *([gaps.left_letters == size, gaps.right_letters == size] for size in _LENGTHS),
            [gaps.previous == 0, gaps.following == 0, words[_JOINED] == words[_TYPED], gaps.hidden],
        ]
        return np.vstack(features, dtype=np.float32).T


def classes_of(counts: WordCounts, words: Codes, rows: Index) -> Index:
    """Fine classes, from 2. An unknown word has 1, and the end of a phrase 0."""
    return (counts.fine_classes.take(rows) + 1) * (words > 0)


class Judge:
    """A network with one hidden layer, which gives the log odds that a change is right."""

    def __init__(self, model: Model, witness: Witness) -> None:
        self._witness = witness
        self._hidden = stored(model.arrays, "hidden", "f", None, None)
        self._bias = stored(model.arrays, "bias", "f", self._hidden.shape[1])
        self._output = stored(model.arrays, "output", "f", self._hidden.shape[1])

    def __call__(self, gaps: Gaps) -> Scores:
        return hidden_layer(self._witness(gaps), self._hidden, self._bias) @ self._output


def hidden_layer(features: Scores, weights: Scores, bias: Scores) -> Scores:
    return np.maximum(features @ weights + bias, 0)
