"""The choices that a user can make when training, with their defaults."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from urdutools.corpus.corpus import Corpus
from urdutools.models.decoding.constraints import Lexicon
from urdutools.models.file import Model

ALGORITHMS = ("lbfgs", "l2sgd", "ap", "pa", "arow")
# The settings that only some learners read.
LEARNER_SETTINGS = {
    "crf": ("features", "classes", "iterations", "algorithm", "c1", "c2"),
    "svm": ("features", "classes", "iterations", "cost", "silver"),
    **dict.fromkeys(
        ("lstm", "lstm-crf"),
        ("features", "classes", "iterations", "forward", "hidden", "dropout", "vectors", "silver", "min_count"),
    ),
    "hmm": (
        "classes",
        "order",
        "smoothing",
        "lexicalize",
        "guesser",
        "mixing",
        "rare",
        "prune",
        "augmented",
        "analyser",
        "analyser_weights",
    ),
}


def _ignore(done: int, total: int) -> None:
    pass


@dataclass(frozen=True)
class Settings:
    learner: str = "crf"
    features: str | None = None  # A preset's name or a template file; None is the learner's own preset.
    fold: str | None = None  # None chooses by the language of the corpus.
    field: str | None = None  # Where the tags go in CoNLL-U; None chooses by the tags.
    classes: Model | str | None = "bundled"
    lexicon: Lexicon | None = None
    dev: Corpus | None = None
    silver: Corpus | None = None  # Machine-tagged text, which counts for less than the corpus.
    seed: int = 0
    iterations: int | None = None
    decompose: str = ""  # none, single, pair or triple; empty chooses by the labels.
    voting: str = "majority"
    # crf
    algorithm: str = "lbfgs"
    c1: float | None = None
    c2: float | None = None
    # svm
    cost: float | None = None
    # lstm and lstm-crf
    forward: bool = False
    hidden: int = 96
    min_count: int = 3  # Of a feature that gets an embedding.
    dropout: float = 0.3
    vectors: str | None = None
    # hmm
    order: int | None = None  # None is 3 unless the tags are too many.
    smoothing: str = "modified-kneser-ney"
    lexicalize: int | None = None  # Words with states of their own; None is as many as keep the model small.
    guesser: Sequence[str] | None = None  # None is all that apply.
    mixing: str = "product"
    rare: int = 10
    prune: int = 1
    augmented: str | None = None
    analyser: Lexicon | None = None
    analyser_weights: str = "proportional"

    progress: Callable[[int, int], None] = _ignore
