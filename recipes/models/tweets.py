"""Builds the bundled `tweets` model from the news corpora and raw tweets."""

import random
import sys
from pathlib import Path

from recipes.data import untpos
from recipes.data.corrections import FOLDERS
from recipes.data.mapped import mapped
from recipes.models.bundle import bundle
from recipes.models.teaching import labelled, raw_sentences, taught
from urdutools.corpus.corpus import Corpus
from urdutools.evaluation.accuracy import model_accuracy

RAW = {"raw/tweets.txt": 1, "raw/makhzan.txt": 16, "raw/headlines.txt": 8}


def main(corpora: Path) -> None:
    rng = random.Random(0)
    gold = Corpus.of(
        untpos.noisy(each, rng) if rng.random() < 0.5 else each for each in mapped(corpora, "train").sentences()
    )
    gold.sources = [f"{folder}/train.tsv" for folder in FOLDERS.values()]
    silver = labelled(gold, raw_sentences(corpora, RAW), untpos.FIXED)
    model = taught(gold, silver, untpos.FIXED, 80_000)
    scores = {"accuracy on the mapped news dev sets": round(model_accuracy(model, mapped(corpora, "dev")), 2)}
    bundle(corpora, model, "tweets", "UNTPOS tags for social media (XPOS)", scores=scores)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
