"""The UNER entity corpus, split as MM-POST is."""

from pathlib import Path

import numpy as np

from recipes.data.prepare import split_of
from urdutools.corpus.corpus import Corpus, read_corpus


def uner(corpora: Path, split: str) -> Corpus:
    corpus = read_corpus([str(corpora / "uner/uner.txt")])
    return corpus.select(np.array([number for number in range(len(corpus.bounds) - 1) if split_of(number) == split]))
