"""Fits a trained BIO model to its job, which is whole spans."""

from dataclasses import replace

import numpy as np

from urdutools.evaluation.accuracy import entity_f1
from urdutools.models.decoding.spans import stray_moves
from urdutools.models.model import Model
from urdutools.models.scorers.scorer import IMPOSSIBLE
from urdutools.training.examples import Examples
from urdutools.training.pruning import FOR_SPANS, add_pruning

_MOST_STRAY = 0.1  # A corpus with a greater share of spans that open with I- means them to, as IOB1 does.


def forbid_strays(model: Model, examples: Examples) -> None:
    """An HMM has no table of transitions to change, and seldom makes a move that its corpus lacks."""
    stray = stray_moves(examples.labels)
    earlier = np.roll(examples.gold, 1)
    earlier[examples.corpus.bounds[:-1]] = len(examples.labels)
    strays = stray[earlier, examples.gold].sum()
    openers = np.char.startswith(examples.labels, "B").take(examples.gold).sum()
    if "transitions" in model.arrays and strays <= _MOST_STRAY * (strays + openers):
        model.arrays["transitions"] = np.where(stray, np.float32(IMPOSSIBLE), model.arrays["transitions"])


def prune_for_spans(model: Model, examples: Examples) -> None:
    """The strongest pruning that loses no entity F1 on dev, or none. Without dev, the most careful."""
    dev = examples.settings.dev
    if dev is None:
        add_pruning(model, examples, FOR_SPANS[-1])
        return
    exact = entity_f1(model, dev)
    for care in FOR_SPANS:
        pruned = Model(replace(model.header), dict(model.arrays))
        add_pruning(pruned, examples, care)
        if entity_f1(pruned, dev) >= exact:
            model.header = pruned.header
            model.arrays = pruned.arrays
            return
