"""Accuracy, overall and by whether training saw the word."""

from typing import Any

from urdutools.arrays.types import Index, Mask
from urdutools.evaluation.tagged import Tagged
from urdutools.models.file import Model, reading
from urdutools.models.words import Words, WordTable


def training_counts(model: Model, forms: list[str]) -> Index:
    """How often the model's training data had each form, or a variant spelling of it."""
    with reading(model.name):
        return WordTable(model.arrays).lookup(Words(forms, model.header["fold"]), ["count"])["count"]


def share(right: Mask) -> dict[str, Any]:
    return {"tokens": len(right), "accuracy": 100 * float(right.mean()) if len(right) else None}


def score(gold: Tagged, predicted: Tagged, counts: Index | None) -> dict[str, Any]:
    right = gold.labels == predicted.labels
    scores = share(right)
    if counts is not None:
        known = counts.take(gold.forms) > 0
        scores |= {"known": share(right[known]), "unknown": share(right[~known])}
    return scores
