"""The figures of one comparison, as plain dicts. Every share is in percent."""

from typing import Any, TypeAlias

import numpy as np

from urdutools.arrays.types import Array, Index
from urdutools.evaluation.accuracy import accuracy, sequence_accuracy
from urdutools.evaluation.significance import interval, paired_test
from urdutools.evaluation.spans import entity_scores, matches, measure, point_scores, span_scores
from urdutools.evaluation.tagged import Names, Tagged, common_text, compound_points
from urdutools.formats.tagsets import is_bio
from urdutools.models.attributes import Words, WordTable
from urdutools.models.model import Model, reading

Figures: TypeAlias = dict[str, Any]

RARE = 5  # A word that training saw this often or less is rare: too seldom to tell whether it is ambiguous.
_CONTEXT = 4  # Tokens shown on each side of a mistake, which fit a line of the table.
_MEASURES = ("precision", "recall", "f1")


def _tally(gold: Index, predicted: Index) -> Figures:
    return {
        "tokens": len(gold),
        "errors": int(np.count_nonzero(gold != predicted)),
        "accuracy": accuracy(gold, predicted) if len(gold) else None,
    }


def tag_scores(gold: Tagged, predicted: Tagged, names: Names, seed: int) -> Figures:
    tags = _per_tag(gold.labels, predicted.labels, names.labels)
    figures = {
        **_tally(gold.labels, predicted.labels),
        "interval": interval(gold.labels == predicted.labels, gold.last, seed),
        "sentences": int(np.count_nonzero(gold.last)),
        "sentence_accuracy": sequence_accuracy(gold.labels, predicted.labels, gold.last),
        "tags": tags,
        "macro": _average(tags, None),
        "weighted": _average(tags, [row["support"] for row in tags.values()]),
        "confusions": _confusions(gold.labels, predicted.labels, names.labels),
    }
    if is_bio(names.labels[1:]):  # Without the empty string.
        figures["entities"] = entity_scores(gold.labels, predicted.labels, gold.last, names.labels)
    return figures


def _per_tag(gold: Index, predicted: Index, labels: list[str]) -> Figures:
    """For each label that either side uses, in sorted order."""
    supports = np.bincount(gold, minlength=len(labels)).tolist()
    predictions = np.bincount(predicted, minlength=len(labels)).tolist()
    misses = np.bincount(gold[gold != predicted], minlength=len(labels)).tolist()
    tags = {}
    for label, support, given, missed in sorted(zip(labels, supports, predictions, misses, strict=True)):
        if not support and not given:
            continue
        hits = support - missed
        measures = measure(hits, support, given)
        tags[label] = {
            **{name: measures[name] for name in _MEASURES},
            "support": support,
            "tp": hits,
            "fp": given - hits,
            "fn": missed,
            "tn": len(gold) - given - missed,
        }
    return tags


def _average(tags: Figures, weights: list[int] | None) -> Figures:
    return {name: float(np.average([row[name] for row in tags.values()], weights=weights)) for name in _MEASURES}


def _confusions(gold: Index, predicted: Index, labels: list[str]) -> list[Figures]:
    """The commonest first."""
    wrong = gold != predicted
    # Each pair of labels is packed in one number, as those are far quicker to count.
    pairs, counts = np.unique(gold[wrong] * len(labels) + predicted[wrong], return_counts=True)
    rows: list[Figures] = []
    for pair, count in zip(pairs.tolist(), counts.tolist(), strict=True):
        gold_id, predicted_id = divmod(pair, len(labels))
        rows.append({"gold": labels[gold_id], "predicted": labels[predicted_id], "count": count})
    return sorted(rows, key=lambda row: (-row["count"], row["gold"], row["predicted"]))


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
        seen = WordTable(training.arrays).lookup(Words(names.forms, training.header.fold), ["count", "variety"])
    counts = seen["count"].take(gold.forms)
    ambiguous = seen["variety"].take(gold.forms) > 1
    groups = {
        "known": counts > 0,
        "unknown": counts == 0,
        "rare": (counts > 0) & (counts <= RARE),
        "ambiguous": (counts > RARE) & ambiguous,
        "unambiguous": (counts > RARE) & ~ambiguous,
    }
    return {name: _tally(gold.labels[group], predicted.labels[group]) for name, group in groups.items()}


def comparison(gold: Tagged, predicted: Tagged, other: Tagged, seed: int) -> Figures:
    ours = gold.labels == predicted.labels
    theirs = gold.labels == other.labels
    return {
        "accuracy": accuracy(gold.labels, other.labels),
        "difference": 100 * float(ours.mean() - theirs.mean()),
        "interval": interval(ours.astype(np.intp) - theirs, gold.last, seed),
        "p": paired_test(ours, theirs, gold.last, seed),
    }


def mistakes(gold: Tagged, predicted: Tagged, names: Names, most: int) -> list[Figures]:
    """The first wrong tokens, each with its neighbours in its sentence."""
    bounds = np.append(0, gold.last.nonzero()[0] + 1)

    def text(start: int, end: int) -> str:
        return " ".join(names.forms[form] for form in gold.forms[start:end])

    found = []
    for token in (gold.labels != predicted.labels).nonzero()[0][:most].tolist():
        sentence = bounds.searchsorted(token, "right") - 1
        start = max(token - _CONTEXT, bounds[sentence])
        end = min(token + 1 + _CONTEXT, bounds[sentence + 1])
        found.append(
            {
                "line": int(gold.lines[token]),
                "gold": names.labels[gold.labels[token]],
                "predicted": names.labels[predicted.labels[token]],
                "before": text(start, token),
                "form": text(token, token + 1),
                "after": text(token + 1, end),
            }
        )
    return found


def segmentation_scores(gold: Tagged, predicted: Tagged, names: Names, tagged: bool) -> Figures:
    """With `tagged`, also the tag scores of the CoNLL 2018 scorer: a word must have the right span and tag."""
    gold_ends, predicted_ends = common_text(gold, predicted, names)
    # The end of a gold sentence is a boundary that no system has to find.
    sentence_ends = gold_ends[gold.last]
    inner_ends = np.setdiff1d(predicted_ends, sentence_ends, assume_unique=True)
    spans = {
        "words": span_scores(gold_ends, predicted_ends),
        "boundaries": point_scores(gold_ends[~gold.last], inner_ends),
        "sentences": span_scores(sentence_ends, predicted_ends[predicted.last]),
    }
    gold_joints = compound_points(gold, gold_ends, names)
    predicted_joints = compound_points(predicted, predicted_ends, names)
    if len(gold_joints) or len(predicted_joints):
        spans["compound_boundaries"] = point_scores(gold_joints, predicted_joints)
    if not tagged:
        return {"spans": spans}
    in_gold, in_predicted = matches(gold_ends, predicted_ends)
    tally = _tally(gold.labels[in_gold], predicted.labels[in_predicted])
    spans["tags"] = measure(tally["tokens"] - tally["errors"], len(gold), len(predicted))
    return {**tally, "spans": spans}
