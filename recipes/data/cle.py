"""Gives text that has UPOS the CLE tags that agree with it."""

from collections import Counter, defaultdict
from dataclasses import replace
from functools import cache

from recipes.data.corrections import relabelled
from recipes.data.tagged import retagged
from urdutools.corpus.corpus import Corpus
from urdutools.grammar import tables
from urdutools.grammar.listing import readings_of
from urdutools.models.model import Model
from urdutools.script.keys import fold

_TITLES = fold("صاحب صاحبہ صاحبان جی حضرت جناب".split())  # Particles in UDTB, and nouns in CLE.
_INFINITIVE_ENDINGS = ("نا", "نے", "نی")
# Pairs of a CLE tag and UPOS that differ by convention for a few words, such as sirf, khilaf, mazeed and jaisa.
_CONVENTIONS = {("JJ", "PART"), ("JJ", "ADP"), ("JJ", "ADV"), ("PRR", "ADP")}
_LIGHT_VERB_HOST = ("NN", "ADJ", "VERB")  # With the next word's UPOS: CLE has the maloom of maloom hona as a noun.
# MM-POST shows a word's convention if it follows it this often, and in this share of the word's uses.
_LEAST_USES = 4
_LEAST_SHARE = 0.6


def conventional_tags(mmpost: Corpus, upos: list[str]) -> dict[str, list[str]]:
    """A lexicon of the words that keep their CLE tag though UDTB puts them in another class. Any may be a name."""
    keys = fold(mmpost.forms)
    uses = Counter(keys)
    by_convention: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for key, tag, own, following in zip(keys, mmpost.labels, upos, upos[1:], strict=False):
        if (tag, own) in _CONVENTIONS or (tag, own, following) == _LIGHT_VERB_HOST:
            by_convention[key][tag] += 1
    lexicon = {}
    for key, tags in by_convention.items():
        ((tag, count),) = tags.most_common(1)
        if count >= max(_LEAST_USES, _LEAST_SHARE * uses[key]) and not _verb_features(key):
            lexicon[key] = [tag, "NNP"]
    return lexicon


@cache
def _verb_features(key: str) -> list[str]:
    return [reading.feats for reading in readings_of(key) if reading.upos == "VERB" and not reading.guessed]


@cache
def _personal_pronouns() -> dict[str, str]:
    entries = [entry for entry in tables.listed_words() if "PronType=Prs" in entry.features]
    # The treebank calls words of time and place personal too.
    entries = [entry for entry in entries if "Person=" in entry.features and entry.lemma != "اپنا"]
    tags = ("PRS" if "Poss=Yes" in entry.features else "PRP" for entry in entries)
    return dict(zip(fold([entry.form for entry in entries]), tags, strict=True))


def _is_infinitive(key: str) -> bool:
    return key.endswith(_INFINITIVE_ENDINGS) and all("VerbForm=Inf" in features for features in _verb_features(key))


def _mended(key: str, upos: str, guess: str) -> str:
    """A model of news takes the pronouns and particles that it never saw for nouns, and infinitives for finite."""
    if upos == "PRON" and guess in ("NN", "RB"):
        return _personal_pronouns().get(key, guess)
    if guess == "VBF" and _is_infinitive(key):
        return "VBI"
    return "PRT" if (upos, guess) == ("PART", "NN") and key not in _TITLES else guess


def converted(corpus: Corpus, model: Model) -> Corpus:
    """A corpus of UPOS, in the tags that a model of CLE gives when it agrees with them."""
    guesses = retagged(corpus, model, corpus.labels).labels
    labels = list(map(_mended, fold(corpus.forms), corpus.labels, guesses))
    return relabelled(replace(corpus, labels=labels), "cle")
