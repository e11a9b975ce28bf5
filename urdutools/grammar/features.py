"""Parts of speech and bundles of features, as Universal Dependencies writes them."""

import re
from collections.abc import Mapping
from functools import cache
from itertools import product
from typing import NamedTuple

UPOS = tuple("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split())
NO_FEATURES = "_"

# In the tables a slash parts alternative values, and the value _ says that the feature is absent.
_TABLE_FEATURE = re.compile(r"[A-Z][A-Za-z\[\]]*=[A-Z0-9_][A-Za-z0-9]*(?:[,/][A-Z0-9_][A-Za-z0-9]*)*")


class Reading(NamedTuple):
    lemma: str
    upos: str
    feats: str
    guessed: bool = False  # The grammar does not list the word, and has gone by its ending.


@cache
def upos_bits(names: str) -> int:
    """A set of parts of speech, from their spaced names, as a bit for each."""
    for name in names.split():
        if name not in UPOS:
            raise ValueError(f"{name!r} is not a universal part of speech")
    return sum(1 << UPOS.index(name) for name in set(names.split()))


def checked_features(bundle: str) -> dict[str, str]:
    """Those of a table's cell."""
    for item in bundle.split("|"):
        if bundle != NO_FEATURES and not _TABLE_FEATURE.fullmatch(item):
            raise ValueError(f"{item!r} is not a feature; write them as Case=Nom|Number=Sing, or _ for none")
    return parse_features(bundle)


def parse_features(bundle: str) -> dict[str, str]:
    return (
        {}
        if bundle == NO_FEATURES
        else {name: value for name, _, value in (item.partition("=") for item in bundle.split("|"))}
    )


def write_features(features: Mapping[str, str]) -> str:
    return "|".join(f"{name}={features[name]}" for name in sorted(features, key=str.lower)) or NO_FEATURES


@cache
def with_features(bundle: str, changes: str) -> str:
    return write_features(parse_features(bundle) | parse_features(changes))


@cache
def alternatives(bundle: str) -> list[str]:
    """The bundles that `Case=Nom/Acc|Number=Sing` stands for."""
    features = checked_features(bundle)
    choices = product(*(values.split("/") for values in features.values()))
    return [write_features(dict(zip(features, chosen, strict=True))) for chosen in choices]
