"""New word boundaries for some tokens, and the text or tokens that result."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from urdutools.arrays.pieces import Coded, Pieces, ranges, splice, weave
from urdutools.arrays.types import Array, Index
from urdutools.script.letters import ZWNJ
from urdutools.tokens import MendedTokens, Tokens

# The glue that follows a piece. The first two end a word, and the others lead to its next piece.
KEEP = 0  # The gap that was there.
SPACE = 1  # A new space.
SOLID = 2  # Nothing.
JOINER = 3  # The joiner of compounds.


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
    def none(cls, tokens: Tokens) -> "Cuts":
        return cls(tokens, np.arange(len(tokens)), tokens.starts, tokens.ends, np.full(len(tokens), KEEP, np.uint8))

    @classmethod
    def of(cls, tokens: Tokens, glue_after: Array, cut_tokens: Index, offsets: Index, cut_glue: Array | int) -> "Cuts":
        """`glue_after` follows each token. The cuts, in order, lie at byte `offsets` in `cut_tokens`."""
        # A token gets one more piece for each cut in it. At first every piece covers its whole token.
        owners = np.insert(np.arange(len(tokens)), cut_tokens, cut_tokens)
        starts = tokens.starts.take(owners)
        ends = tokens.ends.take(owners)
        glue = glue_after.take(owners)

        before_cut = cut_tokens + np.arange(len(cut_tokens))
        positions = tokens.starts.take(cut_tokens) + offsets
        ends[before_cut] = positions
        starts[before_cut + 1] = positions
        glue[before_cut] = cut_glue
        return cls(tokens, owners, starts, ends, glue)

    @property
    def changes_nothing(self) -> bool:
        return not np.count_nonzero(self.glue)

    @cached_property
    def last_pieces(self) -> Index:
        """For each word, its last piece."""
        return ((self.glue == KEEP) | (self.glue == SPACE)).nonzero()[0]

    @cached_property
    def first_pieces(self) -> Index:
        return np.concatenate(([0], self.last_pieces + 1))[:-1]

    def joined(self, last_pieces: Index) -> "Cuts":
        """The same cuts, but the words that end in these pieces make a compound with the next."""
        glue = self.glue.copy()
        glue[last_pieces] = JOINER
        return replace(self, glue=glue)

    def text(self) -> bytes:
        """The data with its spaces put right."""
        changed = (self.glue != KEEP).nonzero()[0]
        gap_starts = self.ends.take(changed)
        gap_ends = self.starts.take(changed + 1)
        return splice(self.tokens.data, (gap_starts, gap_ends, [self._texts_of(self.glue.take(changed))]))

    def words(self) -> MendedTokens:
        firsts = self.first_pieces
        lasts = self.last_pieces
        bounds = self.owners.take(firsts).searchsorted(self.tokens.bounds)
        mended = (lasts > firsts).nonzero()[0]
        forms = self.spelt(firsts.take(mended), lasts.take(mended))
        return MendedTokens(self.tokens.data, self.starts.take(firsts), self.ends.take(lasts), bounds, mended, forms)

    def spelt(self, firsts: Index, lasts: Index) -> Pieces:
        """The new text from each of the first pieces to each of the last. No kept gap lies between the two."""
        piece_counts = lasts - firsts + 1
        pieces = ranges(firsts, piece_counts)
        starts = self.starts.take(pieces)
        texts = Pieces(self.tokens.data, starts, self.ends.take(pieces) - starts)
        closing = piece_counts.cumsum() - 1
        glue = self.glue.take(pieces)
        glue[closing] = SOLID  # What follows the last piece is no part of the text.
        glued = weave(texts, self._texts_of(glue))
        edges = np.append(0, glued.ends.take(closing))
        return Pieces(glued.data, edges[:-1], np.diff(edges))

    def _texts_of(self, glue: Array) -> Coded:
        text_of_glue = (b"", b" ", b"", self.joiner.encode())  # KEEP, SPACE, SOLID, JOINER
        return Coded(text_of_glue, glue.astype(np.intp))
