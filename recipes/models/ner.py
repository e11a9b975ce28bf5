"""Builds the bundled `ner` model: python -m recipes.models.ner CORPORA WORK_FOLDER"""

import sys
from dataclasses import replace
from pathlib import Path

from recipes.data.entities import entities
from recipes.data.tagged import mixed
from recipes.data.uner import uner
from recipes.models.bundle import bundle
from recipes.models.classes import FULL_CLASSES
from urdutools.evaluation.accuracy import entity_f1
from urdutools.models.sources import ENTITIES, UNER
from urdutools.training.settings import Settings
from urdutools.training.train import train


def main(corpora: Path, work: Path) -> None:
    corpus = mixed(
        replace(uner(corpora, "train"), sources=["uner/uner.txt"]),
        replace(entities(corpora, "train"), sources=["entities/train.tsv"]),
    )
    dev = uner(corpora, "dev") + entities(corpora, "dev")
    model = train(corpus, Settings.of("crf", "entities", classes=str(work / FULL_CLASSES), dev=dev, c2=0.1))
    summary = "Named entities, as BIO labels (NER in MISC)"
    bundle(corpora, model, "ner", summary, UNER, ENTITIES, scores={"dev entity F1": round(entity_f1(model, dev), 2)})


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
