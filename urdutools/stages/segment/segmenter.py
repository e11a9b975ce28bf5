"""Puts word boundaries right in a block, whether it is text or rows."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from urdutools.arrays.types import Mask
from urdutools.errors import InputError
from urdutools.formats.table import Table
from urdutools.languages.identifier import Identifier, is_foreign
from urdutools.models.file import is_bundled, load_model
from urdutools.models.header import SegmentHeader
from urdutools.models.model import reading
from urdutools.script.letters import ZWNJ
from urdutools.stages.segment.compounds import Compounder
from urdutools.stages.segment.counts import WordCounts
from urdutools.stages.segment.cuts import Cuts
from urdutools.stages.segment.gaps import GapModel, MaximumMatching
from urdutools.stages.segment.options import Segmenting
from urdutools.stages.segment.proposals import Proposer
from urdutools.stages.segment.recut import movable, recut
from urdutools.stages.segment.repair import Repairer, verdicts_of
from urdutools.stages.segment.scratch import FromScratch
from urdutools.tokens import Tokens

Watch: TypeAlias = Callable[[Cuts], None]  # Is shown the cuts before they are applied.


class Segmenter:
    def __init__(self, choices: Segmenting) -> None:
        self._joiner = choices.joiner
        model = load_model(choices.model)
        # A model of the user's own may be for another language, and text that lacks its spaces has no words to judge.
        spare_foreign = is_bundled(model) and not choices.from_scratch
        self._identifier = Identifier() if spare_foreign else None
        whole = [entry.lstrip("!") for entry in choices.words if len(entry.split()) == 1]
        phrases = [entry for entry in choices.words if len(entry.split()) > 1]
        joined = [phrase for phrase in phrases if not phrase.startswith("!")]
        apart = [phrase[1:] for phrase in phrases if phrase.startswith("!")]
        with reading(model.name):
            if not isinstance(model.header, SegmentHeader):
                raise InputError("is not a segment model; make one with urdu-train --task segment", model.name)
            word_counts = WordCounts(model.arrays)
            part = model.part("scratch" if choices.from_scratch else "repair")
            label = MaximumMatching(word_counts) if choices.method == "maxmatch" else GapModel(part, word_counts)
            self._cut: Callable[[Tokens, Mask, Mask], Cuts]
            if choices.from_scratch:
                self._cut = FromScratch(label, whole)
            else:
                verdicts = verdicts_of(model, word_counts) if choices.method == "crf" else {}
                proposer = Proposer(
                    label,
                    word_counts,
                    protected=[*whole, *model.header.protected],
                    apart=apart,
                    by_grammar=bool(verdicts),
                    ready=part.arrays if choices.method == "crf" else None,
                    identifier=self._identifier,
                )
                self._cut = Repairer(proposer, verdicts)
            self._compounder = None
            if choices.compounds:
                learnt = model.parts.get("compounds")
                self._compounder = Compounder(learnt, joined, apart)

    def text(self, tokens: Tokens, watch: Watch | None = None) -> bytes:
        return self._in_text(tokens, watch).text()

    def tokens(self, tokens: Tokens) -> Tokens:
        cuts = self._in_text(tokens, None)
        return tokens if cuts.changes_nothing else cuts.words()

    def table(self, table: Table, watch: Watch | None = None) -> Table:
        if not len(table):
            return table
        return recut(table, self._cuts(table, *movable(table), watch))

    def _in_text(self, tokens: Tokens, watch: Watch | None) -> Cuts:
        spaced = ~tokens.last
        gap_starts = tokens.ends[:-1]
        spaced[:-1] &= tokens.starts[1:] - gap_starts == 1
        spaced[:-1] &= np.frombuffer(tokens.data, np.uint8).take(gap_starts) == ord(" ")
        return self._cuts(tokens, np.ones(len(tokens), bool), spaced, watch)

    def _cuts(self, tokens: Tokens, free: Mask, spaced: Mask, watch: Watch | None) -> Cuts:
        cuts = self._cut(tokens, free, spaced)
        cuts.joiner = ZWNJ if self._joiner is None else self._joiner
        if self._compounder and len(tokens):
            if self._identifier:
                is_ours = ~is_foreign(self._identifier(tokens.forms, tokens.bounds))
                spaced = spaced & is_ours & np.roll(is_ours, -1)
            is_joined = self._compounder(cuts.words()) & _may_join(cuts, spaced)
            cuts = cuts.joined(cuts.last_pieces[is_joined])
        if watch:
            watch(cuts)
        return cuts


def _may_join(cuts: Cuts, spaced: Mask) -> Mask:
    """Whether each word was cut from the next one, or ends a token that is `spaced`."""
    lasts = cuts.last_pieces
    owners = cuts.owners.take(lasts)
    has_next = lasts + 1 < len(cuts.owners)
    was_cut = has_next & (owners == cuts.owners.take(lasts + 1, mode="clip"))
    return was_cut | spaced.take(owners)
