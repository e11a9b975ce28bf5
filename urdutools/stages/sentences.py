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
DOT = 1 << 0  # One full stop.
QUESTION = 1 << 1  # A question mark, or two full stops, which end a sentence as surely.
BANG = 1 << 2
PAUSE = 1 << 3  # Dashes or an ellipsis.
QUOTE = 1 << 4
TRAILER = 1 << 5  # A closing bracket or an emoji, which stays with the stop before it.
INNER = 1 << 6  # A comma, semicolon or colon.
NUMBER = 1 << 7  # Short enough to number an item of a list.
INITIAL = 1 << 8  # A letter, a letter's name or a title that is not also a common word.
LETTER = 1 << 9  # Any letter, letter's name or title.
VERB = 1 << 10  # A word that ends a clause.
CONTINUER = 1 << 11  # A word that carries a sentence on after a quotation or a question.
STOP = DOT | QUESTION | BANG

_MOST_ITEM_DIGITS = 3  # Four digits are a year.
_CLASSIFIED_CHARACTERS = 32  # A token's start shows its kind, and a huge token is slow to fold.
_NEVER_INITIALS = "\N{ARABIC LETTER HAMZA}\N{ARABIC LETTER HEH DOACHASHMEE}\N{ARABIC LETTER ALEF WITH MADDA ABOVE}"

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
    _KINDS[_name] = (_KINDS.get(_name, 0) & ~INITIAL) | LETTER


def _kind(key: str) -> int:
    if key in _KINDS:
        return _KINDS[key]
    if key.isalpha():
        return INITIAL | LETTER if len(key) == 1 and key not in _NEVER_INITIALS else 0
    if _is_made_of(key, f"!{QUESTION_MARK}"):
        return QUESTION if QUESTION_MARK in key else BANG
    if _is_made_of(key, f"{FULL_STOP}\N{HORIZONTAL ELLIPSIS}-"):
        return QUESTION if key == FULL_STOP * 2 else PAUSE
    if key.isdigit():
        return NUMBER if len(key) <= _MOST_ITEM_DIGITS else 0
    return TRAILER if shape_of(key) in ("smiley", "emoji", "emoticon") else 0


def _is_made_of(key: str, characters: str) -> bool:
    return bool(key) and not key.strip(characters)


def _classify(forms: list[str]) -> tuple[Array, Index]:
    keys = fold([form[:_CLASSIFIED_CHARACTERS] for form in forms])
    kinds = np.array([_kind(key) for key in keys], np.uint16)
    return kinds, np.ones(len(forms), np.intp)


class SentenceSplitter:
    def __init__(self) -> None:
        self._sieve = Sieve(URDU_LETTERS)
        self._cache = TypeCache(_classify)

    def __call__(self, paragraphs: Tokens) -> Tokens:
        """The same tokens, with each paragraph cut into sentences."""
        # Words matter only near a stop, so only those are looked up. The rest keep kind 0.
        kinds = np.zeros(len(paragraphs), np.uint16)

        def look_up(tokens: Index) -> None:
            kinds[tokens] = self._cache.values(paragraphs.forms.take(tokens))

        signs = self._sieve.starting(paragraphs.data, paragraphs.starts)
        look_up(signs)
        stops = signs[(kinds.take(signs) & (STOP | PAUSE)) > 0]
        stops = stops[~paragraphs.last.take(stops)]
        if not len(stops):
            return paragraphs
        closers = _closers(paragraphs, stops, _trailers(paragraphs, signs, kinds.take(signs)))

        look_up(stops - 1)
        # After a plain full stop and a whole word, nothing further away can matter.
        after_letter = (kinds.take(stops - 1) & LETTER) > 0
        doubtful = after_letter | (closers > stops) | (kinds.take(stops) != DOT)
        further = np.concatenate((stops[doubtful] - 3, stops[doubtful] - 2, closers[doubtful] + 1))
        look_up(further.clip(0, len(paragraphs) - 1))

        ends_sentence = _ends_sentence(paragraphs, kinds, stops, closers)
        is_bound = np.zeros(len(paragraphs) + 1, bool)
        is_bound[paragraphs.bounds] = True
        is_bound[closers[ends_sentence] + 1] = True
        return Tokens(paragraphs.data, paragraphs.starts, paragraphs.ends, is_bound.nonzero()[0])


def _trailers(paragraphs: Tokens, signs: Index, sign_kinds: Array) -> Index:
    """The signs that would stay with a stop before them: closing quotes, brackets, emoji and further stops."""
    trails = (sign_kinds & (STOP | TRAILER)) > 0
    is_quote = (sign_kinds & QUOTE) > 0
    trails[is_quote] = _is_closing(paragraphs, signs[is_quote])
    opens_paragraph = paragraphs.last.take(signs - 1)
    return signs[trails & ~opens_paragraph]


def _is_closing(paragraphs: Tokens, quotes: Index) -> Mask:
    """Quotes face either way in Urdu. One closes if it leans on what came before, or else if one is open."""
    touches_previous = paragraphs.ends.take(quotes - 1) == paragraphs.starts.take(quotes)
    touches_next = paragraphs.ends.take(quotes) == paragraphs.starts.take(quotes + 1, mode="clip")
    paragraph_starts = paragraphs.bounds.take(paragraphs.bounds.searchsorted(quotes, "right") - 1)
    earlier_quotes = np.arange(len(quotes)) - quotes.searchsorted(paragraph_starts)
    one_is_open = earlier_quotes % 2 == 1
    return np.where(touches_previous == touches_next, one_is_open, touches_previous)


def _closers(paragraphs: Tokens, stops: Index, trailers: Index) -> Index:
    """For each stop, the token that would close its sentence: the last of the trailers after it, or else itself."""
    trailers = np.append(trailers, len(paragraphs) + 1)  # A sentinel, so that every search finds something.
    run_ends = trailers[np.append(np.diff(trailers) > 1, True)]
    following = stops + 1
    is_trailed = trailers.take(trailers.searchsorted(following)) == following
    return np.where(is_trailed, run_ends.take(run_ends.searchsorted(following)), stops)


def _ends_sentence(paragraphs: Tokens, kinds: Array, stops: Index, closers: Index) -> Mask:
    """A stop ends a sentence unless one of these rules says otherwise."""
    next_bounds = paragraphs.bounds.searchsorted(stops, "right")
    paragraph_starts = paragraphs.bounds.take(next_bounds - 1)
    paragraph_ends = paragraphs.bounds.take(next_bounds)

    def has(tokens: Index, kind: int) -> Mask:
        in_paragraph = (tokens >= paragraph_starts) & (tokens < paragraph_ends)
        return in_paragraph & ((kinds.take(tokens, mode="clip") & kind) > 0)

    is_dot = has(stops, DOT)
    is_bare = closers == stops
    after_verb = has(stops - 1, VERB)
    after_first_word = (stops - 1 == paragraph_starts) | has(stops - 2, STOP | INNER)

    # The dots of an abbreviation, as in "M. A.", or of one initial. A dot after "B B C" is a true stop.
    letter_follows = has(stops + 1, LETTER) & has(stops + 2, DOT)
    letter_precedes = has(stops - 2, DOT) & has(stops - 3, LETTER)
    lone_initial = has(stops - 1, INITIAL) & ~has(stops - 2, INITIAL)
    abbreviation = has(stops - 1, LETTER) & (letter_follows | letter_precedes | lone_initial)
    item_number = has(stops - 1, NUMBER) & after_first_word
    inner_dot = is_dot & is_bare & (abbreviation | item_number)

    # A call or cry of one word belongs to the sentence after it.
    call = has(stops, BANG) & is_bare & after_first_word & ~after_verb
    # A dash or an ellipsis is typed for a full stop, but only a finished clause shows that.
    pause = has(stops, PAUSE) & ~after_verb
    goes_on = has(closers + 1, INNER) | (has(closers + 1, CONTINUER) & ~(is_dot & is_bare))
    opens_paragraph = stops == paragraph_starts
    return ~(inner_dot | call | pause | goes_on | opens_paragraph)
