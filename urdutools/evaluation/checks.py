"""Refuses files whose score would mean nothing: those with no tags, and those of two tagsets."""

from collections import Counter

import numpy as np

from urdutools.errors import InputError
from urdutools.evaluation.tagged import Names, Tagged
from urdutools.formats.entities import entity_class
from urdutools.formats.labels import UNTAGGED, missing_tag, unfit_labels
from urdutools.formats.tagsets import is_bio, read_tagset, tagset_names

# Two tagsets often share a few names, such as SYM. With one tagset, even a poor tagger uses the gold file's tags.
_LEAST_SHARED = 0.25
_TOO_MANY_TO_GET_RIGHT = 300  # Tokens. Even at 99% a tagger seldom has so many without a mistake.
_QUOTED_TAGS = 3  # In a message. That is enough to know a tagset by.


def _label_counts(file: Tagged, names: Names) -> Counter[str]:
    counts = np.bincount(file.labels).tolist()
    return Counter({names.labels[label]: count for label, count in enumerate(counts) if count})


def check_gold(gold: Tagged, names: Names) -> None:
    labels = set(_label_counts(gold, names))
    if cause := unfit_labels(labels - {"O"}, gold.column):
        raise InputError(cause, gold.source)
    if label := missing_tag(labels, (gold.column or "").lower()):
        first = (gold.labels == names.labels.index(label)).argmax()
        raise InputError(UNTAGGED.format(label), gold.source, int(gold.lines[first]))


def check_predicted(gold: Tagged, predicted: Tagged, names: Names) -> None:
    wanted = _label_counts(gold, names)
    given = _label_counts(predicted, names)
    if cause := unfit_labels(given, predicted.column):
        raise InputError(cause.replace("--column", "--predicted-column"), predicted.source)
    if _differ_in_tagset(wanted, given):
        cause = f"has tags like {_commonest(given)}, but {gold.source} has {_commonest(wanted)}"
        raise InputError(f"{cause}; score one tagset, with --predicted-column or another model", predicted.source)


def check_not_copied(gold: Tagged, predicted: Tagged) -> None:
    """A tagger passes on the gold columns that it does not fill, and a score of those would be 100."""
    if not np.array_equal(gold.labels, predicted.labels):
        return
    if gold.column and 0 < gold.width < predicted.width:
        cause = f"its column {gold.column} is a copy of the gold tags; give the tagger's to --predicted-column"
        raise InputError(f"{cause}, such as {predicted.width}", predicted.source)
    other_field_differs = gold.checksum and predicted.checksum and gold.checksum != predicted.checksum
    if other_field_differs and len(gold) >= _TOO_MANY_TO_GET_RIGHT:
        field = gold.column or "upos"
        cause = f"has the gold {field} in every row, so it was not tagged anew; see --column and urdu-tag -m"
        raise InputError(f"{cause}, or give --predicted-column {field} to score it all the same", predicted.source)


def _commonest(counts: Counter[str]) -> str:
    return " ".join(label for label, _ in counts.most_common(_QUOTED_TAGS))


def _differ_in_tagset(wanted: Counter[str], given: Counter[str]) -> bool:
    labels = {*wanted, *given}
    if any(labels <= set(read_tagset(name)) for name in tagset_names()):
        return False
    if is_bio(labels):
        wanted_classes = set(map(entity_class, wanted)) - {""}
        given_classes = set(map(entity_class, given)) - {""}
        # A single class that is wrong may be just a mistake.
        return len(given_classes) > 1 and wanted_classes.isdisjoint(given_classes)
    return max(_shared(wanted, given), _shared(given, wanted)) < _LEAST_SHARED


def _shared(counts: Counter[str], others: Counter[str]) -> float:
    """The share of tokens whose label the other file uses too."""
    return sum(count for label, count in counts.items() if label in others) / counts.total()
