"""Precision, recall and F1 of spans: words, boundaries and sentences of two tokenizations, and entities."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from urdutools.arrays.pieces import Coded
from urdutools.arrays.types import Index, Mask
from urdutools.formats.entities import find_entities

Measure: TypeAlias = dict[str, float]


def measure(right: int, gold: int, predicted: int) -> Measure:
    return {
        "precision": 100 * right / max(predicted, 1),
        "recall": 100 * right / max(gold, 1),
        "f1": 200 * right / max(gold + predicted, 1),
        "gold": gold,
        "predicted": predicted,
    }


def matches(gold_ends: Index, predicted_ends: Index) -> tuple[Index, Index]:
    """The indices of the spans that two cuttings of one text share. Each is given by where its spans end."""
    gold_bounds = np.append(0, gold_ends)
    predicted_bounds = np.append(0, predicted_ends)
    _, gold, predicted = np.intersect1d(gold_bounds, predicted_bounds, assume_unique=True, return_indices=True)
    # A span is shared if neither side has another boundary between two shared ones.
    whole = (np.diff(gold) == 1) & (np.diff(predicted) == 1)
    return gold[:-1][whole], predicted[:-1][whole]


def span_scores(gold_ends: Index, predicted_ends: Index) -> Measure:
    return measure(len(matches(gold_ends, predicted_ends)[0]), len(gold_ends), len(predicted_ends))


def point_scores(gold: Index, predicted: Index) -> Measure:
    return measure(len(np.intersect1d(gold, predicted, assume_unique=True)), len(gold), len(predicted))


def entity_scores(gold: Index, predicted: Index, last: Mask, names: Sequence[str]) -> dict[str, Measure]:
    """Whole entities that are right, for "all" and for each class."""
    labels = [name.encode() for name in names]
    wanted = find_entities(Coded(labels, gold), last)
    given = find_entities(Coded(labels, predicted), last)
    _, in_wanted, in_given = np.intersect1d(wanted.starts, given.starts, assume_unique=True, return_indices=True)
    # These are of the entities that start at the same token on both sides.
    class_ids = wanted.classes.ids[in_wanted]
    same_end = wanted.ends[in_wanted] == given.ends[in_given]
    same_class = class_ids == given.classes.ids[in_given]
    right = class_ids[same_end & same_class]
    classes = [name.decode() for name in wanted.classes.values]
    # counts: (3, classes), the entities that are right, gold and predicted
    counts = np.array(
        [np.bincount(ids, minlength=len(classes)) for ids in (right, wanted.classes.ids, given.classes.ids)]
    )
    by_class = {name: measure(*row) for name, row in zip(classes, counts.T.tolist(), strict=True)}
    return {"all": measure(*counts.sum(axis=1).tolist()), **by_class}
