"""Decides which of a paragraph's stops end a sentence."""

import re
import string
from typing import NamedTuple

import numpy as np

from urdutools.arrays.types import Array, Index, Mask
from urdutools.arrays.vocabulary import SMALL_CACHE, TypeCache
from urdutools.script.letters import URDU_LETTERS
from urdutools.stages.chunks import Sieve
from urdutools.stages.kinds import (
    BANG,
    CLOSING_BRACKET,
    CONJUNCTION,
    CONTINUER,
    DOT,
    HEADING,
    INITIAL,
    INNER,
    INTRODUCER,
    LETTER,
    LIGHT_VERB,
    NOMINAL,
    NUMBER,
    OPENING_BRACKET,
    PAUSE,
    POSTPOSITION,
    QUESTION,
    QUOTE,
    SECTION,
    SPEECH_VERB,
    SPEECH_WORD,
    STOP,
    TRAILER,
    VERB,
    classify,
)
from urdutools.tokens import Tokens

_LONGEST_TAG = 16  # In tokens. A speech tag can say who spoke, to whom and how; a longer clause is narration.
_MOST_AUXILIARIES = 2
_LONGEST_TITLE = 10  # In tokens. A longer quotation after a noun is speech, as in "according to X".
_OTHER_WORD_OPENERS = re.sub("[xX]", "", string.ascii_letters)  # An x may open an emoticon.


class _Quotations(NamedTuple):
    """Those that end at a stop, whether it stands before or after the closing quote."""

    stops: Index  # Which of the stops.
    openings: Index  # The opening quote or, if that is in an earlier paragraph, the first token of this one.
    closings: Index


class SentenceSplitter:
    def __init__(self) -> None:
        self._sieve = Sieve(URDU_LETTERS + _OTHER_WORD_OPENERS)
        self._cache = TypeCache(classify, limit=SMALL_CACHE)

    def __call__(self, paragraphs: Tokens) -> Tokens:
        """The same tokens, with each paragraph cut into sentences."""
        # Words matter only near a stop, so only those are looked up. The rest keep kind 0.
        kinds = np.zeros(len(paragraphs), np.uint32)

        def look_up(tokens: Index) -> None:
            kinds[tokens] = self._cache.values(paragraphs.forms.take(tokens))

        signs = self._sieve.at(paragraphs.data, paragraphs.starts).nonzero()[0]
        if paragraphs.last.take(signs).all():
            return paragraphs
        look_up(signs)
        stops = signs[(kinds.take(signs) & (STOP | PAUSE)) > 0]
        stops = stops[~paragraphs.last.take(stops)]
        if not len(stops):
            return paragraphs
        sign_kinds = kinds.take(signs)
        quotes = signs[(sign_kinds & QUOTE) > 0]
        is_closing = _is_closing(paragraphs, quotes)
        closers = _closers(paragraphs, stops, _trailers(paragraphs, signs, sign_kinds, is_closing))

        look_up(stops - 1)
        # Most stops are a plain full stop after a whole word. They end a sentence, and need no rules.
        after_letter_or_number = (kinds.take(stops - 1) & (LETTER | NUMBER | SECTION | CLOSING_BRACKET)) > 0
        doubtful = after_letter_or_number | (closers > stops) | (kinds.take(stops) != DOT)
        doubtful |= paragraphs.last.take(stops - 1) | ((kinds.take(stops + 1) & INNER) > 0)
        quoted = _quotations(paragraphs, quotes, is_closing, stops, closers)
        following = closers.take(quoted.stops)[:, None] + np.arange(1, _LONGEST_TAG + 1)  # (quotations, tokens)
        brackets = signs[(sign_kinds & OPENING_BRACKET) > 0]
        near_stops = (stops[doubtful] - 3, stops[doubtful] - 2, closers[doubtful] + 1)
        further = np.concatenate((*near_stops, quoted.openings - 1, following.ravel(), brackets - 1))
        look_up(further.clip(0, len(paragraphs) - 1))

        ends_sentence = ~doubtful
        ends_sentence[doubtful] = _ends_sentence(paragraphs, kinds, stops[doubtful], closers[doubtful])
        if len(quoted.stops):
            ends_sentence[quoted.stops[_goes_on(paragraphs, kinds, quoted, stops, following)]] = False
        if len(brackets):
            ends_sentence &= ~_ends_aside(paragraphs, kinds, brackets, stops)
        is_bound = np.zeros(len(paragraphs) + 1, bool)
        is_bound[paragraphs.bounds] = True
        is_bound[closers[ends_sentence] + 1] = True
        return Tokens(paragraphs.data, paragraphs.starts, paragraphs.ends, is_bound.nonzero()[0])


def _trailers(paragraphs: Tokens, signs: Index, sign_kinds: Array, is_closing: Mask) -> Index:
    """The signs that would stay with a stop before them: closing quotes, brackets, emoji and further stops."""
    trails = (sign_kinds & (STOP | TRAILER)) > 0
    trails[(sign_kinds & QUOTE) > 0] = is_closing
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
    after_first_word = (stops - 1 == paragraph_starts) | has(stops - 2, STOP | INNER | QUOTE)

    # The dots of an abbreviation, as in "M. A.", or of one initial. A dot after "B B C" is a true stop.
    letter_follows = has(stops + 1, LETTER) & has(stops + 2, DOT)
    letter_precedes = has(stops - 2, DOT) & has(stops - 3, LETTER)
    lone_initial = has(stops - 1, INITIAL) & ~has(stops - 2, INITIAL)
    abbreviation = has(stops - 1, LETTER) & (letter_follows | letter_precedes | lone_initial)
    # After a comma, a number in parts is more likely the last decimal of a list.
    after_comma = has(stops - 2, INNER) & ~has(stops - 2, INTRODUCER)
    numbered = has(stops - 1, NUMBER) | (has(stops - 1, SECTION) & ~after_comma)
    in_heading = has(stops - 2, HEADING) & ((stops - 2 == paragraph_starts) | has(stops - 3, STOP | HEADING))
    item_number = numbered & (after_first_word | in_heading)
    label_opens_paragraph = stops - 2 - has(stops - 3, OPENING_BRACKET) == paragraph_starts
    bracketed_label = has(stops - 1, CLOSING_BRACKET) & has(stops - 2, NUMBER | LETTER) & label_opens_paragraph
    inner_dot = is_dot & is_bare & (abbreviation | item_number | bracketed_label)

    # A call or cry of one word belongs to the sentence after it.
    call = has(stops, BANG) & is_bare & after_first_word & ~after_verb
    # A dash or an ellipsis is typed for a full stop, but only a finished clause shows that.
    pause = has(stops, PAUSE) & ~after_verb
    goes_on = has(closers + 1, INNER) | (has(closers + 1, CONTINUER) & ~(is_dot & is_bare))
    opens_paragraph = stops == paragraph_starts
    return ~(inner_dot | call | pause | goes_on | opens_paragraph)


def _ends_aside(paragraphs: Tokens, kinds: Array, brackets: Index, stops: Index) -> Mask:
    """Whether each stop is the last thing in brackets that were opened in an unfinished clause."""
    paragraph_starts = paragraphs.bounds.take(paragraphs.bounds.searchsorted(stops, "right") - 1)
    latest = brackets.searchsorted(stops) - 1
    openings = brackets.take(latest)
    is_inside = (latest >= 0) & (openings > paragraph_starts) & ((kinds.take(stops + 1) & CLOSING_BRACKET) > 0)
    after_clause = (kinds.take(openings - 1) & (STOP | PAUSE | VERB | QUOTE | TRAILER | INTRODUCER)) > 0
    return is_inside & ~after_clause


def _quotations(paragraphs: Tokens, quotes: Index, is_closing: Mask, stops: Index, closers: Index) -> _Quotations:
    if not len(quotes):
        return _Quotations(quotes, quotes, quotes)
    # Among the quotes of one depth, each closing one comes straight after its opening one.
    depths = np.where(is_closing, -1, 1).cumsum() + is_closing
    by_depth = depths.argsort(kind="stable")
    openings = np.zeros(len(quotes), np.intp)
    is_paired = np.diff(depths.take(by_depth)) == 0
    openings[by_depth[1:][is_paired]] = quotes.take(by_depth[:-1][is_paired])

    # A sentinel comes first, so that every search finds something.
    closings = np.append(-2, quotes[is_closing])
    openings = np.append(0, openings[is_closing])
    latest = closings.searchsorted(closers, "right") - 1
    quoted = ((closings.take(latest) >= stops - 1) & ~paragraphs.last.take(closers)).nonzero()[0]
    latest = latest.take(quoted)
    paragraph_starts = paragraphs.bounds.take(paragraphs.bounds.searchsorted(stops.take(quoted), "right") - 1)
    return _Quotations(quoted, np.maximum(openings.take(latest), paragraph_starts), closings.take(latest))


def _goes_on(paragraphs: Tokens, kinds: Array, quoted: _Quotations, stops: Index, following: Index) -> Mask:
    """Whether each quotation has its speech tag, or the rest of its clause, in the tokens `following`."""
    stops = stops.take(quoted.stops)
    paragraph_ends = paragraphs.bounds.take(paragraphs.bounds.searchsorted(stops, "right"))
    # The end of a paragraph counts as a full stop.
    after = np.where(following < paragraph_ends[:, None], kinds.take(following, mode="clip"), DOT)
    before = np.where(paragraphs.last.take(quoted.openings - 1), DOT, kinds.take(quoted.openings - 1))
    opens_sentence = (before & (STOP | PAUSE | QUOTE | TRAILER)) > 0

    # A quotation inside a clause. A stop outside the quotes belongs to the clause, and ends it.
    is_embedded = ~opens_sentence & (stops < quoted.closings)
    is_continued = (after[:, 0] & (CONJUNCTION | SPEECH_VERB)) > 0
    # A title or a cry has its clause's verb still to come. One that ends in a full stop is more often speech.
    is_short = quoted.closings - quoted.openings <= _LONGEST_TITLE
    is_title = is_short & ((before & NOMINAL) > 0) & ((kinds.take(stops) & DOT) == 0)
    is_object = is_short & ((before & POSTPOSITION) > 0)
    lacks_verb = (is_title | is_object) & ((after[:, 0] & QUOTE) == 0)
    return (opens_sentence & _is_speech_tag(after)) | (is_embedded & (is_continued | lacks_verb))


def _is_speech_tag(kinds: Array) -> Mask:
    """Whether each row of `kinds` (quotations, tokens) opens with a clause that ends in a verb of saying.

    One that leads to a colon, "that" or a quote belongs to the speech after it.
    """

    def has(kind: int) -> Mask:
        return (kinds & kind) > 0

    says = has(SPEECH_VERB)
    says[:, 1:] |= has(SPEECH_WORD)[:, :-1] & has(LIGHT_VERB)[:, 1:]
    for _ in range(_MOST_AUXILIARIES):
        says[:, 1:] |= says[:, :-1] & has(VERB | LIGHT_VERB)[:, 1:]
    ends_clause = has(STOP | PAUSE | INNER | CONJUNCTION) & ~has(INTRODUCER | QUESTION)
    is_too_late = np.logical_or.accumulate(has(STOP | PAUSE | QUOTE | INTRODUCER), axis=1)
    is_tag_end = says[:, :-1] & ~is_too_late[:, :-1] & ends_clause[:, 1:]
    return is_tag_end.sum(axis=1) > 0
