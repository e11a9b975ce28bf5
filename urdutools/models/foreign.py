"""Overrules a model on foreign tokens, of which the bundled ones saw next to none in training."""

from collections.abc import Sequence

import numpy as np

from urdutools.arrays.pieces import Pieces
from urdutools.arrays.types import Array, Index
from urdutools.arrays.vocabulary import TypeCache
from urdutools.models.attributes import Words
from urdutools.models.decoding.constraints import Constraints, Lexicon

FOREIGN_LABELS = ("FF", "X", "O")  # Of CLE; of UPOS and UNTPOS; of entities.


class Unlisted:
    """Picks the tokens of which a user's lexicon tells a model nothing."""

    def __init__(self, lexicon: Lexicon | None, labels: Sequence[str]) -> None:
        # With a label to spare, every entry rules something out, and so has a rule other than 0.
        self._constraints = Constraints([lexicon], [*labels, ""], "urdu") if lexicon else None
        self._rules = TypeCache(self._find_rules) if lexicon else None

    def _find_rules(self, forms: list[str]) -> tuple[Array, Index]:
        assert self._constraints
        return self._constraints.rules(Words(forms, "urdu")), np.ones(len(forms), np.intp)

    def __call__(self, forms: Pieces, tokens: Index) -> Index:
        return tokens[self._rules.values(forms.take(tokens)) == 0] if self._rules else tokens


def overrule(labels: Index, foreign: Index, names: list[str]) -> None:
    """Gives the `foreign` tokens the label that `names` has for them."""
    labels[foreign] = next(names.index(name) for name in FOREIGN_LABELS if name in names)
