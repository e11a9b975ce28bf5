"""Makes a model's tags agree with the UPOS that the tokens already have."""

from collections.abc import Mapping, Sequence

import numpy as np

from urdutools.arrays.types import Index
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

    def __call__(self, ids: Ids, labels: Index, slots: Index, tokens: Tokens) -> None:
        """Gives each token whose label disagrees the best one that agrees, between its neighbours' labels.

        Few tokens do, so this costs far less than decoding under the constraint. A lexicon outranks it.
        """
        tags = upos_of(tokens) if len(tokens) else None
        if tags is None:
            return
        upos = self._numbered(tags)
        wrong = (~self._agrees.take(upos * self._agrees.shape[1] + labels.take(slots))).nonzero()[0]
        for start in range(0, len(wrong), _BATCH):
            batch = wrong[start : start + _BATCH]
            scores = self._decoder.scores_between(ids, labels, slots.take(batch))
            scores += self._bonuses.take(upos.take(batch), axis=0)
            labels[slots.take(batch)] = scores.argmax(axis=1)
