"""Makes a model's tags agree with the UPOS that the tokens already have."""

from collections.abc import Mapping, Sequence

import numpy as np

from urdutools.arrays.batches import padded
from urdutools.arrays.types import Array, Index
from urdutools.arrays.vocabulary import Growing
from urdutools.grammar.features import UPOS
from urdutools.models.decoding.decoder import Decoder
from urdutools.models.scorers.scorer import IMPOSSIBLE, Ids
from urdutools.models.upos import OTHER_TAG, TagNumbers, upos_of
from urdutools.tokens import Tokens

# A model that wanted another class altogether has no real opinion among the rare labels, so the usual one gets this.
_USUAL_BONUS = 4.0
_BATCH = 20_000  # Tokens that are scored on all labels at a time.


class Agreement:
    """`allowed` gives the labels that agree with each UPOS, the usual one first."""

    def __init__(self, allowed: Mapping[str, Sequence[str]], decoder: Decoder) -> None:
        self._decoder = decoder
        self._numbered = TagNumbers()
        # agrees: (UPOS and then any other value, labels)
        self._agrees = np.ones((OTHER_TAG + 1, len(decoder.labels)), bool)
        self._bonuses = np.zeros(self._agrees.shape, np.float32)
        for row, upos in enumerate(UPOS):
            if upos in allowed:
                self._agrees[row] = np.isin(decoder.labels, allowed[upos])
                self._bonuses[row] = np.isin(decoder.labels, allowed[upos][:1]) * _USUAL_BONUS
        self._bonuses[~self._agrees] = IMPOSSIBLE
        self.clear()

    def clear(self) -> None:
        """Forgets all word types."""
        own = self._decoder.candidates
        self._lists = Growing(own.dtype, own.shape[1])  # (lists, candidates), in a run for each UPOS.
        self._first_lists = Growing(np.intp)  # By type, its list for the first UPOS. Many types share theirs.

    def decode(self, ids: Ids, slots: Index, tokens: Tokens) -> Index:
        """The best label of each position. Few tokens have two candidates that agree, so the UPOS saves most work."""
        tags = upos_of(tokens) if len(tokens) else None
        if tags is None:
            return self._decoder.decode(ids)
        upos = self._numbered(tags)
        labels = self._decoder.decode(ids, self._agreeing_candidates(ids[0], padded(upos, slots, len(ids[0]))))
        self._mend(ids, labels, slots, upos)
        return labels

    def _agreeing_candidates(self, types: Index, upos: Index) -> Array:
        """(positions, candidates)"""
        new = self._decoder.candidates[len(self._first_lists) :]
        if len(new):
            distinct, numbers = np.unique(new.view(f"V{new[0].nbytes}").ravel(), return_inverse=True)
            narrowed = self._narrowed(distinct.view(new.dtype).reshape(len(distinct), -1))
            self._first_lists.extend(len(self._lists) + numbers * len(self._agrees))
            self._lists.extend(narrowed.reshape(-1, new.shape[1]))
        return self._lists.array.take(self._first_lists.array.take(types) + upos, axis=0)

    def _narrowed(self, candidates: Array) -> Array:
        """(rows, UPOS, candidates): those that agree, filled up with the first. If none does, the row's best."""
        # Clipping lets the padding through, whose label is one past the last.
        agrees = self._agrees.take(candidates, axis=1, mode="clip").swapaxes(0, 1)
        agreeing_first = np.take_along_axis(candidates[:, None], (~agrees).argsort(kind="stable"), axis=2)
        is_kept = np.arange(candidates.shape[1]) < agrees.sum(axis=2, keepdims=True)
        return np.where(is_kept, agreeing_first, agreeing_first[:, :, :1])

    def _mend(self, ids: Ids, labels: Index, slots: Index, upos: Index) -> None:
        """Gives each token that had no agreeing candidate the best label that agrees, between its neighbours' labels.

        A lexicon outranks the UPOS.
        """
        wrong = (~self._agrees.take(upos * self._agrees.shape[1] + labels.take(slots))).nonzero()[0]
        for start in range(0, len(wrong), _BATCH):
            batch = wrong[start : start + _BATCH]
            scores = self._decoder.scores_between(ids, labels, slots.take(batch))
            scores += self._bonuses.take(upos.take(batch), axis=0)
            labels[slots.take(batch)] = scores.argmax(axis=1)
