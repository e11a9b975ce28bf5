"""Precision, recall and F1 of spans: words, boundaries and sentences of two tokenizations, and entities."""

from collections.abc import Sequence

import numpy as np

from urdutools.arrays.types import Index, Mask
from urdutools.formats.tagsets import is_outside

Measure = dict[str, float]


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


def entity_class(label: str) -> str:
    """Empty outside an entity. A bare mark, such as B, has the class "entity"."""
    return "" if not label or is_outside(label) else label[2:] or "entity"


def entity_scores(gold: Index, predicted: Index, last: Mask, names: Sequence[str]) -> dict[str, Measure]:
    """Whole entities that are right, for "all" and for each class. As in conlleval, a stray I- opens one."""
    class_names = [entity_class(name) for name in names]
    classes = ["", *sorted(set(class_names) - {""})]
    class_of = np.array([classes.index(name) for name in class_names])
    opens = np.array([name.startswith(("B", "S", "U")) for name in names])
    closes = np.array([name.startswith(("E", "L", "S", "U")) for name in names])

    def runs(labels: Index) -> tuple[Index, Index]:
        """Where each entity ends, and its class. A run of tokens outside entities has class 0."""
        token_classes = class_of.take(labels)
        ends = last | closes.take(labels)
        breaks = np.append(True, ends[:-1] | (token_classes[1:] != token_classes[:-1]))
        starts = (opens.take(labels) | breaks).nonzero()[0]
        return np.append(starts[1:], len(labels)), token_classes.take(starts)

    gold_ends, gold_classes = runs(gold)
    predicted_ends, predicted_classes = runs(predicted)
    in_gold, in_predicted = matches(gold_ends, predicted_ends)
    matched = gold_classes[in_gold]
    right = matched[matched == predicted_classes[in_predicted]]
    # counts: (3, classes), the entities that are right, gold and predicted
    counts = np.array(
        [np.bincount(ids, minlength=len(classes))[1:] for ids in (right, gold_classes, predicted_classes)]
    )
    by_class = {name: measure(*row) for name, row in zip(classes[1:], counts.T.tolist(), strict=True)}
    return {"all": measure(*counts.sum(axis=1).tolist()), **by_class}
