"""Builds the bundled `upos` model: python -m recipes.models.upos CORPORA WORK_FOLDER"""

import sys
from pathlib import Path

from recipes.data.corrections import FIXED
from recipes.models.bundle import bundle
from recipes.models.tagging import MOST_WEIGHTS, dev_scores, gold_corpus, silver_corpus
from urdutools.models.sources import RAW_TEXT, UDTB, XLM_ROBERTA
from urdutools.training.distillation import train_student

SOURCES = (UDTB, RAW_TEXT, XLM_ROBERTA)


def main(corpora: Path, work: Path) -> None:
    fast = train_student(gold_corpus(corpora, "upos"), silver_corpus(work, "upos"), FIXED["upos"], MOST_WEIGHTS)
    bundle(
        corpora,
        fast,
        "upos",
        "Universal part-of-speech tags (UPOS)",
        *SOURCES,
        scores=dev_scores(fast, corpora, "upos"),
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
