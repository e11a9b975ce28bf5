"""Builds the bundled `cle` model: python -m recipes.models.cle CORPORA WORK_FOLDER

MM-POST is news alone, so the model also learns from text that has UPOS, in the CLE tags that agree with it.
"""

import sys
from dataclasses import replace
from pathlib import Path

from recipes.data.cle import conventional_tags, converted
from recipes.data.corrections import FIXED
from recipes.data.tagged import AGREEMENT, mixed, news, own_corpus, retagged
from recipes.models.bundle import bundle
from recipes.models.tagging import MOST_WEIGHTS, dev_scores, settings_for, silver_text
from recipes.models.teacher import TEACHER
from urdutools.corpus.corpus import Corpus
from urdutools.models.header import TaggerHeader
from urdutools.models.model import Model
from urdutools.models.sources import EVERYDAY, MMPOST, PROPBANK, RAW_TEXT, UDTB, XLM_ROBERTA
from urdutools.training.distillation import train_student
from urdutools.training.settings import Settings
from urdutools.training.train import train

# MM-POST falls back on NN, for many adjectives and solid verbs. These pairs of its tag and UPOS are put right.
_MISLABELLED = {*(("NN", upos) for upos in ("ADJ", "VERB", "AUX", "NUM", "DET", "INTJ", "X")), ("PRP", "DET")}
_SILVER_STEP = 2  # It has twice the labels of UPOS, and learns slower.


def agreeing(model: Model) -> Model:
    model.header_of(TaggerHeader).agreement = AGREEMENT
    return model


def cle_corpus(mmpost: Corpus, upos: Corpus, own: Corpus, settings: Settings) -> Corpus:
    """MM-POST, mended by the UPOS of its tokens, and the everyday corpus in CLE tags."""
    first = agreeing(train(mmpost, settings.changed(learner="svm")))
    tags = zip(mmpost.labels, upos.labels, converted(upos, first).labels, strict=True)
    mended = replace(mmpost, labels=[new if (old, universal) in _MISLABELLED else old for old, universal, new in tags])
    return mixed(mended, converted(own, first))


def main(corpora: Path, work: Path) -> None:
    mmpost = news(corpora, "cle")
    upos = retagged(mmpost, str(work / TEACHER))
    settings = settings_for("cle", work).changed(lexicon=conventional_tags(mmpost, upos.labels) | FIXED["cle"])
    gold = cle_corpus(mmpost, upos, own_corpus(work), settings)
    silver = converted(silver_text(work, _SILVER_STEP), agreeing(train(gold, settings.changed(learner="svm"))))
    model = agreeing(train_student(gold, settings.changed(silver=silver), MOST_WEIGHTS["cle"]))
    sources = (MMPOST, EVERYDAY, UDTB, PROPBANK, RAW_TEXT, XLM_ROBERTA)
    bundle(corpora, model, "cle", "CLE part-of-speech tags (XPOS)", *sources, scores=dev_scores(model, corpora, "cle"))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
