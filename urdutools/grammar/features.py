"""Parts of speech and bundles of features, as Universal Dependencies writes them."""

from collections.abc import Mapping
from functools import cache
from itertools import product
from typing import NamedTuple

UPOS = tuple("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split())
NO_FEATURES = "_"


class Reading(NamedTuple):
    lemma: str
    upos: str
    feats: str
    guessed: bool = False  # The grammar does not list the word, and has gone by its ending.


@cache
def upos_bits(names: str) -> int:
    """A set of parts of speech, from their spaced names, as a bit for each."""
    return sum(1 << UPOS.index(name) for name in names.split())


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
    features = parse_features(bundle)
    choices = product(*(values.split("/") for values in features.values()))
    return [write_features(dict(zip(features, chosen, strict=True))) for chosen in choices]
