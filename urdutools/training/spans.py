"""Fits a trained BIO model to its job, which is whole spans."""

from dataclasses import replace

import numpy as np

from urdutools.corpus.corpus import Corpus
from urdutools.evaluation.accuracy import entity_f1
from urdutools.models.decoding.spans import SpanMender, stray_moves
from urdutools.models.model import Model
from urdutools.models.scorers.scorer import IMPOSSIBLE
from urdutools.training.examples import Examples
from urdutools.training.pruning import FOR_SPANS, add_pruning
from urdutools.training.settings import Settings


def with_whole_spans(corpus: Corpus) -> Corpus:
    """Each span opens with B-, which IOB1 and slips of correction leave out."""
    inside = {label for label in corpus.labels if label.startswith("I")}
    names = sorted({*corpus.labels, *(f"B{label[1:]}" for label in inside)})
    labels = np.searchsorted(names, corpus.labels)
    SpanMender(names)(labels, corpus.bounds)
    return replace(corpus, labels=[names[label] for label in labels.tolist()])


def with_whole_examples(settings: Settings) -> Settings:
    """The same, for the dev and silver text."""
    dev = with_whole_spans(settings.dev) if settings.dev else None
    silver = with_whole_spans(settings.silver) if settings.silver else None
    return replace(settings, dev=dev, silver=silver)


def forbid_strays(model: Model, examples: Examples) -> None:
    """An HMM has no table of transitions to change, and seldom makes a move that its corpus lacks."""
    if "transitions" in model.arrays:
        stray = stray_moves(examples.labels)
        model.arrays["transitions"] = np.where(stray, np.float32(IMPOSSIBLE), model.arrays["transitions"])


def prune_for_spans(model: Model, examples: Examples) -> None:
    """The strongest pruning that loses no entity F1 on dev, or none. Where dev shows nothing, the most careful."""
    cares = [care for care in FOR_SPANS if care.width < len(examples.labels)]  # Weighing all is quicker than most.
    dev = examples.settings.dev
    exact = entity_f1(model, dev) if dev else 0
    if not dev or not exact:
        if FOR_SPANS[-1] in cares:
            add_pruning(model, examples, FOR_SPANS[-1])
        return
    for care in cares:
        pruned = Model(replace(model.header), dict(model.arrays))
        add_pruning(pruned, examples, care)
        if entity_f1(pruned, dev) >= exact:
            model.header = pruned.header
            model.arrays = pruned.arrays
            return
