"""Builds the bundled taggers `cle`, and `upos` with `upos-large`."""

import sys
from dataclasses import replace
from pathlib import Path

from recipes.bundle import bundle, halved
from recipes.corrections import FIXED, corrected, relabelled
from recipes.teaching import NETWORK, ensemble, networks, raw_sentences, taught
from urdutools.models.file import Model
from urdutools.training.corpus import read_corpus
from urdutools.training.train import accuracy

FOLDERS = {"upos": "udtb-upos", "cle": "mmpost"}
SUMMARIES = {
    "upos": "Universal part-of-speech tags (UPOS)",
    "upos-large": "Universal part-of-speech tags (UPOS), slower and a little more accurate",
    "cle": "CLE part-of-speech tags (XPOS)",
}
RAW = {"raw/news.txt": 1, "raw/headlines.txt": 2, "raw/makhzan.txt": 8, "raw/tweets.txt": 2}


def main(corpora: Path, name: str) -> None:
    training, dev = (read_corpus([str(corpora / FOLDERS[name] / f"{split}.tsv")]) for split in ("train", "dev"))
    training.sources = [f"{FOLDERS[name]}/train.tsv"]

    def save(model: Model, title: str) -> None:
        labels = {"published": dev, "corrected": relabelled(dev, name)}
        scores = {
            f"dev accuracy, {kind} labels": round(accuracy(halved(model), gold), 2) for kind, gold in labels.items()
        }
        bundle(model, title, SUMMARIES[title], scores=scores)

    gold = corrected(training, name)
    fast, silver = taught(gold, raw_sentences(corpora, RAW), FIXED[name], 100_000)
    save(fast, name)
    if name == "upos":
        settings = replace(NETWORK, lexicon=FIXED[name], silver=silver, iterations=4, min_count=6)
        members = {title: (network, 0.25) for title, network in networks(gold, settings, range(2)).items()}
        save(ensemble({"linear": (fast, 0.5), **members}), "upos-large")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
