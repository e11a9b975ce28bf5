"""What raw text and PropBank say about each word, for the induction of every word class."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from recipes.data import propbank, raw
from recipes.data.usage import Usage
from urdutools.script.keys import fold
from urdutools.script.letters import BARI_YEH, NON_JOINERS, URDU_LETTERS, YEH

POSTPOSITIONS = "کا کی کے کو نے سے میں پر تک".split()
VOWELS = ("ا", "و", "آ")
LEAST_USES = 2  # A word that is seen once is too often a slip.
LEAST_FORM_SHARE = 0.03  # A form that is rarer than this beside another of its paradigm is a slip, or another word.
OBLIQUE_SHARE = 0.2  # An adjective or verb stands before a postposition less often than this, and a noun more.
_RARE = 20  # Uses. A space is seldom left out after a joining letter, so only a rare word can have lost one there.


class Lexeme(NamedTuple):
    lemma: str
    paradigm: str
    uses: float


def is_word(key: str) -> bool:
    return len(key) > 1 and not key.strip(URDU_LETTERS) and key.isalpha()


class Evidence:
    """All counts are by key."""

    def __init__(self, corpora: Path) -> None:
        self.usage = Usage(raw.raw_tokens(corpora))
        self.uses = self.usage.uses
        self.words = [word for word, uses in self.uses.items() if uses >= LEAST_USES and is_word(word)]
        self.oblique = self.usage.count(before=POSTPOSITIONS)
        self.treebank = _treebank_lemmas(corpora)

    def is_glued(self, stem: str, endings: tuple[str, ...] = ("",)) -> bool:
        """Whether its forms are more often written as two words."""
        solid = sum(self.uses[stem + ending] for ending in endings)
        for cut in range(2, len(stem) - 1):
            first = stem[:cut]
            if first[-1] not in NON_JOINERS and solid >= _RARE:
                continue
            # Inside a key a bari yeh has become a yeh.
            spellings = [first, first[:-1] + BARI_YEH] if first.endswith(YEH) else [first]
            apart = sum(self.usage.pair(each, stem[cut:] + ending) for each in spellings for ending in endings)
            if apart > solid:
                return True
        return False


def _treebank_lemmas(corpora: Path) -> defaultdict[str, Counter[str]]:
    """By tag, the uses of each verb's stem and of each word that is its own lemma. Nouns are under NNm and NNf."""
    words = [word for sentence, _ in propbank.training_sentences(corpora) for word in sentence]
    keys = fold([word.form or "-" for word in words])
    lemmas = fold([word.lemma or "-" for word in words])
    uses: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for word, key, lemma in zip(words, keys, lemmas, strict=True):
        if (key == lemma or word.xpos == "VM") and is_word(lemma):
            gender = word.gender if word.xpos == "NN" else ""
            uses[word.xpos + gender][lemma] += 1
    return uses
