"""The choices that a user can make when training, with their defaults."""

from collections.abc import Callable
from dataclasses import dataclass

from urdutools.models.file import Model
from urdutools.models.lexicon import Lexicon
from urdutools.training.corpus import Corpus

ALGORITHMS = ("lbfgs", "l2sgd", "ap", "pa", "arow")
# The settings that only some learners read.
LEARNER_SETTINGS = {
    "crf": ("features", "classes", "iterations", "algorithm", "c1", "c2"),
    "hmm": ("order",),
}


def _ignore(done: int, total: int) -> None:
    pass


@dataclass(frozen=True)
class Settings:
    learner: str = "crf"
    features: str = "default"  # A preset's name or a template file.
    fold: str | None = None  # None chooses by the language of the corpus.
    field: str | None = None  # Where the tags go in CoNLL-U; None chooses by the tags.
    classes: Model | str | None = "bundled"
    lexicon: Lexicon | None = None
    dev: Corpus | None = None
    seed: int = 0
    iterations: int | None = None
    # crf
    algorithm: str = "lbfgs"
    c1: float | None = None
    c2: float | None = None
    # hmm
    order: int = 3

    progress: Callable[[int, int], None] = _ignore
