"""Finds where tokens lay in the text as it came in, before it was normalized."""

from functools import lru_cache

import numpy as np
import regex

from urdutools.arrays.pieces import Pieces, numerals, weave
from urdutools.arrays.types import Index
from urdutools.script.letters import ZERO_WIDTH_SPACE
from urdutools.script.spelling import Spelling
from urdutools.tokens import Annotation, Tokens

_CLUSTER = regex.compile(r"[^\pM\p{Cf}\s]\pM*|\pM+|.", regex.DOTALL)


def token_ranges(
    tokens: Tokens, original: bytes, edits: tuple[Pieces, Pieces] | None, spelling: Spelling | None, origins: Index
) -> Annotation:
    """`start:end` in characters, counted from the byte of `original` that each sentence has in `origins`.

    `edits` are the chunks of `original` that changed, and what they became in the tokens' data.
    """
    # Counting the bytes that continue a character turns byte offsets into character offsets.
    characters = np.zeros(len(original) + 1, np.int32)
    np.cumsum(np.frombuffer(original, np.int8) >= -64, out=characters[1:])
    zero = characters.take(origins).repeat(tokens.sizes)
    starts, ends = (
        characters.take(_before_edits(places, *edits, spelling, side) if edits and spelling else places) - zero
        for side, places in enumerate((tokens.starts, tokens.ends))
    )
    return Annotation("TokenRange", weave(numerals(starts), b":", numerals(ends)))


def _before_edits(places: Index, old: Pieces, new: Pieces, spelling: Spelling, side: int) -> Index:
    """Where starts (side 0) or ends (side 1) of tokens were before the edits."""
    if not len(old.starts):
        return places
    growth = np.append(0, (new.lengths - old.lengths).cumsum())
    new_starts = old.starts + growth[:-1]
    new_ends = new_starts + new.lengths
    passed = new_ends.searchsorted(places, "right")
    result = places - growth.take(passed)
    inside = (new_starts.take(passed, mode="clip") < places) & (passed < len(new_starts))
    rows, chunks = inside.nonzero()[0], passed[inside]
    # A chunk is aligned once, however many tokens it holds.
    distinct, ids = np.unique(chunks, return_inverse=True)
    pairs = zip(old.take(distinct).list(), weave(new.take(distinct)).list(), strict=True)
    maps = [_alignment(before, after, spelling)[side] for before, after in pairs]
    firsts = np.cumsum([0, *map(len, maps)])
    inner = np.concatenate([firsts[:0], *maps]).take(firsts.take(ids) + places.take(rows) - new_starts.take(chunks))
    result[rows] = old.starts.take(chunks) + inner
    return result


@lru_cache(maxsize=1 << 14)
def _alignment(old: bytes, new: bytes, spelling: Spelling) -> tuple[Index, Index]:
    """For each byte of `new`: where a token that starts there starts in `old`, and where one that ends there ends."""
    starts, ends = np.zeros((2, len(new) + 1), np.intp)
    position = done = 0
    for cluster in _CLUSTER.findall(old.decode()):
        plain, respelt = cluster.encode(), _respelt(cluster, spelling)
        # What a letter became can depend on its neighbours, but then its length does not, or it stayed or went.
        if cluster == ZERO_WIDTH_SPACE:
            respelt = b" " * new.startswith(b" ", done)
        stayed = new.startswith(plain, done) and not (respelt and new.startswith(respelt, done))
        size = min(len(plain if stayed else respelt), len(new) - done)
        starts[done : done + size], ends[done + 1 : done + size + 1] = position, position + len(plain)
        position, done = position + len(plain), done + size
    starts[done:], ends[done + 1 :] = len(old), len(old)
    return starts, ends


@lru_cache(maxsize=1 << 12)
def _respelt(cluster: str, spelling: Spelling) -> bytes:
    return spelling.respell(cluster).encode()
