"""Reads the grammar's data files, and derives the forms that follow from others."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from urdutools.grammar.features import alternatives, upos_bits, with_features
from urdutools.script.letters import BARI_YEH, YEH

FOLDER = Path(__file__).parents[1] / "data/grammar"

_NONE = "-"
_NOON_GHUNNA = "\N{ARABIC LETTER NOON GHUNNA}"
_NOON = "\N{ARABIC LETTER NOON}"
# The sign of the future, by the gender and number of the subject.
_FUTURE_SIGNS = {
    ("Masc", "Sing"): "گا",
    ("Masc", "Plur"): "گے",
    ("Fem", "Sing"): "گی",
    ("Fem", "Plur"): "گی",
}


class Inflection(NamedTuple):
    ending: str
    features: str


class Paradigm(NamedTuple):
    name: str
    lemma_ending: str
    upos: int  # As bits.
    inflections: list[Inflection]

    def stem(self, lemma: str) -> str:
        return lemma[: len(lemma) - len(self.lemma_ending)]


class Entry(NamedTuple):
    """A reading of a whole word."""

    form: str
    lemma: str
    upos: int
    features: str


def rows(name: str) -> Iterator[list[str]]:
    for line in (FOLDER / name).read_text("utf-8-sig").splitlines():
        if line.strip() and not line.startswith("#"):
            yield [cell.strip() for cell in line.split("\t")]


def spelt(ending: str) -> str:
    return "" if ending == _NONE else ending


def solid(first: str, second: str) -> str:
    """The key of two words typed with no space."""
    return (first[:-1] + YEH if first.endswith(BARI_YEH) else first) + second


def futures(form: str, features: str) -> Iterator[Inflection]:
    """A subjunctive, or its ending, joined to the sign of the future. A polite imperative can take it too."""
    if "Polite=Form" in features and form.endswith(BARI_YEH):
        yield Inflection(solid(form, _FUTURE_SIGNS["Masc", "Sing"]), features)
    if "Mood=Sub" not in features:
        return
    spellings = [form, form[:-1] + _NOON] if form.endswith(_NOON_GHUNNA) else [form]
    for (gender, number), sign in _FUTURE_SIGNS.items():
        if f"Number={number}" in features:
            future = with_features(features, f"Gender={gender}|Mood=Ind|Tense=Fut")
            yield from (Inflection(solid(spelling, sign), future) for spelling in spellings)


@cache
def paradigms() -> dict[str, Paradigm]:
    sets: defaultdict[str, list[Inflection]] = defaultdict(list)
    for name, endings, bundles in rows("endings.tsv"):
        for features in alternatives(bundles):
            for ending in map(spelt, endings.split()):
                sets[name] += [Inflection(ending, features), *futures(ending, features)]
    return {
        name: Paradigm(
            name, spelt(lemma_ending), upos_bits(upos), [each for key in names.split() for each in sets[key]]
        )
        for name, lemma_ending, upos, names in rows("paradigms.tsv")
    }


@cache
def listed_words() -> list[Entry]:
    """The closed classes, the irregular forms and the broken plurals."""
    entries = []
    for forms, lemma, upos, bundles in rows("words.tsv"):
        for form in forms.split():
            for features in alternatives(bundles):
                for each in (Inflection(form, features), *futures(form, features)):
                    entries.append(Entry(each.ending, form if lemma == "=" else lemma, upos_bits(upos), each.features))
    for plural, singular, name in rows("plurals.tsv"):
        paradigm = paradigms()[name]
        entries += [Entry(plural + ending, singular, paradigm.upos, each) for ending, each in paradigm.inflections]
    return entries


class Lexemes(NamedTuple):
    """Lemmas of one paradigm that are about equally common."""

    paradigm: Paradigm
    upos: int
    uses: int
    lemmas: list[str]

    def inflect(self, lemma: str) -> list[Entry]:
        stem = self.paradigm.stem(lemma)
        return [Entry(stem + ending, lemma, self.upos, features) for ending, features in self.paradigm.inflections]


def read_lexemes(name: str) -> list[Lexemes]:
    return [
        Lexemes(paradigms()[paradigm], upos_bits(spelt(upos)) or paradigms()[paradigm].upos, int(uses), lemmas.split())
        for paradigm, upos, uses, lemmas in rows(name)
    ]


def lexicon() -> list[Lexemes]:
    return read_lexemes("stems.tsv") + read_lexemes("lexicon.tsv")
