"""The choices that a user can make when training, with their defaults."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from urdutools.arrays.types import Array
from urdutools.corpus.corpus import Corpus
from urdutools.errors import OptionError
from urdutools.models.decoding.constraints import Lexicon
from urdutools.models.model import Model
from urdutools.models.sources import Source
from urdutools.training.learners import LEARNERS, learner_module

DEFAULT_LEARNER = "crf"


def _ignore(done: int, total: int) -> None:
    pass


@dataclass(frozen=True)
class Settings:
    learner: str = DEFAULT_LEARNER
    options: Mapping[str, Any] = field(default_factory=dict)  # The learner's own; its module states them.
    features: str | None = None  # A preset's name or a template file; None is the learner's own preset.
    fold: str | None = None  # None chooses by the language of the corpus.
    field: str | None = None  # Where the tags go in CoNLL-U; None chooses by the tags.
    classes: Model | str | None = "bundled"
    lexicon: Lexicon | None = None
    dev: Corpus | None = None
    silver: Corpus | None = None  # Machine-tagged text, which counts for less than the corpus.
    # (silver tokens, labels in sorted order). A network or a student learns these, if given, and not the one label.
    silver_probabilities: Array | None = None
    seed: int = 0
    iterations: int | None = None
    decompose: str = ""  # none, single, pair or triple; empty chooses by the labels.
    voting: str = ""  # majority, which empty means too, or hierarchical.
    terms: str = ""  # Those of the training data.
    sources: Sequence[Source] = ()  # What else the settings bring in, such as a lexicon.
    progress: Callable[[int, int], None] = _ignore

    @classmethod
    def of(cls, learner: str = DEFAULT_LEARNER, features: str | None = None, **values: Any) -> "Settings":
        return cls(learner, features=features).changed(**values)

    def changed(self, **values: Any) -> "Settings":
        """With other values, of the fields above or of a learner's options."""
        common = {each.name: values.pop(each.name) for each in fields(self) if each.name in values}
        return replace(self, options={**self.options, **values}, **common)


def settings_read_by(learner: str) -> list[str]:
    """The names of the settings that this learner reads and not every learner does."""
    options = learner_module(learner).Options
    return [*options.shared, *options.flags()]


def check_settings_apply(names: Collection[str], learners: Sequence[str]) -> None:
    """Refuses a setting that none of these learners would read."""
    particular = {name for learner in LEARNERS for name in settings_read_by(learner)}
    unread = particular.intersection(names).difference(*map(settings_read_by, learners))
    if unread:
        raise OptionError(f"--{min(unread).replace('_', '-')} does not apply to --learner {', '.join(learners)}")
