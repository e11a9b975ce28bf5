"""Splits glued words and mends broken ones, where their sentences bear that out."""

from collections.abc import Mapping

import numpy as np

from urdutools.arrays.hashing import hash_strings
from urdutools.arrays.types import Index, Mask, Scores
from urdutools.models.header import JudgeHeader
from urdutools.models.model import Model
from urdutools.stages.segment import cuts
from urdutools.stages.segment.counts import WordCounts
from urdutools.stages.segment.cuts import Cuts
from urdutools.stages.segment.judge import Judge, Witness
from urdutools.stages.segment.proposals import Gaps, Proposer
from urdutools.stages.segment.verbs import COPULAS
from urdutools.tokens import Tokens

JUDGES = ("splits", "joins")
_COPULA_HASHES = hash_strings(COPULAS)
_NEARBY = 20  # Tokens. A slip this near, in the same sentence, shows how the writer types.


class Verdicts:
    """Accepts the changes of one kind whose odds are high, or fair among other slips of that kind."""

    def __init__(self, model: Model, witness: Witness) -> None:
        header = model.header_of(JudgeHeader)
        self._judge = Judge(model, witness)
        self._witness = witness
        self._unattested_cost = header.unattested_cost
        self._least_alone = header.least_alone
        self._least_among_slips = header.least_among_slips

    def __call__(self, gaps: Gaps, bounds: Index) -> Mask:
        odds: Scores = self._judge(gaps) - self._unattested_cost * self._witness.is_unattested(gaps)
        # A rule's change is no slip, as careful writers type those too. But they do not glue a copula to its verb.
        before_copula = (gaps.right[:, None] == _COPULA_HASHES).any(axis=1)
        is_slip = (odds > self._least_alone) & (before_copula | ~gaps.sure)
        slips = gaps.tokens[is_slip]
        if not len(slips):
            return gaps.sure.copy()
        sentences = bounds.searchsorted(gaps.tokens, "right")
        first = np.maximum(gaps.tokens - _NEARBY, bounds.take(sentences - 1))
        end = np.minimum(gaps.tokens + _NEARBY + 1, bounds.take(sentences))
        among_slips = slips.searchsorted(end) > slips.searchsorted(first)
        return gaps.sure | is_slip | (among_slips & (odds > self._least_among_slips))


def verdicts_of(model: Model, word_counts: WordCounts) -> dict[str, Verdicts]:
    """A model that a user trains has no judges, and all that it proposes is done."""
    names = [name for name in JUDGES if name in model.parts]
    if not names:
        return {}
    witness = Witness(word_counts, model.arrays)
    return {name: Verdicts(model.parts[name], witness) for name in names}


class Repairer:
    def __init__(self, proposer: Proposer, verdicts: Mapping[str, Verdicts]) -> None:
        self._proposer = proposer
        self._verdicts = verdicts

    def _accepted(self, name: str, gaps: Gaps, tokens: Tokens) -> Mask:
        if name not in self._verdicts or gaps.sure.all():
            return np.ones(len(gaps.tokens), bool)
        return self._verdicts[name](gaps, tokens.bounds)

    def __call__(self, tokens: Tokens, free: Mask, spaced: Mask) -> Cuts:
        """Only `free` tokens change, and only those that are `spaced` from the next can be joined to it."""
        splits, joins = self._proposer(tokens, free, spaced)
        if not len(splits.tokens) and not len(joins.tokens):
            return Cuts.none(tokens)
        broken = joins.tokens[self._accepted("joins", joins, tokens)]
        cut = self._accepted("splits", splits, tokens)
        if not len(broken) and not np.count_nonzero(cut):
            return Cuts.none(tokens)
        broken = broken[np.diff(broken, prepend=-2) > 1]  # A token joins one neighbour at most.
        glue_after = np.full(len(tokens), cuts.KEEP, np.uint8)
        glue_after[broken] = cuts.SOLID
        # The halves of a mended word are not split as well.
        is_half = (glue_after.take(splits.tokens) == cuts.SOLID) | (glue_after.take(splits.tokens - 1) == cuts.SOLID)
        cut &= ~is_half
        return Cuts.of(tokens, glue_after, splits.tokens[cut], splits.offsets[cut], cuts.SPACE)
