"""Reads the grammar's data files, and derives the forms that follow from others."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeVar

from urdutools.errors import InputError
from urdutools.grammar.features import alternatives, upos_bits, with_features
from urdutools.script.letters import BARI_YEH, YEH

FOLDER = Path(__file__).parents[1] / "data/grammar"

Row = TypeVar("Row")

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


class Guess(NamedTuple):
    ending: str
    paradigm: Paradigm
    least_stem: int  # In letters.
    only_unknown: bool  # Not for a word that the grammar knows in another class.


def _numbered_rows(name: str) -> Iterator[tuple[int, list[str]]]:
    try:
        text = (FOLDER / name).read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError("is not UTF-8; save it as that", str(FOLDER / name), line) from None
    for number, row in enumerate(text.split("\n"), 1):
        cells = list(filter(None, map(str.strip, row.split("\t"))))
        if cells and not cells[0].startswith("#"):
            yield number, cells


def rows(name: str) -> Iterator[list[str]]:
    return (cells for _, cells in _numbered_rows(name))


def read(name: str, parse: Callable[..., Row], *widths: int) -> list[Row]:
    """What `parse` makes of each row's cells. Its ValueError is reported with the file and line."""
    parsed = []
    for number, cells in _numbered_rows(name):
        try:
            if len(cells) not in widths:
                raise ValueError(f"a row needs {widths[0]} columns parted by tabs, and this has {len(cells)}")
            parsed.append(parse(*cells))
        except ValueError as error:
            raise InputError(str(error), str(FOLDER / name), number) from None
    return parsed


def one_of(known: Collection[str], name: str, what: str) -> str:
    if name not in known:
        raise ValueError(f"{name!r} is not {what}")
    return name


def _paradigm_named(name: str) -> Paradigm:
    return paradigms()[one_of(paradigms(), name, "a paradigm of paradigms.tsv")]


def _count(cell: str, least: int) -> int:
    if not cell.isdecimal() or int(cell) < least:
        raise ValueError(f"{cell!r} is not a whole number of at least {least}")
    return int(cell)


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


def _inflections(forms: str, bundles: str) -> list[Inflection]:
    return [
        each
        for features in alternatives(bundles)
        for form in map(spelt, forms.split())
        for each in (Inflection(form, features), *futures(form, features))
    ]


@cache
def paradigms() -> dict[str, Paradigm]:
    sets: defaultdict[str, list[Inflection]] = defaultdict(list)

    def add_endings(name: str, endings: str, bundles: str) -> None:
        sets[name] += _inflections(endings, bundles)

    def paradigm(name: str, lemma_ending: str, upos: str, names: str) -> Paradigm:
        inflections = [each for key in names.split() for each in sets[one_of(sets, key, "a set of endings.tsv")]]
        return Paradigm(name, spelt(lemma_ending), upos_bits(upos), inflections)

    read("endings.tsv", add_endings, 3)
    return {each.name: each for each in read("paradigms.tsv", paradigm, 4)}


def _word_entries(forms: str, lemma: str, upos: str, bundles: str) -> list[Entry]:
    bits = upos_bits(upos)
    return [
        Entry(inflected, form if lemma == "=" else lemma, bits, features)
        for form in forms.split()
        for inflected, features in _inflections(form, bundles)
    ]


def _plural_entries(plural: str, singular: str, name: str) -> list[Entry]:
    paradigm = _paradigm_named(name)
    return [Entry(plural + ending, singular, paradigm.upos, features) for ending, features in paradigm.inflections]


@cache
def listed_words() -> list[Entry]:
    """The closed classes, the irregular forms and the broken plurals."""
    groups = read("words.tsv", _word_entries, 4) + read("plurals.tsv", _plural_entries, 3)
    return [entry for group in groups for entry in group]


def _guess(ending: str, paradigm: str, least_stem: str, scope: str = "") -> Guess:
    one_of(("", "unknown"), scope, "'unknown', which is all that the fourth column can hold")
    return Guess(spelt(ending), _paradigm_named(paradigm), _count(least_stem, 0), bool(scope))


def guesses() -> list[Guess]:
    return read("guesses.tsv", _guess, 3, 4)


def auxiliaries() -> list[tuple[str, list[str]]]:
    """The form of a verb, and the lemmas of the auxiliaries that may be typed solid with it."""

    def parse(host: str, lemmas: str) -> tuple[str, list[str]]:
        return one_of(("stem", "participle"), host, "'stem' or 'participle'"), lemmas.split()

    return read("auxiliaries.tsv", parse, 2)


class Lexemes(NamedTuple):
    """Lemmas of one paradigm that are about equally common."""

    paradigm: Paradigm
    upos: int
    uses: int
    lemmas: list[str]

    def inflect(self, lemma: str) -> list[Entry]:
        """No ending can follow a bari yeh: the plurals of a word such as رائے are irregular forms."""
        stem = self.paradigm.stem(lemma)
        return [
            Entry(stem + ending, lemma, self.upos, features)
            for ending, features in self.paradigm.inflections
            if not (ending and stem.endswith(BARI_YEH))
        ]


def _lexemes(name: str, upos: str, uses: str, spaced_lemmas: str) -> Lexemes:
    paradigm = _paradigm_named(name)
    lemmas = spaced_lemmas.split()
    ending = paradigm.lemma_ending
    if ending and (unfit := [lemma for lemma in lemmas if not lemma.endswith(ending)]):
        raise ValueError(f"a lemma of {name} must end in {ending}, unlike {unfit[0]}")
    return Lexemes(paradigm, upos_bits(spelt(upos)) or paradigm.upos, _count(uses, 1), lemmas)


def read_lexemes(name: str) -> list[Lexemes]:
    return read(name, _lexemes, 4)


def lexicon() -> list[Lexemes]:
    return read_lexemes("stems.tsv") + read_lexemes("lexicon.tsv")
