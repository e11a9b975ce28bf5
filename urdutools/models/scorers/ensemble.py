"""Scores tokens by the weighted sum of what several models with the same labels say."""

from collections.abc import Callable, Sequence

import numpy as np

from urdutools.arrays.types import Index, Scores
from urdutools.models.attributes import Words
from urdutools.models.header import EnsembleHeader
from urdutools.models.model import Model, require
from urdutools.models.scorers.scorer import Emissions, Ids, Scorer, prepare_scorer


class EnsembleScorer:
    def __init__(self, members: Sequence[Scorer], shares: Sequence[float]) -> None:
        self._members = list(zip(members, shares, strict=True))
        self.columns = sorted({column for member in members for column in member.columns})
        self.reach = max(member.reach for member in members)
        self.cells = sum(member.cells for member in members)
        self.transitions: Scores = np.sum([share * member.transitions for member, share in self._members], axis=0)

    def extend(self, column: int, words: Words) -> Scores | None:
        for member, _ in self._members:
            if column in member.columns:
                member.extend(column, words)
        return None if column else np.zeros((len(words), len(self.transitions) - 1), np.float32)

    def emissions(self, ids: Ids) -> Emissions:
        scorers = [(member.emissions(ids), share) for member, share in self._members]

        def score(positions: Index, candidates: Index | None) -> Scores:
            total, *others = (share * emissions(positions, candidates) for emissions, share in scorers)
            return sum(others, total)

        return score


def prepare(model: Model) -> Callable[[], Scorer]:
    shares = model.header_of(EnsembleHeader).shares
    require(shares, "an ensemble has no members")
    makers = [prepare_scorer(model.part(name)) for name in shares]
    return lambda: EnsembleScorer([make() for make in makers], list(shares.values()))
