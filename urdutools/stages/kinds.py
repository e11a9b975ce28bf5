"""What each token can mean for a sentence boundary."""

import re

import numpy as np

from urdutools.arrays.types import Array, Index
from urdutools.script import wordlists
from urdutools.script.keys import fold
from urdutools.script.letters import COMMA, FULL_STOP, QUESTION_MARK, SEMICOLON
from urdutools.script.shapes import shape_of

# A kind is a set of these bits.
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
SECTION = 1 << 12  # A number in parts, such as 2.1.
HEADING = 1 << 13  # A bullet, or a word such as "chapter", that can stand before an item's number.
INTRODUCER = 1 << 14  # A colon or "that", which leads to what was said.
CONJUNCTION = 1 << 15
SPEECH_VERB = 1 << 16
SPEECH_WORD = 1 << 17  # It is a verb of saying with a light verb after it.
LIGHT_VERB = 1 << 18
NOMINAL = 1 << 19  # A word that does not end as finite verbs do.
POSTPOSITION = 1 << 20
OPENING_BRACKET = 1 << 21
CLOSING_BRACKET = 1 << 22
STOP = DOT | QUESTION | BANG

_MOST_ITEM_DIGITS = 3  # Four digits are a year.
_SECTION_NUMBER = re.compile(rf"\d{{1,3}}(?:[{FULL_STOP}\N{{ARABIC DECIMAL SEPARATOR}}]\d{{1,3}})+")
_VERB_ENDINGS = (
    "\N{ARABIC LETTER ALEF}",
    "\N{ARABIC LETTER FARSI YEH}",
    "\N{ARABIC LETTER YEH BARREE}",
    "\N{ARABIC LETTER NOON GHUNNA}",
    "\N{ARABIC LETTER WAW}",
)
_THAT = "کہ"
_CLASSIFIED_CHARACTERS = 32  # A token's start shows its kind, and a huge token is slow to fold.
_NEVER_INITIALS = "\N{ARABIC LETTER HAMZA}\N{ARABIC LETTER HEH DOACHASHMEE}\N{ARABIC LETTER ALEF WITH MADDA ABOVE}"

_KINDS = {
    FULL_STOP: DOT,
    **dict.fromkeys(("'", '"', "'\"", "\"'"), QUOTE),
    **dict.fromkeys("([{\N{ORNATE RIGHT PARENTHESIS}", OPENING_BRACKET),
    **dict.fromkeys(")]}\N{ORNATE LEFT PARENTHESIS}", TRAILER | CLOSING_BRACKET),
    **dict.fromkeys((COMMA, SEMICOLON, ":"), INNER),
    **dict.fromkeys(wordlists.CLAUSE_ENDS, VERB),
    **dict.fromkeys((*wordlists.LETTER_NAMES, *wordlists.TITLES), INITIAL | LETTER),
}
for _name in wordlists.AMBIGUOUS_LETTER_NAMES:
    _KINDS[_name] = (_KINDS.get(_name, 0) & ~INITIAL) | LETTER
for _keys, _bit in (
    ((*wordlists.SECTION_NAMES, *"#*\N{BULLET}"), HEADING),
    (wordlists.ITEM_LABELS, NUMBER),
    (wordlists.CONTINUERS, CONTINUER),
    ((":", _THAT), INTRODUCER),
    (wordlists.CONJUNCTIONS, CONJUNCTION),
    (wordlists.SPEECH_VERBS, SPEECH_VERB),
    (wordlists.SPEECH_WORDS, SPEECH_WORD),
    (wordlists.LIGHT_VERBS, LIGHT_VERB),
    (wordlists.POSTPOSITIONS - wordlists.LIGHT_VERBS, POSTPOSITION),
):
    for _name in _keys:
        _KINDS[_name] = _KINDS.get(_name, 0) | _bit


def _kind(key: str) -> int:
    if not key:
        return 0
    if not key.isalpha():
        return _KINDS.get(key) or _sign_kind(key)
    is_letter = len(key) == 1 and key not in _NEVER_INITIALS
    kind = _KINDS.get(key, INITIAL | LETTER if is_letter else 0)
    return kind if key.endswith(_VERB_ENDINGS) or key == _THAT else kind | NOMINAL


def _sign_kind(key: str) -> int:
    if _is_made_of(key, f"!{QUESTION_MARK}"):
        return QUESTION if QUESTION_MARK in key else BANG
    if _is_made_of(key, f"{FULL_STOP}\N{HORIZONTAL ELLIPSIS}-"):
        return QUESTION if key == FULL_STOP * 2 else PAUSE
    if key.isdigit():
        return NUMBER if len(key) <= _MOST_ITEM_DIGITS else 0
    if _SECTION_NUMBER.fullmatch(key):
        return SECTION
    return TRAILER if shape_of(key) in ("smiley", "emoji", "emoticon") else 0


def _is_made_of(key: str, characters: str) -> bool:
    return not key.strip(characters)


def classify(forms: list[str]) -> tuple[Array, Index]:
    keys = fold([form[:_CLASSIFIED_CHARACTERS] for form in forms])
    kinds = np.array([_kind(key) for key in keys], np.uint32)
    return kinds, np.ones(len(forms), np.intp)
