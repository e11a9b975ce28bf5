"""Induces the grammar's stem lexicon from PropBank, and from the forms and agreement seen in raw text."""

import math
import sys
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from recipes.data import propbank, raw
from recipes.data.usage import EDGE, Usage
from urdutools.grammar import tables
from urdutools.grammar.analyser import VERBS, Analyser
from urdutools.grammar.features import upos_bits
from urdutools.grammar.tables import Lexemes
from urdutools.script.keys import fold
from urdutools.script.letters import NON_JOINERS, URDU_LETTERS

# A lemma, its paradigm, and its uses.
Found = tuple[str, str, float]

HEADING = """\
# Written by `make lexicon`; put corrections in stems.tsv or words.tsv, which outrank it. The columns are those of
# stems.tsv. Induced from Urdu PropBank (IIIT Hyderabad, CC BY-NC-SA 4.0) and from raw text.
"""
_POSTPOSITIONS = "کا کی کے کو نے سے میں پر تک".split()
_PHRASE_ENDS = [
    *_POSTPOSITIONS,
    *"ہے ہیں تھا تھی تھے تھیں نہیں بھی ہی ہو ہوا ہوئی ہوتا ہوتی کر کیا اور ۔ ،".split(),
    EDGE,
]
_MASCULINE = "کا کے اپنا اپنے میرا میرے ہمارا ہمارے تمہارا تیرا ایسا ایسے بڑا نیا نئے پہلا والا اچھا".split()
_FEMININE = "کی اپنی میری ہماری تمہاری تیری ایسی بڑی نئی پہلی والی اچھی".split()
_MASCULINE_VERBS = "تھا ہوا ہوتا آیا آتا گیا رہا ملا ملتا دیا لگا".split()
_FEMININE_VERBS = "تھی ہوئی ہوتی آئی آتی گئی رہی ملی ملتی دی لگی".split()
_WEAK_VOTE = 0.15
_INFINITIVES = ("نا", "نے")
_HABITUALS = ("تا", "تے", "تی")
_NONFINITE = _INFINITIVES + _HABITUALS
_VOWELS = "اوآ"
_LEAST_USES = 2
_LEAST_AGREEMENT = 0.015  # Of a word's uses, this share must show it to be a noun.
_SECOND_GENDER = 0.3  # With this share of many votes, a noun has both genders.
_MANY_VOTES = 20
_PROPBANK_MASCULINE = 0.4  # The treebank calls many feminine nouns masculine, and seldom the other way round.
_LEAST_FORM_SHARE = 0.03  # One form of a paradigm must be this common beside another.
_LEAST_PLURAL_SHARE = 0.003
_OBLIQUE_SHARE = 0.2  # An adjective's forms stand before a postposition less often than this; a noun's more.
_LEAST_CHANGED_SHARE = 0.1
_LEAST_ARABIC_STEM = 4
_SHORT_STEM = 3  # Letters. Such a stem and an ending are often another word by chance, so more forms are needed.
_LINE = 100


class Inducer:
    def __init__(self, corpora: Path) -> None:
        self.usage = Usage(raw.raw_tokens(corpora))
        self.uses = self.usage.uses
        self.words = [word for word, uses in self.uses.items() if uses >= _LEAST_USES and _is_word(word)]
        self.oblique = self.usage.count(before=_POSTPOSITIONS)
        self.masculine = self.usage.count(_MASCULINE, _PHRASE_ENDS)
        self.feminine = self.usage.count(_FEMININE, _PHRASE_ENDS)
        # Weaker signs: a genitive before a word that may only modify the noun, and a verb after it that may agree.
        self.weak_masculine = self.usage.count(after=["کا"]) + self.usage.count(before=_MASCULINE_VERBS)
        self.weak_feminine = self.usage.count(after=["کی"]) + self.usage.count(before=_FEMININE_VERBS)
        # From a tag and a gender to the uses of each word that is its own lemma, or of each verb's stem.
        self.treebank: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        words = [word for sentence, _ in propbank.training_sentences(corpora) for word in sentence]
        keys, lemmas = (fold([word[field] or "-" for word in words]) for field in (0, 2))
        for word, key, lemma in zip(words, keys, lemmas, strict=True):
            if (key == lemma or word.xpos == "VM") and _is_word(lemma):
                self.treebank[word.xpos, word.gender if word.xpos == "NN" else ""][lemma] += 1

    def verbs(self) -> Iterator[Found]:
        stems = {word[:-2] for word in self.uses if word.endswith(_INFINITIVES) and _is_word(word[:-2])}
        for stem in stems:
            counts = [self.uses[stem + ending] for ending in _NONFINITE]
            habituals = counts[len(_INFINITIVES) :]
            # Other words end so too, but they have one such form far more often than the rest.
            attested = sum(count > max(counts) * _LEAST_FORM_SHARE / 3 for count in counts)
            known = self.treebank["VM", ""][stem] > 0 and attested > 1
            in_past = stem.endswith("ا") and len(stem) > 3 and self.uses[stem + "یا"] > 0 and self.uses[stem + "نے"] > 0
            is_verb = known or in_past or (attested > 2 + (len(stem) < _SHORT_STEM) and any(habituals) and counts[1])
            if is_verb and not stem.endswith("ی") and not self._is_glued(stem, _NONFINITE):
                yield stem + "نا", "verb-vowel" if stem[-1] in _VOWELS else "verb", sum(counts)

    def _is_glued(self, stem: str, endings: tuple[str, ...] = ("",)) -> bool:
        """Whether its forms are more often written as two words."""
        solid = sum(self.uses[stem + ending] for ending in endings)
        cuts = [cut for cut in range(2, len(stem) - 1) if stem[cut - 1] in NON_JOINERS or solid < _MANY_VOTES]
        return any(sum(self.usage.pair(stem[:cut], stem[cut:] + ending) for ending in endings) > solid for cut in cuts)

    def adjectives(self) -> Iterator[Found]:
        inflecting = set()
        for word in self.words:
            forms = [word[:-1] + ending for ending in "اےی"]
            counts = [self.uses[form] for form in forms]
            if word != forms[0] or len(word) < 3 or min(counts) < max(max(counts) * _LEAST_FORM_SHARE, 1):
                continue
            if self._is_glued(word):
                continue
            modifies = all(self.oblique[form] < _OBLIQUE_SHARE * self.uses[form] for form in forms[1:])
            if (modifies or self.treebank["JJ", ""][word]) and not word.endswith(("تا", "یا")):
                inflecting.update(forms)
                yield word, "adjective-a", sum(counts)
        for word in self.treebank["JJ", ""]:
            if word not in inflecting and self.uses[word] >= _LEAST_USES:
                yield word, "adjective", self.uses[word]

    def nouns(self, verb_forms: set[str]) -> Iterator[Found]:
        for word in self.words:
            if self._is_inflected(word) or self._is_glued(word):
                continue
            feminine, masculine = self._gender_votes(word)
            in_treebank = self.treebank["NN", "m"][word] + self.treebank["NN", "f"][word]
            has_plural = self._plural_uses(word) >= max(1, self.uses[word] * _LEAST_PLURAL_SHARE)
            agrees = feminine + masculine >= max(1, self.uses[word] * _LEAST_AGREEMENT)
            if word in verb_forms:
                agrees = (
                    feminine + masculine >= max(2, self.uses[word] * _OBLIQUE_SHARE) and word[-2:] not in _NONFINITE
                )
            if not (agrees or in_treebank > (word in verb_forms) or (has_plural and word not in verb_forms)):
                continue
            if not feminine and not masculine:
                feminine = word.endswith(("ی", "ت", "ش"))
                masculine = not feminine
            total = feminine + masculine
            for votes, other, paradigm in ((masculine, feminine, self._masculine), (feminine, masculine, _feminine)):
                is_second = votes >= _SECOND_GENDER * total and total >= _MANY_VOTES
                if votes > other or is_second or (votes == other and paradigm is not _feminine):
                    name = paradigm(word)
                    yield word, name, self._noun_uses(word, name) * votes / total

    def _gender_votes(self, word: str) -> tuple[float, float]:
        feminine: float = self.feminine[word] + self.treebank["NN", "f"][word]
        masculine = self.masculine[word] + self.treebank["NN", "m"][word] * _PROPBANK_MASCULINE
        feminine += self.weak_feminine[word] * _WEAK_VOTE
        masculine += self.weak_masculine[word] * _WEAK_VOTE
        if word[-1] in "اہ" and self._takes_e(word):
            masculine += self.masculine[word[:-1] + "ے"] * self._share_of_spellings(word)
        # Only feminine nouns have these plurals. A subjunctive ends so too, but no genitive precedes it.
        return feminine + sum(self.feminine[word + ending] for ending in ("یں", "ئیں")), masculine

    def _plural_uses(self, word: str) -> int:
        stem = word[:-1] if word[-1] in "اہ" and self._takes_e(word) else word
        forms = [stem + "وں", stem + "ؤں", stem + "ے" * (stem != word), stem + ("اں" if stem.endswith("ی") else "یں")]
        return sum(self.uses[form] for form in forms if form != stem) * (len(word) > 2)

    def _takes_e(self, word: str) -> bool:
        """Whether a noun in alef or heh changes it to a bari yeh before a postposition."""
        changed = self.oblique[word[:-1] + "ے"] + self.masculine[word[:-1] + "ے"]
        return word[-2] not in "او" * (word[-1] == "ہ") and changed > self.oblique[word] * _LEAST_CHANGED_SHARE

    def _share_of_spellings(self, word: str) -> float:
        """Of a noun's two spellings, with alef and with heh, how much this one is used."""
        weights = [
            self.masculine[form] + self.weak_masculine[form] + self.uses[form] * _LEAST_PLURAL_SHARE
            for form in (word, word[:-1] + "ا", word[:-1] + "ہ")
        ]
        return weights[0] / (weights[1] + weights[2])

    def _noun_uses(self, word: str, paradigm: str) -> float:
        """Uses before a postposition, which tell a noun from a verb or an adjective with the same stem."""
        if paradigm in ("masc-a", "masc-h"):
            changed = self.oblique[word[:-1] + "ے"] * self._share_of_spellings(word)
            return changed + self.masculine[word]
        return self.oblique[word] * _LEAST_FORM_SHARE * 5 + self.masculine[word] + self.feminine[word]

    def _masculine(self, word: str) -> str:
        if word.endswith("ہ"):
            return (
                "masc" if word[-2] in _VOWELS or self.oblique[word + "وں"] > self.oblique[word[:-1] + "ے"] else "masc-h"
            )
        if word.endswith("ا") and self._takes_e(word):
            return "masc-a"
        if word.endswith("ع") and self.uses[word + "ے"]:
            return "masc-ain"
        return "masc-vowel" if word[-1] in _VOWELS else "masc"

    def _is_inflected(self, word: str) -> bool:
        def attested(*lemmas: str) -> bool:
            return sum(self.uses[lemma] for lemma in lemmas) > self.uses[word] * _LEAST_FORM_SHARE

        if word.endswith("ے"):
            return len(word) > 2 and attested(word[:-1] + "ہ", word[:-1] + "ا", word[:-1] * word.endswith("عے") or "-")
        if word.endswith("یاں"):
            return len(word) > 4 and attested(word[:-2])
        return len(word) > 3 and word.endswith(("وں", "یں"))

    def foreign_plurals(self, nouns: list[Found]) -> Iterator[tuple[str, Found]]:
        """Arabic and English plurals of these nouns, each with the entry that gives it."""
        for lemma, paradigm, uses in nouns:
            gender = paradigm.partition("-")[0]
            plurals = {}
            if paradigm == "masc-h" and len(lemma) > _LEAST_ARABIC_STEM and lemma[-2] != "ی":
                plurals[lemma[:-1] + "ات"] = "masc-h-at"
            if paradigm in ("masc", "fem") and len(lemma) >= _LEAST_ARABIC_STEM and lemma[-1] != "ی":
                plurals[lemma + "ات"] = f"{gender}-at"
            if paradigm in ("masc", "fem", "fem-i") and len(lemma) > 2:
                plurals[lemma + ("س" if lemma[-1] in "ٹکپف" else "ز")] = f"{gender}-english"
            for plural, name in plurals.items():
                is_singular = (
                    self.usage.pair("کا", plural) + self.usage.pair("ایک", plural) > self.uses[plural] * _OBLIQUE_SHARE
                )
                has_plural = self.uses[plural + "وں"] > self.uses[plural] * _LEAST_FORM_SHARE
                if 1 < self.uses[plural] < self.uses[lemma] / _LEAST_FORM_SHARE / 10 and not (
                    is_singular or has_plural
                ):
                    yield plural, (lemma, name, uses)


def _feminine(word: str) -> str:
    return "fem-i" if word.endswith("ی") else "fem-vowel" if word[-1] in _VOWELS else "fem"


def _is_word(key: str) -> bool:
    return len(key) > 1 and not key.strip(URDU_LETTERS) and key.isalpha()


def _grouped(found: list[Found]) -> list[Lexemes]:
    """Uses are rounded to a power of two."""
    groups = defaultdict(list)
    for lemma, paradigm, uses in sorted(found):
        groups[paradigm, -round(math.log2(max(uses, 1)))].append(lemma)
    paradigms = tables.paradigms()
    return [
        Lexemes(paradigms[name], paradigms[name].upos, 2**-power, lemmas)
        for (name, power), lemmas in sorted(groups.items())
    ]


def induce(corpora: Path) -> list[Lexemes]:
    inducer = Inducer(corpora)
    written = tables.read_lexemes("stems.tsv")
    entries = [
        *tables.listed_words(),
        *(e for group in written for lemma in group.lemmas for e in group.inflect(lemma)),
    ]
    keys = fold([entry.form for entry in entries])

    # A listed form, such as a broken plural, is no evidence for another noun.
    for key, entry in zip(keys, tables.listed_words(), strict=False):
        if entry.upos & upos_bits("NOUN"):
            del inducer.oblique[key], inducer.masculine[key]

    def unlisted(found: Iterator[Found], upos: str) -> list[Found]:
        listed = {key for key, entry in zip(keys, entries, strict=True) if entry.upos & upos_bits(upos)}
        return [each for each in found if each[0] not in listed]

    def solid(words: list[str], verbs: list[Found]) -> set[str]:
        analyser = Analyser(written + _grouped(verbs))
        found = analyser.solid_verbs(analyser.keys(words), np.arange(len(words)))
        return {words[word] for word in found.readings["word"].tolist()}

    verbs = unlisted(inducer.verbs(), "VERB")
    compound = solid([lemma for lemma, _, _ in verbs], verbs)
    verbs = [verb for verb in verbs if verb[0] not in compound]
    groups = [group for group in written + _grouped(verbs) if group.upos & VERBS and group.uses >= _MANY_VOTES]
    verb_forms = {entry.form for group in groups for lemma in group.lemmas for entry in group.inflect(lemma)}
    verb_forms |= {key for key, entry in zip(keys, entries, strict=True)}
    compound = solid(inducer.words, verbs)
    nouns = unlisted(inducer.nouns(verb_forms | compound), "NOUN")
    plurals = [(plural, entry) for plural, entry in inducer.foreign_plurals(nouns) if plural not in keys]
    plural_forms = {plural for plural, _ in plurals}
    nouns = [noun for noun in nouns if noun[0] not in plural_forms] + [entry for _, entry in plurals]
    adjectives = [
        each for each in unlisted(inducer.adjectives(), "ADJ") if each[0] not in compound or each[1] == "adjective"
    ]
    # An adjective that inflects can stand for a noun.
    known = {lemma for lemma, _, _ in nouns}
    nouns += [(lemma, "masc-a", 1) for lemma, name, _ in adjectives if name == "adjective-a" and lemma not in known]
    return _grouped(verbs + nouns + adjectives)


def main(corpora: Path) -> None:
    rows = (
        f"{group.paradigm.name}\t-\t{group.uses}\t{line}\n"
        for group in induce(corpora)
        for line in textwrap.wrap(" ".join(group.lemmas), _LINE * 2, break_long_words=False)
    )
    (tables.FOLDER / "lexicon.tsv").write_text(HEADING + "".join(rows), "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
