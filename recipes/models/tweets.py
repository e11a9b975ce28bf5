"""Builds the bundled `tweets` model from the news corpora and raw tweets."""

import random
import sys
from pathlib import Path

from recipes.data import untpos
from recipes.data.corrections import FOLDERS
from recipes.data.mapped import mapped
from recipes.data.raw import raw_sentences
from recipes.models.bundle import bundle
from urdutools.corpus.corpus import Corpus
from urdutools.evaluation.accuracy import model_accuracy
from urdutools.models.sources import MMPOST, RAW_TEXT, UDTB
from urdutools.training.distillation import label_by_teacher, train_student

RAW = {"raw/tweets.txt": 1, "raw/makhzan.txt": 16, "raw/headlines.txt": 8}


def main(corpora: Path) -> None:
    rng = random.Random(0)
    gold = Corpus.of(
        untpos.noisy(each, rng) if rng.random() < 0.5 else each for each in mapped(corpora, "train").sentences()
    )
    gold.sources = [f"{folder}/train.tsv" for folder in FOLDERS.values()]
    silver = label_by_teacher(gold, raw_sentences(corpora, RAW), untpos.FIXED)
    model = train_student(gold, silver, untpos.FIXED, 80_000)
    scores = {"accuracy on the mapped news dev sets": round(model_accuracy(model, mapped(corpora, "dev")), 2)}
    bundle(corpora, model, "tweets", "UNTPOS tags for social media (XPOS)", UDTB, MMPOST, RAW_TEXT, scores=scores)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
