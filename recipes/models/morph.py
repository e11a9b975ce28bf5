"""Builds the bundled `morph` model, which chooses among the grammar's readings, from PropBank."""

import sys
from pathlib import Path

from recipes.data.morphology import training_corpus
from recipes.models.bundle import bundle
from urdutools.training.morph import train_morph
from urdutools.training.outside import GRAMMAR_SOURCES


def main(corpora: Path) -> None:
    model = train_morph(training_corpus(corpora))
    bundle(corpora, model, "morph", "Lemmas and features (LEMMA, FEATS), by the grammar and UPOS", *GRAMMAR_SOURCES)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
