"""Splits a block of text into tokens, running the token pattern once per distinct chunk that needs it."""

import re

import numpy as np

from urdutools.arrays.pieces import Pieces, ranges
from urdutools.arrays.types import Array, Index
from urdutools.arrays.unicode import byte_offsets, code_points
from urdutools.arrays.vocabulary import SMALL_CACHE, TypeCache
from urdutools.script.letters import URDU_LETTERS
from urdutools.script.shapes import PLAIN, token_pattern
from urdutools.stages.chunks import Holders, Sieve, find_chunks
from urdutools.stages.sentences import SentenceSplitter
from urdutools.tokens import Tokens, line_ends

# The one token that holds a space: RT @name: and RP @name: mark a retweet and a reply.
# A match starts at the space, as a pattern that opens with a literal is searched for far faster.
_SPACED_MARKER = re.compile(rb" @(?<=R[TP] @)\w++(?!\.[A-Za-z]):?")
_MARKER_LETTERS = len("RT")
_PLAIN_BYTES = 2  # Of any plain character.
_CHARACTER_BYTES = np.repeat([1, 2, 3, 4], [0xC0, 0x20, 0x10, 0x10])  # By a character's first byte in UTF-8.


class Tokenizer:
    """With `lines` each line is one sentence; with `wrapped` only a blank line ends a paragraph."""

    def __init__(self, lines: bool = False, wrapped: bool = False) -> None:
        self._lines = lines
        self._wrapped = wrapped
        self._sieve = Sieve(PLAIN)
        self._non_letters = Sieve(URDU_LETTERS)
        self._cache = TypeCache(_split_chunks, limit=SMALL_CACHE)
        self._splitter = SentenceSplitter()

    def __call__(self, data: bytes) -> Tokens:
        starts, ends = self._token_spans(data)
        starts, ends = _join_markers(data, starts, ends)
        paragraphs = Tokens(data, starts, ends, self._paragraph_bounds(data, starts))
        if self._lines or not len(paragraphs):
            return paragraphs
        return self._splitter(paragraphs)

    def _token_spans(self, data: bytes) -> tuple[Index, Index]:
        """A chunk of plain letters is one token. Only the other, mixed chunks need the pattern."""
        chunk_starts, chunk_ends = find_chunks(data)
        mixed, first_specials, last_specials = Holders.of(self._sieve(data), chunk_starts, chunk_ends)
        if not len(mixed):
            return chunk_starts, chunk_ends
        mixed_starts = chunk_starts.take(mixed)
        mixed_ends = chunk_ends.take(mixed)
        core_starts, core_ends = self._cores(data, mixed_starts, mixed_ends, first_specials, last_specials)
        cached_spans, first_spans, token_counts = self._cache(Pieces(data, core_starts, core_ends - core_starts))

        # At first every token covers its whole chunk.
        tokens_per_chunk = np.ones(len(chunk_starts), np.intp)
        tokens_per_chunk[mixed] = token_counts
        chunk_of_token = np.arange(len(chunk_starts)).repeat(tokens_per_chunk)
        starts = chunk_starts.take(chunk_of_token)
        ends = chunk_ends.take(chunk_of_token)

        # Then the tokens of mixed chunks get their own spans.
        extra_tokens = token_counts - 1
        first_tokens = mixed + extra_tokens.cumsum() - extra_tokens
        tokens = ranges(first_tokens, token_counts)
        spans = cached_spans.take(ranges(first_spans, token_counts), axis=0)
        origins = core_starts.repeat(token_counts)
        starts[tokens] = origins + spans[:, 0]
        ends[tokens] = origins + spans[:, 1]

        # Letters that were left out of a core belong to its first or last token.
        cut = (core_starts > mixed_starts).nonzero()[0]
        starts[first_tokens.take(cut)] = mixed_starts.take(cut)
        cut = (core_ends < mixed_ends).nonzero()[0]
        ends[(first_tokens + extra_tokens).take(cut)] = mixed_ends.take(cut)
        return starts, ends

    def _cores(
        self, data: bytes, starts: Index, ends: Index, first_specials: Index, last_specials: Index
    ) -> tuple[Index, Index]:
        """The part of each chunk that the pattern needs. Far fewer of these are distinct than of whole chunks.

        It runs from the letter before the first special character to the second letter after the last.
        The letters beyond those only lengthen its first and last token.
        """
        before = first_specials - _PLAIN_BYTES
        first_bytes = np.frombuffer(data, np.uint8).take(last_specials)
        second_after = last_specials + _CHARACTER_BYTES.take(first_bytes) + _PLAIN_BYTES
        before_is_letter, after_is_letter = ~self._non_letters.at(data, np.array([before, second_after]))
        core_starts = np.where(before_is_letter, np.maximum(before, starts), starts)
        core_ends = np.where(after_is_letter, np.minimum(second_after + _PLAIN_BYTES, ends), ends)
        return core_starts, core_ends

    def _paragraph_bounds(self, data: bytes, starts: Index) -> Index:
        after_break = starts.searchsorted(line_ends(data))  # The first token after each line break.
        if self._wrapped:
            line_is_blank = after_break[1:] == after_break[:-1]
            after_break = after_break[1:][line_is_blank]
        is_bound = np.zeros(len(starts) + 1, bool)
        is_bound[after_break] = True
        is_bound[0] = True
        is_bound[-1] = True
        return is_bound.nonzero()[0]


def _join_markers(data: bytes, starts: Index, ends: Index) -> tuple[Index, Index]:
    """Makes one token of those that each `_SPACED_MARKER` covers."""
    if b"@" not in data:
        return starts, ends
    matches = [match.span() for match in _SPACED_MARKER.finditer(data)]
    if not matches:
        return starts, ends
    spaces, match_ends = np.array(matches, np.intp).T
    first_tokens = ends.searchsorted(spaces)
    last_tokens = ends.searchsorted(match_ends)
    colon_opens_emoticon = (ends.take(last_tokens) > match_ends) & (last_tokens > first_tokens + 1)
    last_tokens -= colon_opens_emoticon

    letters_are_token = starts.take(first_tokens) == spaces - _MARKER_LETTERS
    clear_of_previous = first_tokens > np.append(-1, last_tokens[:-1])
    is_marker = letters_are_token & clear_of_previous
    joined_to_next = ranges(first_tokens[is_marker], (last_tokens - first_tokens)[is_marker])
    return np.delete(starts, joined_to_next + 1), np.delete(ends, joined_to_next)


def _split_chunks(chunks: list[str]) -> tuple[Array, Index]:
    """(tokens, 2): each token's start and end in the bytes of its chunk; and the number of tokens of each chunk."""
    text = "\n".join(chunks) + "\n"
    characters = code_points(text)
    offsets = byte_offsets(characters)

    # The pattern matches white space too, so the matches' lengths give their places.
    matches = token_pattern().findall(text, concurrent=False)  # Else it frees and retakes the GIL at each match.
    lengths = np.fromiter(map(len, matches), np.int32, len(matches))
    is_space = np.fromiter(map(str.isspace, matches), bool, len(matches))
    ends = lengths.cumsum()
    character_spans = np.stack((ends - lengths, ends), axis=1)[~is_space]
    spans = offsets.take(character_spans)

    chunk_ends = offsets.take((characters == ord("\n")).nonzero()[0])
    chunk_starts = np.concatenate(([0], chunk_ends[:-1] + 1)).astype(np.int32)
    token_counts = np.diff(spans[:, 0].searchsorted(chunk_ends), prepend=0)
    spans -= chunk_starts.repeat(token_counts)[:, None]
    return spans, token_counts
