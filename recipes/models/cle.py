"""Builds the bundled `cle` model: python -m recipes.models.cle CORPORA WORK_FOLDER"""

import sys
from pathlib import Path

from recipes.data.corrections import FIXED
from recipes.models.bundle import bundle
from recipes.models.tagging import MOST_WEIGHTS, dev_scores, gold_corpus, silver_corpus
from urdutools.models.sources import MMPOST, RAW_TEXT
from urdutools.training.distillation import train_student


def main(corpora: Path, work: Path) -> None:
    model = train_student(gold_corpus(corpora, "cle"), silver_corpus(work, "cle"), FIXED["cle"], MOST_WEIGHTS)
    bundle(
        corpora,
        model,
        "cle",
        "CLE part-of-speech tags (XPOS)",
        MMPOST,
        RAW_TEXT,
        scores=dev_scores(model, corpora, "cle"),
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
