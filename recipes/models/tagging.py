"""What the builds of the taggers share. A tagset is "upos" or "cle"."""

from pathlib import Path

from recipes.data.corrections import FIXED, FOLDERS, relabelled
from recipes.models.bundle import halved
from recipes.models.classes import FULL_CLASSES
from urdutools.corpus.corpus import Corpus, read_corpus
from urdutools.evaluation.accuracy import model_accuracy
from urdutools.models.model import Model
from urdutools.streams.output import open_output
from urdutools.training.distillation import LINEAR
from urdutools.training.settings import Settings

MOST_WEIGHTS = {"upos": 250_000, "cle": 130_000}  # These keep the files small and quick to load.


def settings_for(tagset: str, work: Path) -> Settings:
    return LINEAR.changed(lexicon=FIXED[tagset], classes=str(work / FULL_CLASSES))


def save_corpus(corpus: Corpus, work: Path, name: str) -> None:
    with open_output(str(work / f"{name}.tsv")) as stream:
        stream.write(corpus.as_columns())


def saved_corpus(work: Path, name: str) -> Corpus:
    return read_corpus([str(work / f"{name}.tsv")])


def dev_scores(model: Model, corpora: Path, tagset: str) -> dict[str, float]:
    """For the model's header."""
    dev = read_corpus([str(corpora / FOLDERS[tagset] / "dev.tsv")])
    saved = halved(model)
    return {
        "dev accuracy, published labels": round(model_accuracy(saved, dev), 2),
        "dev accuracy, corrected labels": round(model_accuracy(saved, relabelled(dev, tagset)), 2),
    }
