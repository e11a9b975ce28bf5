"""Builds the bundled `morph` model from the treebank's dev file, the only part with features that is at hand."""

import sys
from pathlib import Path

import numpy as np

from recipes.models.bundle import bundle
from urdutools.corpus.corpus import read_corpus
from urdutools.evaluation.accuracy import score_model
from urdutools.models.sources import UDTB
from urdutools.training.settings import Settings
from urdutools.training.train import train

SETTINGS = Settings.of("svm", "other-tags", decompose="none")
FOLDS = 5


def main(corpora: Path) -> None:
    corpus = read_corpus([str(corpora / "udtb/dev.conllu")], "feats", lemma_column="lemma")
    sentences = np.arange(len(corpus.bounds) - 1)
    folds = [
        score_model(train(corpus.select(np.setdiff1d(sentences, held)), SETTINGS), corpus.select(held))
        for held in np.array_split(sentences, FOLDS)
    ]
    means = {f"{FOLDS}-fold {name}": round(float(np.mean([fold[name] for fold in folds])), 2) for name in folds[0]}
    bundle(
        corpora,
        train(corpus, SETTINGS),
        "morph",
        "Lemmas and morphological features (LEMMA, FEATS)",
        UDTB,
        scores=means,
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
