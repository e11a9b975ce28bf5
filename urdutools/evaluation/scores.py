"""The figures of one comparison, as plain dicts. Every share is in percent."""

from typing import Any, TypeAlias

import numpy as np

from urdutools.arrays.types import Array, Index, Mask
from urdutools.evaluation.significance import interval, paired_test
from urdutools.evaluation.spans import entity_scores, matches, measure, point_scores, span_scores
from urdutools.evaluation.tagged import Names, Tagged, common_text, compound_points
from urdutools.formats.tagsets import is_bio
from urdutools.models.attributes import Words, WordTable
from urdutools.models.file import Model, reading

Figures: TypeAlias = dict[str, Any]

RARE = 5
_CONTEXT = 4
_MEASURES = ("precision", "recall", "f1")


def share(right: Mask) -> Figures:
    errors = len(right) - int(np.count_nonzero(right))
    return {"tokens": len(right), "errors": errors, "accuracy": 100 - 100 * errors / len(right) if len(right) else None}


def tag_scores(gold: Tagged, predicted: Tagged, names: Names, seed: int) -> Figures:
    right = gold.labels == predicted.labels
    wrong_by_sentence = np.diff((~right).cumsum()[gold.last], prepend=0)
    figures = {
        **share(right),
        "interval": interval(right, gold.last, seed),
        "sentences": len(wrong_by_sentence),
        "sentence_accuracy": 100 * float((wrong_by_sentence == 0).mean()),
        **_per_tag(gold.labels, predicted.labels, names.labels),
    }
    if is_bio(names.labels[1:]):
        figures["entities"] = entity_scores(gold.labels, predicted.labels, gold.last, names.labels)
    return figures


def _per_tag(gold: Index, predicted: Index, labels: list[str]) -> Figures:
    size, wrong = len(labels), gold != predicted
    support, given, missed = (np.bincount(ids, minlength=size).tolist() for ids in (gold, predicted, gold[wrong]))
    tags = {}
    for label, index in sorted((label, index) for index, label in enumerate(labels) if support[index] + given[index]):
        hits = support[index] - missed[index]
        counts = {
            "tp": hits,
            "fp": given[index] - hits,
            "fn": missed[index],
            "tn": len(gold) - given[index] - missed[index],
        }
        found = measure(hits, support[index], given[index])
        tags[label] = {**{name: found[name] for name in _MEASURES}, "support": support[index], **counts}
    averages = {
        kind: {name: float(np.average([row[name] for row in tags.values()], weights=weights)) for name in _MEASURES}
        for kind, weights in (("macro", None), ("weighted", [row["support"] for row in tags.values()]))
    }
    pairs, counts_ = np.unique(gold[wrong] * size + predicted[wrong], return_counts=True)
    confusions = sorted(
        (-n, labels[p // size], labels[p % size]) for p, n in zip(pairs.tolist(), counts_.tolist(), strict=True)
    )
    return {
        "tags": tags,
        **averages,
        "confusions": [{"gold": a, "predicted": b, "count": -n} for n, a, b in confusions],
    }


def confusion_matrix(figures: Figures) -> Array:
    """Rows are gold tags and columns predicted ones, in the order of figures["tags"]."""
    places = {label: place for place, label in enumerate(figures["tags"])}
    matrix = np.diag([row["tp"] for row in figures["tags"].values()])
    for row in figures["confusions"]:
        matrix[places[row["gold"]], places[row["predicted"]]] = row["count"]
    return matrix


def word_scores(gold: Tagged, predicted: Tagged, names: Names, training: Model) -> Figures:
    """Accuracy by what training saw of the word. A variant spelling counts as the word."""
    with reading(training.name):
        seen = WordTable(training.arrays).lookup(Words(names.forms, training.header["fold"]), ["count", "variety"])
    counts, ambiguous = seen["count"].take(gold.forms), seen["variety"].take(gold.forms) > 1
    groups = {
        "known": counts > 0,
        "unknown": counts == 0,
        "rare": (counts > 0) & (counts <= RARE),
        "ambiguous": (counts > RARE) & ambiguous,
        "unambiguous": (counts > RARE) & ~ambiguous,
    }
    right = gold.labels == predicted.labels
    return {name: share(right[group]) for name, group in groups.items()}


def comparison(gold: Tagged, predicted: Tagged, other: Tagged, seed: int) -> Figures:
    ours, theirs = gold.labels == predicted.labels, gold.labels == other.labels
    return {
        "accuracy": share(theirs)["accuracy"],
        "difference": 100 * float(ours.mean() - theirs.mean()),
        "interval": interval(ours.astype(np.intp) - theirs, gold.last, seed),
        "p": paired_test(ours, theirs, gold.last, seed),
    }


def mistakes(gold: Tagged, predicted: Tagged, names: Names, most: int) -> list[Figures]:
    """The first wrong tokens, each with its neighbours in its sentence."""
    edges = np.append(0, gold.last.nonzero()[0] + 1)
    found = []
    for at in (gold.labels != predicted.labels).nonzero()[0][:most].tolist():
        sentence = edges.searchsorted(at, "right")
        spans = (
            (max(at - _CONTEXT, edges[sentence - 1]), at),
            (at, at + 1),
            (at + 1, min(at + 1 + _CONTEXT, edges[sentence])),
        )
        before, form, after = (" ".join(names.forms[index] for index in gold.forms[a:b]) for a, b in spans)
        tags = {"gold": names.labels[gold.labels[at]], "predicted": names.labels[predicted.labels[at]]}
        found.append({"line": int(gold.lines[at]), **tags, "before": before, "form": form, "after": after})
    return found


def segmentation_scores(gold: Tagged, predicted: Tagged, names: Names, tagged: bool) -> Figures:
    """With `tagged`, also the tag scores of the CoNLL 2018 scorer: a word must have the right span and tag."""
    gold_ends, predicted_ends = common_text(gold, predicted, names)
    # The end of a gold sentence is a boundary that no system has to find.
    given = gold_ends[gold.last]
    spans = {
        "words": span_scores(gold_ends, predicted_ends),
        "boundaries": point_scores(gold_ends[~gold.last], np.setdiff1d(predicted_ends, given, True)),
        "sentences": span_scores(given, predicted_ends[predicted.last]),
    }
    inner = compound_points(gold, gold_ends, names), compound_points(predicted, predicted_ends, names)
    if len(inner[0]) or len(inner[1]):
        spans["compound_boundaries"] = point_scores(*inner)
    if not tagged:
        return {"spans": spans}
    in_gold, in_predicted = matches(gold_ends, predicted_ends)
    right = gold.labels[in_gold] == predicted.labels[in_predicted]
    spans["tags"] = measure(int(right.sum()), len(gold), len(predicted))
    return {**share(right), "spans": spans}
