"""Builds the bundled `tweets` model from what `upos` learnt: python -m recipes.models.tweets CORPORA WORK_FOLDER"""

import random
import sys
from pathlib import Path

from recipes.data import untpos
from recipes.data.mapped import from_upos, mapped
from recipes.data.tagged import upos_corpus
from recipes.models import upos
from recipes.models.bundle import bundle
from recipes.models.classes import FULL_CLASSES
from recipes.models.tagging import silver_text
from urdutools.corpus.corpus import Corpus
from urdutools.evaluation.accuracy import model_accuracy
from urdutools.models.sources import MMPOST
from urdutools.training.distillation import LINEAR, train_student

_NOISY_SHARE = 0.5
_SILVER_STEP = 3
_MOST_WEIGHTS = 100_000


def main(corpora: Path, work: Path) -> None:
    rng = random.Random(0)
    clean = from_upos(upos_corpus(corpora, work))
    gold = Corpus.of(untpos.noisy(each, rng) if rng.random() < _NOISY_SHARE else each for each in clean.sentences())
    gold.sources = clean.sources
    silver = from_upos(silver_text(work, _SILVER_STEP))
    settings = LINEAR.changed(lexicon=untpos.FIXED, classes=str(work / FULL_CLASSES), silver=silver)
    model = train_student(gold, settings, _MOST_WEIGHTS)
    scores = {"accuracy on the mapped news dev sets": round(model_accuracy(model, mapped(corpora, "dev")), 2)}
    bundle(corpora, model, "tweets", "UNTPOS tags for social media (XPOS)", *upos.SOURCES, MMPOST, scores=scores)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
