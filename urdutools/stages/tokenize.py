"""Splits a block of text into tokens, running the token pattern once per distinct chunk that needs it."""

import numpy as np

from urdutools.arrays.hashing import byte_offsets, code_points
from urdutools.arrays.spans import Pieces, ranges
from urdutools.arrays.types import Array, Index
from urdutools.arrays.vocabulary import TypeCache
from urdutools.formats.tokens import Tokens, line_ends
from urdutools.script.letters import URDU_LETTERS
from urdutools.script.shapes import token_pattern
from urdutools.stages.chunks import Sieve, find_chunks
from urdutools.stages.sentences import SentenceSplitter


class Tokenizer:
    """With `lines` each line is one sentence; with `wrapped` only a blank line ends a paragraph."""

    def __init__(self, lines: bool = False, wrapped: bool = False) -> None:
        self._lines, self._wrapped = lines, wrapped
        self._sieve = Sieve(URDU_LETTERS)
        self._cache = TypeCache(_split_chunks)
        self._splitter = SentenceSplitter()

    def __call__(self, data: bytes) -> Tokens:
        starts, ends = self._spans(data)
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


def _split_chunks(chunks: list[str]) -> tuple[Array, Index]:
    """Each token's start and end in the bytes of its chunk, and the number of tokens of each chunk."""
    text = "\n".join(chunks) + "\n"
    edges = (edge for match in token_pattern().finditer(text) for edge in match.span())
    characters = code_points(text)
    offsets = byte_offsets(characters)
    spans = offsets.take(np.fromiter(edges, np.int32)).reshape(-1, 2)
    breaks = offsets.take((characters == ord("\n")).nonzero()[0])
    counts = np.diff(spans[:, 0].searchsorted(breaks), prepend=0)
    spans -= np.concatenate(([0], breaks[:-1] + 1)).astype(np.int32).repeat(counts)[:, None]
    return spans, counts
