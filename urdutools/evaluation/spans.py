"""Precision, recall and F1 of spans: words, boundaries and sentences of two tokenizations, and entities."""

from collections.abc import Sequence

import numpy as np

from urdutools.arrays.types import Index, Mask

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
    _, gold, predicted = np.intersect1d(np.append(0, gold_ends), np.append(0, predicted_ends), True, True)
    whole = (np.diff(gold) == 1) & (np.diff(predicted) == 1)
    return gold[:-1][whole], predicted[:-1][whole]


def span_scores(gold_ends: Index, predicted_ends: Index) -> Measure:
    return measure(len(matches(gold_ends, predicted_ends)[0]), len(gold_ends), len(predicted_ends))


def point_scores(gold: Index, predicted: Index) -> Measure:
    return measure(len(np.intersect1d(gold, predicted, True)), len(gold), len(predicted))


def entity_scores(gold: Index, predicted: Index, last: Mask, names: Sequence[str]) -> dict[str, Measure]:
    """Whole entities that are right, for "all" and for each class. As in conlleval, a stray I- opens one."""
    classes = ["", *sorted({name[2:] for name in names} - {""})]
    class_of = np.array([classes.index(name[2:]) for name in names])
    opens = np.array([name.startswith("B-") for name in names])

    def entities(labels: Index) -> tuple[Index, Index]:
        kinds = class_of.take(labels)
        starts = (opens.take(labels) | np.append(True, last[:-1] | (kinds[1:] != kinds[:-1]))).nonzero()[0]
        return np.append(starts[1:], len(labels)), kinds.take(starts)

    (gold_ends, gold_kinds), (predicted_ends, predicted_kinds) = entities(gold), entities(predicted)
    in_gold, in_predicted = matches(gold_ends, predicted_ends)
    right = gold_kinds[in_gold][gold_kinds[in_gold] == predicted_kinds[in_predicted]]
    counts = np.array(
        [np.bincount(kinds, minlength=len(classes))[1:] for kinds in (right, gold_kinds, predicted_kinds)]
    )
    by_class = {name: measure(*row) for name, row in zip(classes[1:], counts.T.tolist(), strict=True)}
    return {"all": measure(*counts.sum(axis=1).tolist()), **by_class}
