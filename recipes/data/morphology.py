"""PropBank as a corpus of lemmas and features, and the scores of `morph` on UDTB."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import regex

from recipes.data import propbank
from recipes.data.corrections import future_parts
from urdutools.corpus.corpus import Corpus
from urdutools.evaluation.accuracy import accuracy
from urdutools.grammar.features import write_features
from urdutools.models.tagger import BlockTagger
from urdutools.script.keys import fold, plain_spellings
from urdutools.tokens import Annotation

_JOINING_PRONOUNS = "اس ان جس جن آپ".split()
_JOINED_POSTPOSITIONS = "کا کی کے کو".split()
_JOINED_SHARE = 0.15
_VERBS = ("VERB", "AUX")
_NO_INFINITIVE = ("ہے", "تھا", "چاہیے", "گا")


class Row(NamedTuple):
    form: str
    upos: str
    lemma: str
    features: str


def _rows(sentence: propbank.Sentence, tags: list[str], rng: random.Random) -> Iterator[Row]:
    """Half the futures are written apart, as ordinary text has them."""
    lemmas = fold([word.lemma or word.form for word in sentence])
    for word, upos, lemma in zip(sentence, tags, lemmas, strict=True):
        features = propbank.universal_features(word)
        if upos in _VERBS and lemma not in _NO_INFINITIVE:
            lemma = fold([lemma + "نا"])[0]
        parts = future_parts(word.form, upos)
        if len(parts) > 1 and rng.random() < 0.5:
            verb = {name: features[name] for name in ("Number", "Person", "Voice") if name in features}
            yield Row(parts[0][0], upos, lemma, write_features(verb | {"Mood": "Sub", "VerbForm": "Fin"}))
            features.pop("Voice", None)
            yield Row(parts[1][0], "AUX", "گا", write_features(features))
        else:
            yield Row(word.form, upos, lemma, write_features(features))


def _with_joined_postpositions(rows: Iterator[Row], rng: random.Random) -> list[Row]:
    joined: list[Row] = []
    for row in rows:
        after_pronoun = bool(joined) and joined[-1].upos == "PRON" and joined[-1].form in _JOINING_PRONOUNS
        joins = after_pronoun and row.form in _JOINED_POSTPOSITIONS
        if joins and rng.random() < _JOINED_SHARE:
            joined[-1] = joined[-1]._replace(form=joined[-1].form + row.form)
        else:
            joined.append(row)
    return joined


def training_corpus(corpora: Path) -> Corpus:
    rng = random.Random(0)
    sentences = [_with_joined_postpositions(_rows(*each, rng), rng) for each in propbank.with_upos(corpora)]
    corpus = Corpus.of(sentences)
    forms, corpus.guides, corpus.lemmas = corpus.columns
    corpus.columns = [forms]
    corpus.sources = ["propbank.tar.xz, but for the articles of UDTB's dev and test"]
    return corpus


def respelt(lemmas: Sequence[str]) -> list[str]:
    """In ordinary spelling, without diacritics: the treebank writes an inner bari yeh, and doubles the heh of کہنا."""
    return [regex.sub("ہہ(?=نا$)", "ہ", lemma) for lemma in fold(plain_spellings(lemmas, "urdu"))]


def morphology_scores(treebank: Corpus, models: Sequence[str]) -> dict[str, float]:
    """Of the last model. Unless one before it gives UPOS, it has the treebank's."""
    tokens = treebank.tokens()
    tokens.annotations = [Annotation.of("upos", treebank.guides)]
    *_, features, lemmas = BlockTagger(models)(tokens)
    return {
        "accuracy": accuracy(treebank.labels, features.strings()),
        "lemma accuracy": accuracy(respelt(treebank.lemmas), respelt(lemmas.strings())),
    }
