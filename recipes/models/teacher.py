"""Trains the teacher of the UPOS models: python -m recipes.models.teacher CORPORA WORK_FOLDER"""

import sys
from pathlib import Path

from recipes.data.closed import never_names
from recipes.data.corrections import FIXED
from recipes.data.tagged import upos_corpus
from recipes.models.tagging import settings_for
from urdutools.models.file import save_model
from urdutools.training.distillation import train_teacher

TEACHER = "teacher.model"


def main(corpora: Path, work: Path) -> None:
    gold = upos_corpus(corpora, work)
    settings = settings_for("upos", work).changed(lexicon=never_names(gold) | FIXED["upos"])
    save_model(train_teacher(gold, settings), work / TEACHER)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
