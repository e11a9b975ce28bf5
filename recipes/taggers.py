"""Builds the bundled taggers `upos` and `cle`."""

import sys
from pathlib import Path

from recipes.corrections import FIXED, corrected, relabelled
from urdutools.models.file import BUNDLED
from urdutools.training.corpus import read_corpus
from urdutools.training.settings import Settings
from urdutools.training.train import accuracy, train

FOLDERS = {"upos": "udtb-upos", "cle": "mmpost"}
UDTB = "UD Urdu-UDTB (Bhat et al., IIIT Hyderabad), CC BY-NC-SA 4.0"
MMPOST = "MM-POST (Ali and Khan 2024), for research and academic use"
TERMS = f"Non-commercial use only. Built from {UDTB}, and from {MMPOST}."
SUMMARIES = {"upos": "Universal part-of-speech tags (UPOS)", "cle": "CLE part-of-speech tags (XPOS)"}


def main(corpora: Path, name: str) -> None:
    training, dev = (read_corpus([str(corpora / FOLDERS[name] / f"{split}.tsv")]) for split in ("train", "dev"))
    model = train(corrected(training, name), Settings(lexicon=FIXED[name]))
    model.header |= {"summary": SUMMARIES[name], "terms": TERMS}
    model.header["data"]["files"] = [f"{FOLDERS[name]}/train.tsv"]
    model.header["scores"] = {
        "dev accuracy, published labels": round(accuracy(model, dev), 2),
        "dev accuracy, corrected labels": round(accuracy(model, relabelled(dev, name)), 2),
    }
    model.save(BUNDLED / f"{name}.model")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
