"""Finds verbs, by their infinitives and habitual participles."""

from collections import Counter
from collections.abc import Iterator

from recipes.models.lexicon.evidence import POSTPOSITIONS, VOWELS, Evidence, Lexeme, is_word

_INFINITIVES = ("نا", "نے")
_HABITUALS = ("تا", "تے", "تی")
NONFINITE = _INFINITIVES + _HABITUALS
_AFTER_HABITUAL = "ہے ہیں ہوں ہو تھا تھی تھے تھیں ہوا ہوئی ہوئے رہا رہی رہے".split()
_LEAST_SHARE = 0.01  # Other words end as verbs do, but they have one such form far more often than the rest.
_LEAST_FORMS = 2
_SHORT_STEM = 3  # Letters. A shorter stem and an ending are often another word by chance, so it needs every form.


def verbs(evidence: Evidence) -> Iterator[Lexeme]:
    before_auxiliary = evidence.usage.count(before=_AFTER_HABITUAL)
    stems = {word[:-2] for word in evidence.uses if word.endswith(NONFINITE) and is_word(word[:-2])}
    for stem in stems:
        if _is_possible(stem) and _is_verb(evidence, stem, before_auxiliary) and not evidence.is_glued(stem, NONFINITE):
            uses = sum(evidence.uses[stem + ending] for ending in NONFINITE)
            yield Lexeme(stem + "نا", "verb-vowel" if stem.endswith(VOWELS) else "verb", uses)


def _is_possible(stem: str) -> bool:
    """The few stems in yeh are irregular, an inner madda begins a second word, and no postposition is a stem."""
    return not stem.endswith("ی") and "آ" not in stem[1:] and stem not in POSTPOSITIONS


def _is_verb(evidence: Evidence, stem: str, before_auxiliary: Counter[str]) -> bool:
    uses = evidence.uses
    least = max(uses[stem + ending] for ending in NONFINITE) * _LEAST_SHARE
    forms = sum(uses[stem + ending] > least for ending in NONFINITE)
    has_habitual = sum(before_auxiliary[stem + ending] for ending in _HABITUALS) > least
    if evidence.treebank["VM"][stem] and forms >= _LEAST_FORMS and has_habitual:
        return True
    if len(stem) < _SHORT_STEM:
        return forms == len(NONFINITE) and has_habitual
    has_past = len(stem) > _SHORT_STEM and stem.endswith("ا") and uses[stem + "یا"] > least
    has_infinitive = any(uses[stem + ending] > least for ending in _INFINITIVES)
    if has_past:
        return has_infinitive or has_habitual
    return has_habitual and has_infinitive and (forms > _LEAST_FORMS or evidence.usage.pair(stem, "کر") > 0)
