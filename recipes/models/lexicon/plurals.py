"""Finds the nouns that take an Arabic, Persian or English plural suffix."""

import re
from collections.abc import Iterator

from recipes.models.lexicon.evidence import LEAST_FORM_SHARE, LEAST_USES, OBLIQUE_SHARE, Evidence, Lexeme

_SHORTEST_ENGLISH = 3  # Letters. A shorter noun and a suffix are often another word by chance.
_SHORTEST_ARABIC = 4
_MOST_PER_SINGULAR = 3.3  # A "plural" that is much commoner than its singular is a word of its own.
_MOST_PER_ENGLISH_SINGULAR = 30  # Many English words are borrowed chiefly in the plural.
_PLAINLY_ENGLISH = re.compile(".{3,}([^اوی]|یو)[زس]")
_VOICELESS = ("ٹ", "ک", "پ", "ف")


def foreign_plurals(evidence: Evidence, nouns: list[Lexeme]) -> Iterator[tuple[str, Lexeme]]:
    """Each plural with the entry that gives it."""
    for noun in nouns:
        for plural, paradigm in _possible_plurals(noun):
            if _is_plural(evidence, plural, noun.lemma):
                yield plural, noun._replace(paradigm=paradigm)


def _possible_plurals(noun: Lexeme) -> Iterator[tuple[str, str]]:
    lemma = noun.lemma
    gender = noun.paradigm.partition("-")[0]
    ends_in_consonant = noun.paradigm in ("masc", "fem") and not lemma.endswith("ی")
    if noun.paradigm == "masc-h" and len(lemma) > _SHORTEST_ARABIC and not lemma.endswith("یہ"):
        yield lemma[:-1] + "ات", "masc-h-at"
    if ends_in_consonant and len(lemma) >= _SHORTEST_ARABIC:
        yield lemma + "ات", f"{gender}-at"
    # Arabic participles, which name people, begin with meem.
    if ends_in_consonant and gender == "masc" and len(lemma) >= _SHORTEST_ARABIC and lemma.startswith("م"):
        yield lemma + "ین", "masc-in"
    if noun.paradigm == "masc-h" and lemma.endswith("دہ") and len(lemma) > _SHORTEST_ARABIC:
        yield lemma[:-1] + "گان", "masc-h-gan"
    ends_in_waw = lemma.endswith("و") and len(lemma) > _SHORTEST_ENGLISH
    if ends_in_waw or (noun.paradigm in ("masc", "fem", "fem-i") and len(lemma) >= _SHORTEST_ENGLISH):
        yield lemma + ("س" if lemma.endswith(_VOICELESS) else "ز"), f"{gender}-english"


def _is_plural(evidence: Evidence, plural: str, lemma: str) -> bool:
    uses = evidence.uses[plural]
    as_singular = evidence.usage.pair("کا", plural) + evidence.usage.pair("ایک", plural)
    is_singular = as_singular > uses * OBLIQUE_SHARE
    has_own_plural = evidence.uses[plural + "وں"] > uses * LEAST_FORM_SHARE
    most_per_singular = _MOST_PER_ENGLISH_SINGULAR if _PLAINLY_ENGLISH.fullmatch(plural) else _MOST_PER_SINGULAR
    return LEAST_USES <= uses < evidence.uses[lemma] * most_per_singular and not is_singular and not has_own_plural
