"""Finds nouns, each with its gender and paradigm."""

import re
from collections import Counter
from collections.abc import Iterator

from recipes.models.lexicon.evidence import LEAST_FORM_SHARE, OBLIQUE_SHARE, VOWELS, Evidence, Lexeme, is_word
from recipes.models.lexicon.gender import Gender, listed_genders, looks_feminine
from recipes.models.lexicon.verbs import NONFINITE

_LEAST_AGREEMENT = 0.015  # Of a word's uses, this share must show it to be a noun.
_SECOND_GENDER = 0.3  # With this share of many votes, a noun has both genders.
_MANY_VOTES = 20
_LEAST_FEMININE_PLURALS = 4  # Fewer may be a verb after the participle کی.
_SHAPE_VOTES = 0.9  # A feminine shape yields to one clear sign of the masculine, and not to a few weak ones.
_LEAST_PLURAL_SHARE = 0.003  # Many nouns are seldom plural.
_LEAST_CHANGED_SHARE = 0.1  # Writers often leave a final heh unchanged before a postposition.
_BARE_USE = 0.003  # What a use counts for when nothing shows it to be a noun's: enough to break a tie.
_OBLIQUE_USE = 0.15  # And one before a postposition, which could be a name's or an infinitive's.
_SHORTEST_STEM = 3  # Letters. A shorter stem and an ending are often another word by chance.
# The izafat or the oblique plural of a noun that ends in a vowel.
_AFTER_VOWEL = re.compile("(?P<stem>..+[او])(ئے|ے|ؤں)")
_OTHER_ENDINGS = {"masc-a": "ہ", "masc-h": "ا"}
_NATIVE = re.compile("[ٹڈڑھ]")  # Words with these sounds end in alef, and Persian and Arabic ones in heh.


class Nouns:
    """`other_forms` are the forms of common verbs and of the closed classes, which need more proof."""

    def __init__(self, evidence: Evidence, gender: Gender, other_forms: set[str]) -> None:
        self._evidence = evidence
        self._uses = evidence.uses
        self._oblique = evidence.oblique
        self._gender = gender
        self._other_forms = other_forms
        self._listed_genders = listed_genders()

    def find(self) -> list[Lexeme]:
        words = (word for word in self._evidence.words if self._is_noun(word))
        found = [lexeme for word in words for lexeme in self._lexemes(word)]
        known = {lexeme.lemma for lexeme in found}
        return (
            _with_usual_spellings_first(found, self._uses)
            + list(self._seen_inflected(known))
            + list(self._nasalised(found, known))
        )

    def _nasalised(self, nouns: list[Lexeme], known: set[str]) -> Iterator[Lexeme]:
        """Verse drops the dot of a final noon, as in بیاں, which then looks like a plural."""
        for noun in nouns:
            form = noun.lemma[:-1] + "ں"
            is_variant = noun.lemma.endswith(("ان", "ون", "ین")) and 0 < self._uses[form] < self._uses[noun.lemma]
            if is_variant and form not in known and form not in self._other_forms:
                yield noun._replace(lemma=form)

    def _is_noun(self, word: str) -> bool:
        if word in self._listed_genders:
            return True
        if self._is_inflected(word) or self._evidence.is_glued(word):
            return False
        uses = self._uses[word]
        votes = self._masculine_votes(word) + self._gender.feminine_votes(word)
        in_treebank = self._evidence.treebank["NNm"][word] + self._evidence.treebank["NNf"][word]
        if self._is_feminine_by_plural(word):
            return True
        if word in self._other_forms:
            return in_treebank > 1 or (votes >= max(2, uses * OBLIQUE_SHARE) and not word.endswith(NONFINITE))
        has_plural = self._plural_uses(word) >= max(1, uses * _LEAST_PLURAL_SHARE)
        return in_treebank > 0 or has_plural or votes >= max(1, uses * _LEAST_AGREEMENT)

    def _is_feminine_by_plural(self, word: str) -> bool:
        """A noun that is also a verb's form is shown better by its plural than by the words around it."""
        return word in self._other_forms and self._gender.feminine_plurals(word) >= _LEAST_FEMININE_PLURALS

    def _lexemes(self, word: str) -> Iterator[Lexeme]:
        masculine, feminine = self._votes(word)
        total = masculine + feminine
        has_both = total >= _MANY_VOTES and min(masculine, feminine) >= _SECOND_GENDER * total
        feminine_share = feminine / total if total else 0
        if has_both or masculine >= feminine:
            paradigm = self._masculine_paradigm(word)
            yield Lexeme(word, paradigm, self._uses_as_noun(word, paradigm) * (1 - feminine_share))
            if word.endswith("ایہ"):
                yield Lexeme(word, "masc-hamza", self._uses[word[:-2] + "ئے"])
        if has_both or feminine > masculine:
            paradigm = _feminine_paradigm(word)
            yield Lexeme(word, paradigm, self._uses_as_noun(word, paradigm) * feminine_share)

    def _votes(self, word: str) -> tuple[float, float]:
        """For the masculine and for the feminine."""
        if genders := self._listed_genders.get(word):
            return _MANY_VOTES * ("masc" in genders), _MANY_VOTES * ("fem" in genders)
        masculine = 0 if self._is_feminine_by_plural(word) else self._masculine_votes(word)
        return masculine, self._gender.feminine_votes(word) + _SHAPE_VOTES * looks_feminine(word)

    def _seen_inflected(self, known: set[str]) -> Iterator[Lexeme]:
        """Masculines whose singular is hardly seen, but which have both their other forms, as مسوڑے and مسوڑوں."""
        for word, uses in self._uses.items():
            stem = word[:-1]
            if not word.endswith("ے") or len(stem) < _SHORTEST_STEM or not is_word(stem):
                continue
            if stem.endswith(("ئ", "ہ", *VOWELS)) or word in self._other_forms or word.endswith(NONFINITE):
                continue
            if not known.isdisjoint((stem + "ا", stem + "ہ")) or self._uses[stem] > uses:
                continue
            if self._uses[stem + "وں"] and not self._evidence.is_glued(word):
                with_alef = self._uses[stem + "ا"] - self._uses[stem + "ہ"]
                if with_alef > 0 or (with_alef == 0 and _NATIVE.search(stem)):
                    yield Lexeme(stem + "ا", "masc-a", uses)
                else:
                    yield Lexeme(stem + "ہ", "masc-h", uses)

    def _masculine_votes(self, word: str) -> float:
        votes = self._gender.masculine_votes(word)
        if self._takes_e(word):
            votes += self._gender.masculine[word[:-1] + "ے"] * self._share_of_spellings(word)
        return votes

    def _plural_uses(self, word: str) -> int:
        if len(word) < _SHORTEST_STEM:
            return 0
        if self._takes_e(word):
            return self._uses[word[:-1] + "ے"] + self._uses[word[:-1] + "وں"]
        endings = ("وں", "ؤں", "اں" if word.endswith("ی") else "یں")
        return sum(self._uses[word + ending] for ending in endings)

    def _takes_e(self, word: str) -> bool:
        """Whether it ends in an alef or heh that becomes a bari yeh before a postposition."""
        if not word.endswith(("ا", "ہ")) or word.endswith("اہ"):
            return False
        if word.endswith("وہ") and len(word) <= _SHORTEST_STEM:
            return False
        changed = word[:-1] + "ے"
        return self._oblique[changed] + self._gender.masculine[changed] > self._oblique[word] * _LEAST_CHANGED_SHARE

    def _share_of_spellings(self, word: str) -> float:
        """Of a noun's two spellings, with alef and with heh, how much this one is used."""

        def weight(form: str) -> float:
            return self._gender.masculine[form] + self._gender.weak_masculine[form] + self._uses[form] * _BARE_USE

        return weight(word) / (weight(word[:-1] + "ا") + weight(word[:-1] + "ہ"))

    def _uses_as_noun(self, word: str, paradigm: str) -> float:
        """They settle which of two nouns with one stem a form belongs to."""
        if paradigm in ("masc-a", "masc-h"):
            changed = word[:-1] + "ے"
            weight = _OBLIQUE_USE if changed in self._other_forms else 1
            return self._oblique[changed] * weight * self._share_of_spellings(word) + self._gender.masculine[word]
        uses = self._oblique[word] * _OBLIQUE_USE + self._gender.masculine[word] + self._gender.feminine[word]
        if paradigm == "fem" and word + "یں" not in self._other_forms:
            uses += self._uses[word + "یں"]
        return uses

    def _masculine_paradigm(self, word: str) -> str:
        if word.endswith("ہ"):
            after_vowel = word[:-1].endswith(VOWELS) and not self._takes_e(word)
            keeps_heh = after_vowel or self._oblique[word + "وں"] > self._oblique[word[:-1] + "ے"]
            return "masc" if keeps_heh else "masc-h"
        if self._takes_e(word):
            return "masc-a"
        if word.endswith("ع") and self._uses[word + "ے"]:
            return "masc-ain"
        return "masc-vowel" if word.endswith(VOWELS) else "masc"

    def _is_inflected(self, word: str) -> bool:
        def attested(*lemmas: str) -> bool:
            return sum(self._uses[lemma] for lemma in lemmas) > self._uses[word] * LEAST_FORM_SHARE

        stem = word[:-1]
        if word.endswith(("ئیے", "یئے")):
            return True
        if word.endswith("ائے") and attested(word[:-2] + "یہ"):
            return True
        joined = _AFTER_VOWEL.fullmatch(word)
        if joined and attested(joined["stem"]):
            return True
        if word.endswith("ے"):
            return len(stem) > 1 and (attested(stem + "ہ", stem + "ا") or (stem.endswith("ع") and attested(stem)))
        if word.endswith("یاں"):
            return len(stem) > _SHORTEST_STEM and attested(word[:-2])
        if len(stem) < _SHORTEST_STEM:
            return False
        is_vocative = word.endswith("و") and min(self._uses[stem], self._uses[word + "ں"]) > self._uses[word]
        return is_vocative or word.endswith(("وں", "یں"))


def _with_usual_spellings_first(nouns: list[Lexeme], uses: Counter[str]) -> list[Lexeme]:
    """Of two spellings of a noun, with alef and with heh, the commoner must win even after uses are rounded."""
    weights = {noun.lemma: noun.uses for noun in nouns if noun.paradigm in _OTHER_ENDINGS}

    def weighed(noun: Lexeme) -> Lexeme:
        if noun.paradigm not in _OTHER_ENDINGS:
            return noun
        other = noun.lemma[:-1] + _OTHER_ENDINGS[noun.paradigm]
        may_tie = other in weights and weights[other] <= 2 * max(noun.uses, 1)
        if may_tie and uses[noun.lemma] > uses[other]:
            return noun._replace(uses=max(noun.uses, 2 * weights[other], 2))
        return noun

    return list(map(weighed, nouns))


def _feminine_paradigm(word: str) -> str:
    if word.endswith("ی"):
        return "fem-i"
    return "fem-vowel" if word.endswith(VOWELS) else "fem"
