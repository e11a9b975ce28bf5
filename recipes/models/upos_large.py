"""Builds `upos-large` from `upos` and a network: python -m recipes.models.upos_large CORPORA WORK_FOLDER"""

import sys
from pathlib import Path

from recipes.data.closed import never_names
from recipes.data.corrections import FIXED
from recipes.data.tagged import upos_corpus
from recipes.models.bundle import bundle
from recipes.models.classes import FULL_CLASSES
from recipes.models.tagging import dev_scores, with_silver
from recipes.models.upos import SOURCES
from urdutools.models.file import load_model
from urdutools.training.distillation import NETWORK, ensemble
from urdutools.training.train import train

SUMMARY = "Universal part-of-speech tags (UPOS), slower, and more accurate outside news"
LARGE = NETWORK.changed(learner="lstm-crf", iterations=7, dropout=0.2, hidden=128, min_count=15)


def main(corpora: Path, work: Path) -> None:
    gold = upos_corpus(corpora, work)
    lexicon = never_names(gold) | FIXED["upos"]
    settings = with_silver(LARGE.changed(lexicon=lexicon, classes=str(work / FULL_CLASSES)), work)
    model = ensemble({"lstm-crf": (train(gold, settings), 0.6), "linear": (load_model("upos"), 0.4)})
    bundle(corpora, model, "upos-large", SUMMARY, *SOURCES, scores=dev_scores(model, corpora, "upos"))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
