"""Repeats the protocol of Ali et al. 2024, which splits the tokens of MM-POST at random, not its sentences."""

import sys
from pathlib import Path

import numpy as np

from recipes.data.prepare import mmpost_sentences
from recipes.experiments.khan2018 import FEATURES
from urdutools.corpus.corpus import Corpus
from urdutools.evaluation.accuracy import model_accuracy
from urdutools.training.settings import Settings
from urdutools.training.train import train


def single_tokens(corpus: Corpus) -> Corpus:
    """Each token as a sequence of its own, with its neighbours in the running text as columns."""
    forms = ["<s>", *corpus.forms, "</s>", "</s>"]
    columns = [forms[start : start + len(corpus)] for start in (1, 0, 2, 3)]
    return Corpus(columns, corpus.labels, np.arange(len(corpus) + 1))


def ali_protocol(corpus: Corpus, seed: int) -> float:
    test, training = np.split(np.random.default_rng(seed).permutation(len(corpus)), [len(corpus) // 5])
    settings = Settings.of(features=str(FEATURES / "ali2024-tokens.txt"), fold="none", c1=0.1, c2=0.1)
    return model_accuracy(train(corpus.select(training), settings), corpus.select(test), exact=True)


def main(corpora: Path) -> None:
    workbook = corpora / "mmpost/mmpost.xlsx"
    if not workbook.exists():  # `make experiments` also runs on other corpora alone.
        return
    sentences = ([row.split("\t") for row in text.split("\n") if row] for text in mmpost_sentences(workbook))
    corpus = single_tokens(Corpus.of(sentences))
    scores = [ali_protocol(corpus, seed) for seed in range(5)]
    listed = ", ".join(f"{score:.2f}" for score in scores)
    print(f"\nAli et al.'s protocol: {np.mean(scores):.2f} (seeds 0 to 4: {listed})")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
