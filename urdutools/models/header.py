"""What a model file says of itself: a class for each kind of model, and their form in JSON."""

from dataclasses import dataclass, field, fields
from types import NoneType, UnionType
from typing import Any, ClassVar, NamedTuple, get_args, get_origin

from urdutools.errors import DamagedModelError
from urdutools.models.sources import Source, combined_terms
from urdutools.script.keys import FOLDING_VERSION

KINDS: dict[str, type["Header"]] = {}
URDU_STAGES = ("normalize", "segment")  # These know only Urdu, and spoil text in another language.


class Pruning(NamedTuple):
    """A word's candidate labels are its best `width`, of those that score within `margin` of the best."""

    width: int
    margin: float


@dataclass(kw_only=True, repr=False, eq=False)
class Header:
    """What every model has. All but the folding is only a record, which `urdu-models` shows."""

    kind: ClassVar[str]
    task: ClassVar[str]

    fold: str = "urdu"
    fold_version: int = FOLDING_VERSION
    learner: str = ""
    summary: str = ""
    sources: list[Source] = field(default_factory=list)  # All that went into it, or into any of its parts.
    data: dict[str, Any] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)
    scores: dict[str, float] = field(default_factory=dict)

    def __init_subclass__(cls) -> None:
        if "kind" in vars(cls):
            KINDS[cls.kind] = cls

    def to_json(self) -> dict[str, Any]:
        return {"kind": self.kind, "task": self.task, "terms": combined_terms(self.sources), **vars(self)}

    @staticmethod
    def from_json(stored: dict[str, Any]) -> "Header":
        kind = KINDS.get(typed(stored.get("kind"), str))
        if kind is None:
            raise DamagedModelError("unknown kind of model")
        return kind(**{each.name: typed(stored[each.name], each.type) for each in fields(kind) if each.name in stored})


class LemmaRules(NamedTuple):
    guiding_tags: list[str]  # For each label, the tag as it was learnt, which may hold more than is written out.
    words: dict[str, str]  # From a guiding tag and a key to a lemma.
    edits: dict[str, tuple[int, str]]  # From a guiding tag and a suffix to the letters cut and the new ending.


@dataclass(kw_only=True, repr=False, eq=False)
class TaggerHeader(Header):
    task = "tag"

    labels: list[str] = field(default_factory=list)
    lexicon: dict[str, list[str]] = field(default_factory=dict)  # The tags that a word or shape is held to.
    inputs: dict[str, str] = field(default_factory=dict)  # The field of each other column that templates read.
    stages: list[str] = field(default_factory=lambda: list(URDU_STAGES))  # Those that suit its raw text.
    # For each UPOS, the labels that agree with it. Where the tokens have a UPOS, only those are given.
    agreement: dict[str, list[str]] = field(default_factory=dict)
    marks_foreign: bool = False  # Whether the language identifier overrules it on other languages.
    pruning: Pruning | None = None  # None weighs every label.
    lemmas: LemmaRules | None = None
    field: str = "xpos"  # The CoNLL-U field or MISC key that it fills.


@dataclass(kw_only=True, repr=False, eq=False)
class LinearHeader(TaggerHeader):
    """A CRF or a linear SVM."""

    kind = "linear"

    templates: list[str] = field(default_factory=list)


@dataclass(kw_only=True, repr=False, eq=False)
class LstmHeader(TaggerHeader):
    kind = "lstm"

    templates: list[str] = field(default_factory=list)


@dataclass(kw_only=True, repr=False, eq=False)
class HmmHeader(TaggerHeader):
    kind = "hmm"

    order: int = 0
    smoothing: str = ""
    doubt: float = 0  # The guesser counts for this many occurrences of a known word.
    tries: list[str] = field(default_factory=list)
    augmented: str = ""  # The letters that the pattern tries keep.
    mixing: str = ""


@dataclass(kw_only=True, repr=False, eq=False)
class EnsembleHeader(TaggerHeader):
    kind = "ensemble"

    shares: dict[str, float] = field(default_factory=dict)  # Each part's weight in the sum of scores.


@dataclass(kw_only=True, repr=False, eq=False)
class VotingHeader(TaggerHeader):
    """Its labels are bundles of attributes, and part `n` classifies those of `groups[n]`."""

    kind = "voting"

    attributes: list[str] = field(default_factory=list)
    groups: list[list[int]] = field(default_factory=list)
    voting: str = ""


@dataclass(kw_only=True, repr=False, eq=False)
class MorphHeader(Header):
    """Chooses among the grammar's readings. Its weights have a row for each value, and a column for each context."""

    kind = "morph"
    task = "tag"

    codes: list[str] = field(default_factory=list)  # The words, and classes of words, that contexts tell apart.
    values: list[str] = field(default_factory=list)  # Such as NOUN:Case=Acc.


@dataclass(kw_only=True, repr=False, eq=False)
class SegmentHeader(Header):
    """Its parts are `scratch` and `repair`, which label gaps, and perhaps the tagger `compounds` and two judges."""

    kind = "segment"
    task = "segment"

    labels: list[str] = field(default_factory=list)
    templates: list[str] = field(default_factory=list)
    protected: list[str] = field(default_factory=list)  # Words that repair leaves as they are.


class Caution(NamedTuple):
    """What it costs to overrule the writer."""

    cutting: float
    closing: float


@dataclass(kw_only=True, repr=False, eq=False)
class GapsHeader(Header):
    """A CRF over the gaps between letters."""

    kind = "gaps"
    task = "segment"

    templates: list[str] = field(default_factory=list)
    least_odds: float = 0  # A gap to which the word lattice gives lower odds is inside a word.
    caution: Caution = field(default=Caution(0, 0))


@dataclass(kw_only=True, repr=False, eq=False)
class JudgeHeader(Header):
    """Weighs repair's splits, or its joins, in their sentences. These are the log odds that a change needs."""

    kind = "judge"
    task = "segment"

    least_alone: float = 0
    least_among_slips: float = 0
    unattested_cost: float = 0  # Is taken from the odds where the two words were never counted side by side.


@dataclass(kw_only=True, repr=False, eq=False)
class ClassesHeader(Header):
    kind = "classes"
    task = "classes"

    tagsets: dict[str, list[str]] = field(default_factory=dict)  # For each column of tags, its tagset.
    credit: dict[str, list[Source]] = field(default_factory=dict)  # Of "classes", and of each such column.


def typed(value: Any, wanted: Any) -> Any:
    """A value from JSON as the type `wanted`, which it must fit."""
    if wanted is Any or type(value) is wanted:
        return value
    if wanted is float and type(value) is int:
        return float(value)
    origin = get_origin(wanted)
    items = get_args(wanted)
    if origin is UnionType and NoneType in items:
        return None if value is None else typed(value, items[0])
    if origin is dict and isinstance(value, dict):
        return {key: typed(item, items[1]) for key, item in value.items()}
    if origin is list and isinstance(value, list):
        return [typed(item, items[0]) for item in value]
    if origin is tuple and isinstance(value, list) and len(value) == len(items):
        return tuple(map(typed, value, items))
    if hasattr(wanted, "_fields") and isinstance(value, list) and len(value) == len(wanted._fields):
        return wanted(*map(typed, value, wanted.__annotations__.values()))
    raise DamagedModelError(f"the header has {type(value).__name__} for {wanted}")
