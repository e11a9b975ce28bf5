"""Tags raw text of every genre with UPOS: python -m recipes.models.silver CORPORA WORK_FOLDER"""

import sys
from pathlib import Path

import numpy as np

from recipes.data.conventions import likeliest, with_conventions
from recipes.data.opinions import Opinions
from recipes.models.tagging import save_silver
from recipes.models.teacher import TEACHER
from urdutools.arrays.types import Array
from urdutools.models.file import load_model
from urdutools.models.model import Model
from urdutools.training.distillation import label_probabilities

# The transformer and our own ensemble err in different places, and both dev sets are tagged best by an even mix.
_TRANSFORMER_SHARE = 0.5


def taught(opinions: Opinions, by_transformer: Array, teacher: Model) -> Array:
    """(tokens, labels): the probabilities for a student to learn."""
    by_teacher = label_probabilities(teacher, opinions.text)
    blend = _TRANSFORMER_SHARE * by_transformer + (1 - _TRANSFORMER_SHARE) * by_teacher
    return with_conventions(opinions.text, blend, opinions.treebank)


def main(work: Path) -> None:
    teacher = load_model(work / TEACHER)
    news = Opinions.load(work, "news")
    others = Opinions.load(work, "others")
    probabilities = np.concatenate([taught(news, news.treebank, teacher), taught(others, others.everyday, teacher)])
    save_silver(likeliest(news.text + others.text, probabilities), probabilities, work)


if __name__ == "__main__":
    main(Path(sys.argv[2]))
