"""How a learner states its own settings. The commands make their flags and help from these."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, NamedTuple, Self


class Flag(NamedTuple):
    help: str
    default: Any
    kind: type = str  # Of a value as it is typed: str, int, float, Path, or bool for a switch.
    bounds: tuple[Any, Any] | None = None
    choices: Sequence[str] = ()
    repeatable: bool = False
    metavar: str | None = None
    read: Callable[[str, str], Any] | None = None  # Makes the value from a file's path and encoding.


def flag(default: Any, help: str, kind: type = str, **details: Any) -> Any:
    """A field of a learner's `Options`. `details` are those of a Flag."""
    return field(default=default, metadata={"flag": Flag(help, default, kind, **details)})


@dataclass(frozen=True)
class LearnerOptions:
    # Which it reads of the settings that several learners share: features, classes, iterations and silver.
    shared: ClassVar[Sequence[str]] = ()

    @classmethod
    def flags(cls) -> dict[str, Flag]:
        return {each.name: each.metadata["flag"] for each in fields(cls)}

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> Self:
        """Passes over what is meant for other learners."""
        return cls(**{name: values[name] for name in cls.flags() if name in values})
