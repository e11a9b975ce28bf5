"""What a model must offer to be decoded. Each kind of model has a module here, named for it, with `prepare`."""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Protocol, TypeAlias

import numpy as np

from urdutools.arrays.types import Index, Scores
from urdutools.models.attributes import Words
from urdutools.models.header import VotingHeader
from urdutools.models.model import Model, require, stored

IMPOSSIBLE = -1e4  # A finite stand-in for log 0, so that a word held to such a tag still has a path.

# Type ids for each column. Id 0 pads the sentences, and its one label is the extra, last one.
Ids: TypeAlias = Mapping[int, Index]
# From positions (n,) and candidate labels (k, n) to scores (k, n). No candidates stands for all labels, in order.
Emissions: TypeAlias = Callable[[Index, Index | None], Scores]


class Scorer(Protocol):
    columns: list[int]  # The input columns that it reads.
    cells: int  # How many scores it keeps for each word type.
    reach: int  # How many tokens away it looks.
    transitions: Scores  # (labels + 1,) * (order + 1): earlier labels first.

    def extend(self, column: int, words: Words) -> Scores | None:
        """Takes in the next word types. For column 0, gives their scores out of context: (types, labels)."""

    def emissions(self, ids: Ids) -> Emissions: ...


def picked(scores: Scores, candidates: Index | None) -> Scores:
    """What Emissions gives, from the scores of all labels: (positions, labels)."""
    if candidates is None:
        return scores.T
    row_starts = np.arange(0, scores.size, scores.shape[1])[:, None]
    return scores.take(candidates.T + row_starts, mode="clip").T


def prepare_scorer(model: Model) -> Callable[[], Scorer]:
    """A maker of the model's scorers, each with an empty store of word types."""
    require(model.header.kind != VotingHeader.kind, "a voting model stands inside another")
    return import_module(f"urdutools.models.scorers.{model.header.kind}").prepare(model)


def stored_transitions(model: Model, labels: int) -> Scores:
    return stored(model.arrays, "transitions", "f", labels + 1, labels + 1).astype(np.float32, copy=False)
