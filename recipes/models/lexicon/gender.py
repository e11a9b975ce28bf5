"""Counts the signs of each noun's gender: the words that agree with it, its plural, and its shape."""

import re

from recipes.data.standoff import FOLDER
from recipes.data.usage import EDGE
from recipes.models.lexicon.evidence import POSTPOSITIONS, Evidence
from urdutools.script.keys import fold

_GENITIVES = "کا کی کے".split()
_OBLIQUE_ENDS = [word for word in POSTPOSITIONS if word not in _GENITIVES]
_DIRECT_ENDS = [*"ہے ہیں تھا تھی تھے تھیں نہیں بھی ہی ہو ہوا ہوئی ہوتا ہوتی کر کیا اور ۔ ،".split(), EDGE]
_PHRASE_ENDS = _OBLIQUE_ENDS + _DIRECT_ENDS
_MASCULINE_DIRECT = "کا اپنا میرا ہمارا تمہارا تیرا ایسا بڑا نیا پہلا والا اچھا".split()
_MASCULINE_OBLIQUE = "کے اپنے میرے ہمارے ایسے نئے".split()
_FEMININE = "کی اپنی میری ہماری تمہاری تیری ایسی بڑی نئی پہلی والی اچھی".split()
_MASCULINE_VERBS = "تھا ہوا ہوتا آیا آتا گیا رہا ملا ملتا دیا لگا".split()
_FEMININE_VERBS = "تھی ہوئی ہوتی آئی آتی گئی رہی ملی ملتی دی لگی".split()
_WEAK_VOTE = 0.15  # A genitive may agree with a later noun, and a verb with an earlier one.
_TREEBANK_MASCULINE = 0.4  # The treebank calls many feminine nouns masculine, and seldom the other way round.
# Feminine suffixes, Urdu and English, and Arabic verbal nouns of the pattern of تفعیل.
_FEMININE_SHAPE = re.compile(".*(ی|ت|ش|گاہ|ہٹ|وٹ)|.{3,}(یشن|منٹ|شپ|نگ)|ت..ی[^ہا]")


def listed_genders() -> dict[str, list[str]]:
    """They outrank the votes."""
    rows = (row.split("\t") for row in (FOLDER / "genders.tsv").read_text("utf-8").splitlines() if row[0] != "#")
    return {key: genders.split() for genders, words in rows for key in fold(words.split())}


def looks_feminine(word: str) -> bool:
    return bool(_FEMININE_SHAPE.fullmatch(word))


class Gender:
    def __init__(self, evidence: Evidence) -> None:
        count = evidence.usage.count
        self._treebank = evidence.treebank
        # Uses that end a phrase, after a modifier of that gender.
        self.masculine = count(_MASCULINE_DIRECT, _DIRECT_ENDS) + count(_MASCULINE_OBLIQUE, _PHRASE_ENDS)
        self.feminine = count(_FEMININE, _PHRASE_ENDS)
        self.weak_masculine = count(after=["کا"]) + count(before=_MASCULINE_VERBS)
        self.weak_feminine = count(after=["کی"]) + count(before=_FEMININE_VERBS)
        self.weak_masculine += count(_MASCULINE_OBLIQUE, _GENITIVES)

    def masculine_votes(self, word: str) -> float:
        in_treebank = self._treebank["NNm"][word] * _TREEBANK_MASCULINE
        return self.masculine[word] + self.weak_masculine[word] * _WEAK_VOTE + in_treebank

    def feminine_votes(self, word: str) -> float:
        in_treebank = self._treebank["NNf"][word]
        return self.feminine[word] + self.weak_feminine[word] * _WEAK_VOTE + in_treebank + self.feminine_plurals(word)

    def feminine_plurals(self, word: str) -> int:
        """Only feminine nouns have these plurals. A subjunctive ends so too, but no genitive precedes it."""
        endings = ("اں",) if word.endswith("ی") else ("یں", "ئیں")
        return sum(self.feminine[word + ending] for ending in endings)
