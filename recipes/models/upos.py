"""Builds the bundled taggers `cle`, and `upos` with `upos-large`."""

import sys
from dataclasses import replace
from pathlib import Path

from recipes.data.corrections import FIXED, FOLDERS, corrected, relabelled
from recipes.models.bundle import bundle, halved
from recipes.models.teaching import NETWORK, ensemble, taught
from urdutools.corpus.corpus import read_corpus
from urdutools.evaluation.accuracy import model_accuracy
from urdutools.models.file import Model
from urdutools.training.train import train

SUMMARIES = {
    "upos": "Universal part-of-speech tags (UPOS)",
    "upos-large": "Universal part-of-speech tags (UPOS), slower and a little more accurate",
    "cle": "CLE part-of-speech tags (XPOS)",
}
ADVISER = "raw text labelled with the help of XLM-RoBERTa (Conneau et al., MIT licence)"
LARGE = replace(NETWORK, learner="lstm-crf", iterations=16, dropout=0.25, hidden=160, min_count=6)


def main(corpora: Path, name: str, work: Path) -> None:
    training, dev = (read_corpus([str(corpora / FOLDERS[name] / f"{split}.tsv")]) for split in ("train", "dev"))
    training.sources = [f"{FOLDERS[name]}/train.tsv"]

    def save(model: Model, title: str) -> None:
        labels = {"published": dev, "corrected": relabelled(dev, name)}
        scores = {
            f"dev accuracy, {kind} labels": round(model_accuracy(halved(model), gold), 2)
            for kind, gold in labels.items()
        }
        bundle(model, title, SUMMARIES[title], scores=scores)

    gold, silver = corrected(training, name), read_corpus([str(work / f"{name}.tsv")])
    fast = taught(gold, silver, FIXED[name], 100_000)
    if name == "upos":
        fast.header["outside"] = [*fast.header["outside"], ADVISER]
    save(fast, name)
    if name == "upos":
        network = train(gold, replace(LARGE, lexicon=FIXED[name], silver=silver))
        save(ensemble({"linear": (fast, 0.4), "lstm-crf": (network, 0.6)}), "upos-large")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]))
