"""Builds `upos-large` from `upos` and a network: python -m recipes.models.upos_large CORPORA WORK_FOLDER"""

import sys
from pathlib import Path

from recipes.data.corrections import FIXED
from recipes.models.bundle import bundle
from recipes.models.tagging import dev_scores, gold_corpus, silver_corpus
from urdutools.models.file import load_model
from urdutools.training.distillation import NETWORK, ensemble
from urdutools.training.train import train

SUMMARY = "Universal part-of-speech tags (UPOS), slower and a little more accurate"
LARGE = NETWORK.changed(learner="lstm-crf", iterations=16, dropout=0.25, hidden=160, min_count=6)


def main(corpora: Path, work: Path) -> None:
    gold = gold_corpus(corpora, "upos")
    silver = silver_corpus(work, "upos")
    network = train(gold, LARGE.changed(lexicon=FIXED["upos"], silver=silver))
    model = ensemble({"linear": (load_model("upos"), 0.4), "lstm-crf": (network, 0.6)})
    bundle(corpora, model, "upos-large", SUMMARY, scores=dev_scores(model, corpora, "upos"))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
