"""Finds where tokens lay in the text as it came in, before it was normalized."""

from collections.abc import Callable
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

import numpy as np
import regex

from urdutools.arrays.pieces import Pieces, numerals, weave
from urdutools.arrays.types import Index
from urdutools.script.letters import ZERO_WIDTH_SPACE
from urdutools.script.spelling import Spelling
from urdutools.tokens import Annotation, Tokens

# A character with its marks, which is the least that is respelt as a whole.
_CLUSTER = regex.compile(r"[^\pM\p{Cf}\s]\pM*|\pM+|.", regex.DOTALL)
# Read as signed, the bytes that continue a character in UTF-8 (0x80 to 0xBF) are all below this, and no others are.
_LEAST_FIRST_BYTE = -64
_CACHED_CHUNKS = 1 << 14
_CACHED_CLUSTERS = 1 << 12


class _Alignment(NamedTuple):
    """Indexed by the byte offsets of a respelt chunk, these give offsets in the chunk as it was."""

    starts: Index  # For a token that starts there.
    ends: Index  # For a token that ends there.


def token_ranges(
    tokens: Tokens, original: bytes, edits: tuple[Pieces, Pieces] | None, spelling: Spelling | None, origins: Index
) -> Annotation:
    """`start:end` in characters, counted from the byte of `original` that each sentence has in `origins`.

    `edits` are the chunks of `original` that changed, and what they became in the tokens' data.
    """
    byte_starts = tokens.starts
    byte_ends = tokens.ends
    if edits and spelling:
        old, new = edits
        byte_starts = _before_edits(byte_starts, old, new, spelling, attrgetter("starts"))
        byte_ends = _before_edits(byte_ends, old, new, spelling, attrgetter("ends"))

    characters_before = np.zeros(len(original) + 1, np.int32)  # By byte offset.
    np.cumsum(np.frombuffer(original, np.int8) >= _LEAST_FIRST_BYTE, out=characters_before[1:])
    token_origins = characters_before.take(origins).repeat(tokens.sizes)
    starts = characters_before.take(byte_starts) - token_origins
    ends = characters_before.take(byte_ends) - token_origins
    return Annotation("TokenRange", weave(numerals(starts), b":", numerals(ends)))


def _before_edits(
    places: Index, old: Pieces, new: Pieces, spelling: Spelling, side: Callable[[_Alignment], Index]
) -> Index:
    """Where the starts or the ends of tokens were before the edits. `side` picks the table that suits them."""
    if not len(old.starts):
        return places
    # A place outside the edits has moved by as much as the edits before it grew.
    growth = np.append(0, (new.lengths - old.lengths).cumsum())
    new_starts = old.starts + growth[:-1]
    new_ends = new_starts + new.lengths
    edits_before = new_ends.searchsorted(places, "right")
    result = places - growth.take(edits_before)

    # A place inside an edit needs the chunk aligned, which is done once however many tokens it holds.
    is_inside = (new_starts.take(edits_before, mode="clip") < places) & (edits_before < len(new_starts))
    edits = edits_before[is_inside]
    distinct, table_numbers = np.unique(edits, return_inverse=True)
    old_chunks = old.take(distinct).list()
    new_chunks = weave(new.take(distinct)).list()
    tables = [side(_align(before, after, spelling)) for before, after in zip(old_chunks, new_chunks, strict=True)]

    all_tables = np.concatenate([np.zeros(0, np.intp), *tables])
    table_starts = np.cumsum([0, *map(len, tables)])
    new_offsets = places[is_inside] - new_starts.take(edits)
    old_offsets = all_tables.take(table_starts.take(table_numbers) + new_offsets)
    result[is_inside] = old.starts.take(edits) + old_offsets
    return result


@lru_cache(maxsize=_CACHED_CHUNKS)
def _align(old: bytes, new: bytes, spelling: Spelling) -> _Alignment:
    starts = np.full(len(new) + 1, len(old), np.intp)
    ends = starts.copy()
    ends[0] = 0
    old_start = 0
    new_start = 0
    for cluster in _CLUSTER.findall(old.decode()):
        old_end = old_start + len(cluster.encode())
        new_end = min(new_start + _new_length(cluster, new, new_start, spelling), len(new))
        starts[new_start:new_end] = old_start
        ends[new_start + 1 : new_end + 1] = old_end
        old_start = old_end
        new_start = new_end
    return _Alignment(starts, ends)


def _new_length(cluster: str, new: bytes, start: int, spelling: Spelling) -> int:
    """How many bytes of `new`, from `start` on, the cluster became.

    What a letter became can depend on its neighbours, but then its length does not, or it stayed or went.
    """
    if cluster == ZERO_WIDTH_SPACE:
        respelt = b" " if new.startswith(b" ", start) else b""
    else:
        respelt = _respelt(cluster, spelling)
    if respelt and new.startswith(respelt, start):
        return len(respelt)
    unchanged = cluster.encode()
    return len(unchanged if new.startswith(unchanged, start) else respelt)


@lru_cache(maxsize=_CACHED_CLUSTERS)
def _respelt(cluster: str, spelling: Spelling) -> bytes:
    return spelling.respell(cluster).encode()
