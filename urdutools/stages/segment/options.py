"""The options of segmentation, apart from the code that is slow to load."""

from dataclasses import dataclass
from pathlib import Path

from urdutools.errors import OptionError

METHODS = ("crf", "maxmatch")


@dataclass(frozen=True)
class Segmenting:
    model: str | Path = "segment"
    from_scratch: bool = False
    compounds: bool = False
    joiner: str | None = None
    # A word is kept whole, a phrase is made a compound, and a phrase after `!` is kept apart.
    words: tuple[str, ...] = ()
    method: str = "crf"

    def __post_init__(self) -> None:
        if self.joiner is not None and not (self.compounds or self.from_scratch):
            raise OptionError("--joiner needs --compounds or --from-scratch")
        if self.joiner and self.joiner != " " and any(map(str.isspace, self.joiner)):
            raise OptionError("the joiner cannot hold white space, unless it is a single space")
