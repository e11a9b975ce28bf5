"""Builds the bundled `tweets` model from the news corpora and raw tweets."""

import random
import sys
from dataclasses import replace
from pathlib import Path

from recipes.data import untpos
from recipes.data.corrections import FOLDERS, corrected
from recipes.models.bundle import bundle
from recipes.models.teaching import labelled, raw_sentences, taught
from urdutools.corpus.corpus import Corpus, read_corpus
from urdutools.evaluation.accuracy import model_accuracy, predict
from urdutools.models.file import load_model
from urdutools.script.keys import fold

RAW = {"raw/tweets.txt": 1, "raw/makhzan.txt": 16, "raw/headlines.txt": 8}


def mapped(corpora: Path, split: str) -> Corpus:
    """Both corpora in UNTPOS tags, from each token's own tag and the one that the other tagger gives it."""
    parts = []
    for own, folder in FOLDERS.items():
        corpus = corrected(read_corpus([str(corpora / folder / f"{split}.tsv")]), own)
        tags = (corpus.labels if name == own else predict(load_model(name), corpus) for name in ("upos", "cle"))
        parts.append(replace(corpus, labels=list(map(untpos.untpos, corpus.forms, fold(corpus.forms), *tags))))
    return parts[0] + parts[1]


def main(corpora: Path) -> None:
    rng = random.Random(0)
    gold = Corpus.of(
        untpos.noisy(each, rng) if rng.random() < 0.5 else each for each in mapped(corpora, "train").sentences()
    )
    gold.sources = [f"{folder}/train.tsv" for folder in FOLDERS.values()]
    silver = labelled(gold, raw_sentences(corpora, RAW), untpos.FIXED)
    model = taught(gold, silver, untpos.FIXED, 80_000)
    scores = {"accuracy on the mapped news dev sets": round(model_accuracy(model, mapped(corpora, "dev")), 2)}
    bundle(model, "tweets", "UNTPOS tags for social media (XPOS)", scores=scores)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
