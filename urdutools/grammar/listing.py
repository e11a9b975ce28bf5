"""The grammar's readings in the forms that users and taggers want them."""

from functools import cache

import numpy as np

from urdutools.arrays.types import Array
from urdutools.grammar import tables
from urdutools.grammar.analyser import VERBS, analyser
from urdutools.grammar.features import UPOS, Reading, parse_features, upos_bits
from urdutools.grammar.readings import dictionary_spellings, lemma_of
from urdutools.script.keys import fold
from urdutools.script.letters import NON_JOINERS
from urdutools.script.shapes import shape_of

_GUESSED = ("NOUN", "PROPN", "ADJ", "VERB")
_BY_SHAPE = {"number": "NUM", "punctuation": "PUNCT", "symbol": "SYM", "emoji": "SYM", "smiley": "SYM"}
_OPEN = upos_bits("NOUN ADJ")  # The lexicon lists no names, and tells these two apart only for common words.
_COMMON_VERB = 2048  # Uses. Such a verb is also listed solid with each auxiliary.
_NEGLIGIBLE = 5.5  # A reading whose prior is this far below a word's best, some 250 times, says nothing to a tagger.


def readings_of(word: str) -> list[Reading]:
    grammar = analyser()
    keys = grammar.keys([word])
    (key,) = fold([word])
    (spelling,) = dictionary_spellings([word], [key])
    found = grammar.listed(keys)
    guessed = not len(found)
    if guessed and (shape := shape_of(word)) != "word":
        found = grammar.fitting(keys, np.array([upos_bits(_BY_SHAPE.get(shape, "X"))]))
    elif guessed:
        guesses = (
            grammar.guessed(keys, np.arange(1), np.array([upos_bits(upos)]), np.ones(1, bool)) for upos in _GUESSED
        )
        found = np.concatenate(list(guesses))
    readings = (
        Reading(lemma_of(spelling, key, grammar.edits.values[edit]), upos, grammar.bundles.values[features], guessed)
        for _, bits, features, edit, _ in found.tolist()
        for upos in _names(bits)
    )
    return list(dict.fromkeys(readings))


def _names(bits: int) -> list[str]:
    """VERB comes before AUX."""
    return [upos for number, upos in reversed(list(enumerate(UPOS))) if bits >> number & 1]


@cache
def all_forms() -> list[str]:
    """The keys of all the words that the tables list or make."""
    entries = list(tables.listed_words())
    hosts = []
    for group in tables.lexicon():
        entries += [entry for lemma in group.lemmas for entry in group.inflect(lemma)]
        if group.upos & VERBS and group.uses >= _COMMON_VERB:
            hosts += [lemma.removesuffix("نا") for lemma in group.lemmas]
    after_stem = {lemma for host, lemmas in tables.auxiliaries() if host == "stem" for lemma in lemmas}
    auxiliaries = {entry.form for entry in entries if entry.lemma in after_stem and "Tense=Fut" not in entry.features}
    solid = [host + auxiliary for host in hosts if host[-1] in NON_JOINERS for auxiliary in auxiliaries]
    return sorted(set(fold([entry.form for entry in entries] + solid)))


def _telling(keys: list[str]) -> Array:
    grammar = analyser()
    readings = grammar.listed(grammar.keys(keys, keys))
    best = readings["prior"].take(readings["word"].searchsorted(readings["word"]))
    return readings[(readings["prior"] > best - _NEGLIGIBLE) | (readings["prior"] > _NEGLIGIBLE)]


def summaries(keys: list[str]) -> dict[str, Array]:
    """The values of the macros %readings and %reading for each word, or 0 if it has no reading.

    The first stands for its parts of speech and its forms as a verb, the second for its likeliest reading.
    """
    readings = _telling(keys)
    parsed = list(map(parse_features, analyser().bundles.values))
    kinds = ["".join(each.get(name, "") for name in ("VerbForm", "Aspect")) for each in parsed]
    verb_forms = np.unique(kinds, return_inverse=True)[1].take(readings["features"])
    bits = np.zeros(len(keys), np.int64)
    is_verb = readings["upos"] & VERBS > 0
    np.bitwise_or.at(bits, readings["word"], readings["upos"] | is_verb << (len(UPOS) + verb_forms))
    likeliest = np.zeros(len(keys), np.int64)
    backwards = readings[::-1]
    likeliest[backwards["word"]] = backwards["upos"] + (backwards["features"].astype(np.int64) << len(UPOS))
    return {"readings": _small_numbers(bits), "reading": _small_numbers(likeliest)}


def _small_numbers(values: Array) -> Array:
    return np.unique(np.pad(values, (1, 0)), return_inverse=True)[1][1:].astype(np.uint16)


def possible_upos() -> dict[str, list[str]]:
    forms = all_forms()
    readings = _telling(forms)
    bits = np.zeros(len(forms), np.int32)
    np.bitwise_or.at(bits, readings["word"], readings["upos"])
    bits[bits & _OPEN > 0] |= _OPEN | upos_bits("PROPN")
    return dict(zip(forms, map(cache(_names), bits.tolist()), strict=True))
