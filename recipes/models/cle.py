"""Builds the bundled `cle` model: python -m recipes.models.cle CORPORA WORK_FOLDER

MM-POST is news alone, so the model also learns from text that has UPOS, in the CLE tags that agree with it.
"""

import sys
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from recipes.data.corrections import relabelled
from recipes.data.everyday import everyday
from recipes.data.tagged import AGREEMENT, mixed, news, retagged
from recipes.models.bundle import bundle
from recipes.models.tagging import MOST_WEIGHTS, dev_scores, saved_corpus, settings_for
from recipes.models.teacher import TEACHER
from urdutools.corpus.corpus import Corpus
from urdutools.grammar import tables
from urdutools.models.header import TaggerHeader
from urdutools.models.model import Model
from urdutools.models.sources import EVERYDAY, MMPOST, PROPBANK, RAW_TEXT, UDTB
from urdutools.script.keys import fold
from urdutools.training.distillation import train_student
from urdutools.training.settings import Settings
from urdutools.training.train import train

# MM-POST falls back on NN, for many adjectives and solid verbs. These pairs of its tag and UPOS are put right.
_MISLABELLED = {*(("NN", upos) for upos in ("ADJ", "VERB", "AUX", "NUM", "DET", "INTJ", "X")), ("PRP", "DET")}
_TITLES = fold("صاحب صاحبہ صاحبان جی حضرت جناب".split())  # Particles in UDTB, and nouns in CLE.
_SILVER_STEP = 3  # It has twice the labels of UPOS, and learns slower.


def agreeing(model: Model) -> Model:
    model.header_of(TaggerHeader).agreement = AGREEMENT
    return model


@cache
def _personal_pronouns() -> dict[str, str]:
    entries = [entry for entry in tables.listed_words() if "PronType=Prs" in entry.features]
    # The treebank calls words of time and place personal too.
    entries = [entry for entry in entries if "Person=" in entry.features and entry.lemma != "اپنا"]
    tags = ("PRS" if "Poss=Yes" in entry.features else "PRP" for entry in entries)
    return dict(zip(fold([entry.form for entry in entries]), tags, strict=True))


def _closed_tag(key: str, upos: str, guess: str) -> str:
    """A model of news takes the pronouns and particles that it never saw for nouns and adverbs."""
    if upos == "PRON" and guess in ("NN", "RB"):
        return _personal_pronouns().get(key, guess)
    return "PRT" if (upos, guess) == ("PART", "NN") and key not in _TITLES else guess


def converted(corpus: Corpus, model: Model) -> Corpus:
    """A corpus of UPOS, in CLE tags."""
    guesses = retagged(corpus, model, corpus.labels).labels
    labels = list(map(_closed_tag, fold(corpus.forms), corpus.labels, guesses))
    return relabelled(replace(corpus, labels=labels), "cle")


def cle_corpus(corpora: Path, work: Path, settings: Settings) -> Corpus:
    mmpost = news(corpora, "cle")
    first = agreeing(train(mmpost, settings.changed(learner="svm")))
    upos = retagged(mmpost, str(work / TEACHER))
    tags = zip(mmpost.labels, upos.labels, converted(upos, first).labels, strict=True)
    mended = replace(mmpost, labels=[new if (old, universal) in _MISLABELLED else old for old, universal, new in tags])
    own = replace(everyday(corpora, "train"), sources=["everyday/train.tsv"])
    return mixed(mended, converted(relabelled(own, "upos"), first))


def main(corpora: Path, work: Path) -> None:
    settings = settings_for("cle", work)
    gold = cle_corpus(corpora, work, settings)
    text = saved_corpus(work, "upos")
    text = text.select(np.arange(0, len(text.bounds) - 1, _SILVER_STEP))
    silver = converted(text, agreeing(train(gold, settings.changed(learner="svm"))))
    model = agreeing(train_student(gold, silver, settings, MOST_WEIGHTS["cle"]))
    sources = (MMPOST, EVERYDAY, UDTB, PROPBANK, RAW_TEXT)
    bundle(corpora, model, "cle", "CLE part-of-speech tags (XPOS)", *sources, scores=dev_scores(model, corpora, "cle"))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
