"""What the builds of `upos`, `upos-large` and `cle` share. A tagset is "upos" or "cle"."""

from pathlib import Path

from recipes.data.corrections import FOLDERS, corrected, relabelled
from recipes.models.bundle import halved
from urdutools.corpus.corpus import Corpus, read_corpus
from urdutools.evaluation.accuracy import model_accuracy
from urdutools.models.model import Model

MOST_WEIGHTS = 100_000  # Of a linear tagger, which keeps its file small and quick to load.


def gold_corpus(corpora: Path, tagset: str) -> Corpus:
    """The corrected train split."""
    name = f"{FOLDERS[tagset]}/train.tsv"
    corpus = read_corpus([str(corpora / name)])
    corpus.sources = [name]
    return corrected(corpus, tagset)


def silver_corpus(work: Path, tagset: str) -> Corpus:
    """The raw text that silver.py has labelled."""
    return read_corpus([str(work / f"{tagset}.tsv")])


def dev_scores(model: Model, corpora: Path, tagset: str) -> dict[str, float]:
    """For the model's header."""
    dev = read_corpus([str(corpora / FOLDERS[tagset] / "dev.tsv")])
    saved = halved(model)
    return {
        "dev accuracy, published labels": round(model_accuracy(saved, dev), 2),
        "dev accuracy, corrected labels": round(model_accuracy(saved, relabelled(dev, tagset)), 2),
    }
