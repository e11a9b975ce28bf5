"""Splits a block of text into tokens, running the token pattern once per distinct chunk that needs it."""

import re

import numpy as np

from urdutools.arrays.pieces import Pieces, ranges
from urdutools.arrays.types import Array, Index
from urdutools.arrays.unicode import byte_offsets, code_points
from urdutools.arrays.vocabulary import TypeCache
from urdutools.script.shapes import PLAIN, token_pattern
from urdutools.stages.chunks import Sieve, find_chunks
from urdutools.stages.sentences import SentenceSplitter
from urdutools.tokens import Tokens, line_ends

# The one token that holds a space: RT @name: and RP @name: mark a retweet and a reply.
_SPACED_MARKER = re.compile(rb" @(?<=R[TP] @)\w++(?!\.[A-Za-z]):?")


class Tokenizer:
    """With `lines` each line is one sentence; with `wrapped` only a blank line ends a paragraph."""

    def __init__(self, lines: bool = False, wrapped: bool = False) -> None:
        self._lines, self._wrapped = lines, wrapped
        self._sieve = Sieve(PLAIN)
        self._cache = TypeCache(_split_chunks)
        self._splitter = SentenceSplitter()

    def __call__(self, data: bytes) -> Tokens:
        starts, ends = _join_markers(data, *self._spans(data))
        first = np.zeros(len(starts) + 1, bool)
        after_break = starts.searchsorted(line_ends(data))
        first[after_break[1:][after_break[1:] == after_break[:-1]] if self._wrapped else after_break] = True
        first[0] = first[-1] = True
        paragraphs = Tokens(data, starts, ends, first.nonzero()[0])
        return paragraphs if self._lines or not len(starts) else self._splitter(paragraphs)

    def _spans(self, data: bytes) -> tuple[Index, Index]:
        starts, ends = find_chunks(data)
        mixed = self._sieve(data, starts, ends)
        origins = starts.take(mixed)
        spans, firsts, counts = self._cache(Pieces(data, origins, ends.take(mixed) - origins))
        repeats = np.ones(len(starts), np.intp)
        repeats[mixed] = counts
        chunk_of = np.arange(len(starts)).repeat(repeats)
        starts, ends = starts.take(chunk_of), ends.take(chunk_of)
        targets = ranges(mixed + (counts - 1).cumsum() - (counts - 1), counts)
        inner = spans.take(ranges(firsts, counts), axis=0) + origins.repeat(counts)[:, None]
        starts[targets], ends[targets] = inner[:, 0], inner[:, 1]
        return starts, ends


def _join_markers(data: bytes, starts: Index, ends: Index) -> tuple[Index, Index]:
    if b"@" not in data or not (found := [match.span() for match in _SPACED_MARKER.finditer(data)]):
        return starts, ends
    spaces, stops = (np.array(column, np.intp) for column in zip(*found, strict=True))
    firsts, lasts = ends.searchsorted(spaces), ends.searchsorted(stops)
    # The two letters must be a token, and the colon no part of an emoticon.
    lasts -= (ends.take(lasts) > stops) & (lasts > firsts + 1)
    whole = (starts.take(firsts) == spaces - 2) & (firsts > np.append(-1, lasts[:-1]))
    inner = ranges(firsts[whole], (lasts - firsts)[whole])
    return np.delete(starts, inner + 1), np.delete(ends, inner)


def _split_chunks(chunks: list[str]) -> tuple[Array, Index]:
    """Each token's start and end in the bytes of its chunk, and the number of tokens of each chunk."""
    text = "\n".join(chunks) + "\n"
    found = token_pattern().findall(text)
    lengths = np.fromiter(map(len, found), np.int32, len(found))
    ends, solid = lengths.cumsum(), ~np.fromiter(map(str.isspace, found), bool, len(found))
    characters = code_points(text)
    offsets = byte_offsets(characters)
    spans = offsets.take(np.stack((ends - lengths, ends), axis=1)[solid])
    breaks = offsets.take((characters == ord("\n")).nonzero()[0])
    counts = np.diff(spans[:, 0].searchsorted(breaks), prepend=0)
    spans -= np.concatenate(([0], breaks[:-1] + 1)).astype(np.int32).repeat(counts)[:, None]
    return spans, counts
