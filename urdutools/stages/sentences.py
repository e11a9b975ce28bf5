"""Decides which of a paragraph's stops end a sentence."""

import numpy as np

from urdutools.arrays.types import Array, Index, Mask
from urdutools.arrays.vocabulary import TypeCache
from urdutools.script.keys import fold
from urdutools.script.letters import COMMA, FULL_STOP, QUESTION_MARK, SEMICOLON, URDU_LETTERS
from urdutools.script.shapes import shape_of
from urdutools.script.wordlists import AMBIGUOUS_LETTER_NAMES, CLAUSE_ENDS, CONTINUERS, LETTER_NAMES, TITLES
from urdutools.stages.chunks import Sieve
from urdutools.tokens import Tokens

# What a token can mean for a sentence boundary, as bits.
DOT, QUESTION, BANG, PAUSE, QUOTE, TRAILER, INNER, NUMBER, INITIAL, LETTER, VERB, CONTINUER = (
    1 << n for n in range(12)
)
STOP = DOT | QUESTION | BANG

_KINDS = {
    FULL_STOP: DOT,
    **dict.fromkeys(("'", '"', "'\"", "\"'"), QUOTE),
    **dict.fromkeys(")]}\N{ORNATE LEFT PARENTHESIS}", TRAILER),
    **dict.fromkeys((COMMA, SEMICOLON, ":"), INNER),
    **dict.fromkeys(CONTINUERS, CONTINUER),
    **dict.fromkeys(CLAUSE_ENDS, VERB),
    **dict.fromkeys((*LETTER_NAMES, *TITLES), INITIAL | LETTER),
}
for _name in AMBIGUOUS_LETTER_NAMES:
    _KINDS[_name] = _KINDS.get(_name, 0) & ~INITIAL | LETTER


def _kind(key: str) -> int:
    if key in _KINDS:
        return _KINDS[key]
    if key.isalpha():
        return INITIAL | LETTER if len(key) == 1 and key not in "ءھآ" else 0
    if key and not key.strip(f"!{QUESTION_MARK}"):
        return QUESTION if QUESTION_MARK in key else BANG
    if key and not key.strip(f"{FULL_STOP}…-"):
        return QUESTION if key == FULL_STOP * 2 else PAUSE
    if key.isdigit():
        return NUMBER if len(key) < 4 else 0
    return TRAILER if shape_of(key) in ("smiley", "emoji", "emoticon") else 0


def _classify(forms: list[str]) -> tuple[Array, Index]:
    return np.array([_kind(key) for key in fold([form[:32] for form in forms])], np.uint16), np.ones(
        len(forms), np.intp
    )


class SentenceSplitter:
    def __init__(self) -> None:
        self._sieve = Sieve(URDU_LETTERS)
        self._cache = TypeCache(_classify)

    def __call__(self, paragraphs: Tokens) -> Tokens:
        """The same tokens, with each paragraph cut into sentences."""
        size, forms = len(paragraphs), paragraphs.forms
        # Words matter only near a stop, so only those are looked up.
        kinds = np.zeros(size, np.uint16)
        signs = self._sieve.at(paragraphs.data, paragraphs.starts)
        kinds[signs] = self._cache.values(forms.take(signs))
        stops = signs[(kinds.take(signs) & (STOP | PAUSE)) > 0]
        stops = stops[~paragraphs.last.take(stops)]
        if not len(stops):
            return paragraphs
        context = _Context(paragraphs, kinds, stops)
        ends = context.ends_of_stops(signs)
        kinds[stops - 1] = self._cache.values(forms.take(stops - 1))
        # After a plain full stop and a whole word, nothing further away can matter.
        doubtful = ((kinds.take(stops - 1) & LETTER) > 0) | (ends > stops) | (kinds.take(stops) != DOT)
        near = np.concatenate((stops[doubtful] - 3, stops[doubtful] - 2, ends[doubtful] + 1)).clip(0, size - 1)
        kinds[near] = self._cache.values(forms.take(near))
        first = np.zeros(size + 1, bool)
        first[paragraphs.bounds] = first[ends[context.end_sentences(ends)] + 1] = True
        return Tokens(paragraphs.data, paragraphs.starts, paragraphs.ends, first.nonzero()[0])


class _Context:
    """The tokens round each stop, within its paragraph."""

    def __init__(self, paragraphs: Tokens, kinds: Array, stops: Index) -> None:
        self._tokens, self._kinds, self._stops = paragraphs, kinds, stops
        paragraph = paragraphs.bounds.searchsorted(stops, "right")
        self._low, self._high = paragraphs.bounds.take(paragraph - 1), paragraphs.bounds.take(paragraph)

    def _is(self, tokens: Index, kind: int) -> Mask:
        inside = (tokens >= self._low) & (tokens < self._high)
        return inside & ((self._kinds.take(tokens, mode="clip") & kind) > 0)

    def ends_of_stops(self, signs: Index) -> Index:
        """For each stop, the last of the closing quotes, brackets, emoji and further stops after it."""
        tokens, kinds = self._tokens, self._kinds.take(signs)
        trails = (kinds & (STOP | TRAILER)) > 0
        quotes = signs[(kinds & QUOTE) > 0]
        held_before = tokens.ends.take(quotes - 1) == tokens.starts.take(quotes)
        held_after = tokens.ends.take(quotes) == tokens.starts.take(quotes + 1, mode="clip")
        # Quotes face either way in Urdu. One closes if it leans on what came before, or else if one is open.
        paragraph_starts = tokens.bounds.take(tokens.bounds.searchsorted(quotes, "right") - 1)
        is_open = (np.arange(len(quotes)) - quotes.searchsorted(paragraph_starts)) % 2 == 1
        trails[(kinds & QUOTE) > 0] = np.where(held_before == held_after, is_open, held_before)
        trailers = signs[trails & ~tokens.last.take(signs - 1)]
        trailers = np.append(trailers, len(tokens) + 1)
        run_ends = trailers[np.append(np.diff(trailers) > 1, True)]
        following = trailers.take(trailers.searchsorted(self._stops + 1)) == self._stops + 1
        return np.where(following, run_ends.take(run_ends.searchsorted(self._stops + 1)), self._stops)

    def end_sentences(self, ends: Index) -> Mask:
        stops, is_ = self._stops, self._is
        after_verb = is_(stops - 1, VERB)
        opening = (stops - 1 == self._low) | is_(stops - 2, STOP | INNER)
        spelt_out = is_(stops - 1, LETTER) & (
            (is_(stops + 1, LETTER) & is_(stops + 2, DOT))
            | (is_(stops - 2, DOT) & is_(stops - 3, LETTER))
            | (is_(stops - 1, INITIAL) & ~is_(stops - 2, INITIAL))
        )
        inner_dot = is_(stops, DOT) & (ends == stops) & (spelt_out | (is_(stops - 1, NUMBER) & opening))
        # A call or cry of one word belongs to the sentence after it.
        call = is_(stops, BANG) & opening & ~after_verb & (ends == stops)
        # A dash or an ellipsis is typed for a full stop, but only a finished clause shows that.
        pause = is_(stops, PAUSE) & ~after_verb
        goes_on = is_(ends + 1, INNER) | (is_(ends + 1, CONTINUER) & ((ends > stops) | ~is_(stops, DOT)))
        return ~(inner_dot | call | pause | goes_on | (stops == self._low))
