"""Reads the universal tags that tokens already have, as numbers."""

import numpy as np

from urdutools.arrays.pieces import Coded, Pieces
from urdutools.arrays.types import Array, Index
from urdutools.arrays.vocabulary import TypeCache
from urdutools.grammar.features import UPOS
from urdutools.models.inputs import given_values
from urdutools.tokens import Tokens

NO_TAG = len(UPOS)
OTHER_TAG = NO_TAG + 1  # One of another tagset.
TAG_NUMBERS = {tag: number for number, tag in enumerate(UPOS)} | {"_": NO_TAG, "": NO_TAG}


def upos_of(tokens: Tokens) -> Coded | Pieces | None:
    """An earlier model's tags, or else the input's."""
    annotation = tokens.annotation("upos")
    return annotation.values if annotation else given_values(tokens, "upos")


def _number_tags(tags: list[str]) -> tuple[Array, Index]:
    return np.array([TAG_NUMBERS.get(tag, OTHER_TAG) for tag in tags]), np.ones(len(tags), np.intp)


class TagNumbers:
    def __init__(self) -> None:
        self._cache = TypeCache(_number_tags)

    def __call__(self, tags: Coded | Pieces) -> Index:
        if isinstance(tags, Coded):
            return self._cache.values(Pieces.of(tags.values)).take(tags.ids)
        return self._cache.values(tags)
