"""New word boundaries for some tokens, and the text or tokens that result."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from urdutools.arrays.pieces import Coded, Pieces, ranges, splice, weave
from urdutools.arrays.types import Array, Index
from urdutools.script.letters import ZWNJ
from urdutools.tokens import MendedTokens, Tokens

# What follows a piece: the gap that was there, a new space, or the next piece of its word
# after nothing or after the joiner of compounds.
KEEP, SPACE, SOLID, JOINER = range(4)


@dataclass
class Cuts:
    """The tokens cut into pieces, which are ranges of their data, and how each piece meets the next."""

    tokens: Tokens
    owners: Index  # Each piece's token.
    starts: Index
    ends: Index
    glue: Array
    joiner: str = ZWNJ

    @classmethod
    def of(cls, tokens: Tokens, after: Array, cut_tokens: Index, offsets: Index, glue: Array | int) -> "Cuts":
        """`after` is the glue after each token. The cuts, in order, lie at byte `offsets` in `cut_tokens`."""
        owners = np.insert(np.arange(len(tokens)), cut_tokens, cut_tokens)
        cuts = cls(tokens, owners, tokens.starts.take(owners), tokens.ends.take(owners), after.take(owners))
        before = cut_tokens + np.arange(len(cut_tokens))
        cuts.ends[before] = cuts.starts[before + 1] = tokens.starts.take(cut_tokens) + offsets
        cuts.glue[before] = glue
        return cuts

    def _between(self, pieces: Index) -> Coded:
        values = (b"", b" ", b"", self.joiner.encode())
        return Coded(values, self.glue.take(pieces).astype(np.intp))

    def text(self) -> bytes:
        """The data with its spaces put right."""
        changed = self.glue.nonzero()[0]
        return splice(
            self.tokens.data, (self.ends.take(changed), self.starts.take(changed + 1), [self._between(changed)])
        )

    @cached_property
    def last_pieces(self) -> Index:
        """For each word, its last piece."""
        return (self.glue <= SPACE).nonzero()[0]

    def joined(self, last_pieces: Index) -> "Cuts":
        glue = self.glue.copy()
        glue[last_pieces] = JOINER
        return Cuts(self.tokens, self.owners, self.starts, self.ends, glue, self.joiner)

    @cached_property
    def first_pieces(self) -> Index:
        return np.concatenate(([0], self.last_pieces + 1))[:-1]

    def words(self) -> MendedTokens:
        firsts, lasts = self.first_pieces, self.last_pieces
        bounds = self.owners.take(firsts).searchsorted(self.tokens.bounds)
        mended = (lasts > firsts).nonzero()[0]
        counts = (lasts - firsts).take(mended) + 1
        pieces = ranges(firsts.take(mended), counts)
        between = self._between(pieces)
        between.ids[between.ids == SPACE] = KEEP
        starts = self.starts.take(pieces)
        parts = weave(Pieces(self.tokens.data, starts, self.ends.take(pieces) - starts), between)
        edges = np.append(0, parts.ends.take(counts.cumsum() - 1))
        forms = Pieces(parts.data, edges[:-1], np.diff(edges))
        return MendedTokens(self.tokens.data, self.starts.take(firsts), self.ends.take(lasts), bounds, mended, forms)
