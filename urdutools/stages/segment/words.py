"""What repair knows of a block's words."""

from typing import NamedTuple

from urdutools.arrays.types import Array, Codes, Index
from urdutools.tokens import Tokens


class Words(NamedTuple):
    """A block's tokens as runs of `PART` records."""

    tokens: Tokens
    parts: Array
    firsts: Index
    counts: Index

    def before(self, tokens: Index) -> Codes:
        """The hash of the word before each token in its sentence."""
        last_parts = self.firsts.take(tokens - 1) + self.counts.take(tokens - 1) - 1
        return self.parts["hash"][last_parts] * ~self.tokens.last.take(tokens - 1)

    def after(self, tokens: Index) -> Codes:
        return self.parts["hash"][self.firsts.take(tokens + 1, mode="clip")] * ~self.tokens.last.take(tokens)
