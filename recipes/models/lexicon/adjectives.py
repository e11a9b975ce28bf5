"""Finds adjectives: those that inflect by their three forms, and the others in PropBank."""

from collections.abc import Iterator

from recipes.models.lexicon.evidence import LEAST_FORM_SHARE, LEAST_USES, OBLIQUE_SHARE, Evidence, Lexeme

_ENDINGS = ("ا", "ے", "ی")
_PARTICIPLE_ENDINGS = ("تا", "یا")
_SHORTEST = 3  # Letters.


def adjectives(evidence: Evidence, verb_stems: set[str]) -> Iterator[Lexeme]:
    inflected = set()
    for word in evidence.words:
        if _inflects(evidence, word, verb_stems):
            forms = [word[:-1] + ending for ending in _ENDINGS]
            inflected.update(forms)
            yield Lexeme(word, "adjective-a", sum(evidence.uses[form] for form in forms))
    for word in evidence.treebank["JJ"]:
        if word not in inflected and evidence.uses[word] >= LEAST_USES:
            yield Lexeme(word, "adjective", evidence.uses[word])


def _inflects(evidence: Evidence, word: str, verb_stems: set[str]) -> bool:
    if len(word) < _SHORTEST or not word.endswith("ا") or word.endswith(_PARTICIPLE_ENDINGS):
        return False
    stem = word[:-1]
    uses = evidence.uses
    counts = [uses[stem + ending] for ending in _ENDINGS]
    if min(counts) < max(max(counts) * LEAST_FORM_SHARE, 1) or evidence.is_glued(word):
        return False
    if evidence.treebank["JJ"][word]:
        return True
    # The form in yeh is then derived from the bare word, as سودی is from سود.
    if len(stem) >= _SHORTEST and stem not in verb_stems and uses[stem] > uses[word]:
        return False
    return all(evidence.oblique[stem + ending] < OBLIQUE_SHARE * uses[stem + ending] for ending in _ENDINGS[1:])
