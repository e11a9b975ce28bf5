"""Builds the bundled `ner` model from UNER, leaving out its dev and test parts."""

import sys
from pathlib import Path

import numpy as np

from recipes.data.prepare import split_of
from recipes.models.bundle import bundle
from urdutools.corpus.corpus import Corpus, read_corpus
from urdutools.evaluation.accuracy import predict
from urdutools.evaluation.spans import entity_scores
from urdutools.models.file import Model
from urdutools.training.settings import Settings
from urdutools.training.train import train

UNER = "UNER (Khan, Daud, Nasir and Amjad 2016)"


def uner(corpora: Path, split: str) -> Corpus:
    corpus = read_corpus([str(corpora / "uner/uner.txt")])
    return corpus.select(np.array([number for number in range(len(corpus.bounds) - 1) if split_of(number) == split]))


def entity_f1(model: Model, corpus: Corpus) -> float:
    names, ids = np.unique([corpus.labels, predict(model, corpus)], return_inverse=True)
    gold, predicted = ids.reshape(2, -1)
    return entity_scores(gold, predicted, corpus.tokens().last, names.tolist())["all"]["f1"]


def main(corpora: Path) -> None:
    model = train(uner(corpora, "train"), Settings(c2=0.1))
    scores = {"dev entity F1": round(entity_f1(model, uner(corpora, "dev")), 2)}
    bundle(model, "ner", "Named entities, as BIO labels (NER in MISC)", UNER, scores=scores)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
