"""What the builds of the taggers share. A tagset is "upos" or "cle"."""

from pathlib import Path

import numpy as np

from recipes.data.corrections import FIXED, FOLDERS, relabelled
from recipes.models.bundle import halved
from recipes.models.classes import FULL_CLASSES
from urdutools.arrays.types import Array
from urdutools.corpus.corpus import Corpus, read_corpus
from urdutools.evaluation.accuracy import model_accuracy
from urdutools.models.model import Model
from urdutools.streams.output import open_output
from urdutools.training.distillation import LINEAR
from urdutools.training.settings import Settings

MOST_WEIGHTS = {"upos": 300_000, "cle": 130_000}  # These keep the files small and quick to load.
_SILVER = "silver.tsv"
_PROBABILITIES = "silver.npy"


def settings_for(tagset: str, work: Path) -> Settings:
    return LINEAR.changed(lexicon=FIXED[tagset], classes=str(work / FULL_CLASSES))


def save_silver(text: Corpus, probabilities: Array, work: Path) -> None:
    with open_output(str(work / _SILVER)) as stream:
        stream.write(text.as_columns())
    np.save(work / _PROBABILITIES, probabilities)


def silver_text(work: Path, step: int = 1) -> Corpus:
    """Every nth sentence of the raw text that has been given UPOS."""
    text = read_corpus([str(work / _SILVER)])
    return text.select(np.arange(0, len(text.bounds) - 1, step))


def with_silver(settings: Settings, work: Path) -> Settings:
    """For learning the probabilities of UPOS in all that text."""
    text = silver_text(work)
    probabilities = np.load(work / _PROBABILITIES)
    assert len(text) == len(probabilities)
    return settings.changed(silver=text, silver_probabilities=probabilities)


def dev_scores(model: Model, corpora: Path, tagset: str) -> dict[str, float]:
    """For the model's header."""
    dev = read_corpus([str(corpora / FOLDERS[tagset] / "dev.tsv")])
    saved = halved(model)
    return {
        "dev accuracy, published labels": round(model_accuracy(saved, dev), 2),
        "dev accuracy, corrected labels": round(model_accuracy(saved, relabelled(dev, tagset)), 2),
    }
