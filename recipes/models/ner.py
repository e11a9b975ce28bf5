"""Builds the bundled `ner` model from UNER, leaving out its dev and test parts."""

import sys
from pathlib import Path

from recipes.data.uner import uner
from recipes.models.bundle import bundle
from urdutools.evaluation.accuracy import entity_f1
from urdutools.models.sources import UNER
from urdutools.training.settings import Settings
from urdutools.training.train import train


def main(corpora: Path) -> None:
    model = train(uner(corpora, "train"), Settings.of(features="other-tags", c2=0.1))
    scores = {"dev entity F1": round(entity_f1(model, uner(corpora, "dev")), 2)}
    bundle(corpora, model, "ner", "Named entities, as BIO labels (NER in MISC)", UNER, scores=scores)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
