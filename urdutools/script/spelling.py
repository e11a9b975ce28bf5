"""The text policy of `normalize`, as a function of a string."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import regex

from urdutools.errors import OptionError
from urdutools.script import letters
from urdutools.script.heh import EXCEPTIONS, resolve_heh
from urdutools.script.shapes import URL

_PRESENTATION = re.compile(r"[\uFB50-\uFDFF\uFE70-\uFEFC]")
_DIACRITIC = re.compile(f"[{letters.DIACRITICS}]")
_ZERO_WIDTH = regex.compile(f"[{letters.ZWNJ}{letters.ZERO_WIDTH_SPACE}]++")
_MANY_MARKS = regex.compile(r"\P{ccc=0}{32,}")
_IN_WORD = regex.compile(r"[\pL\pM\pN]")

URDU_PUNCTUATION = {",": letters.COMMA, ";": letters.SEMICOLON, "?": letters.QUESTION_MARK, ".": letters.FULL_STOP}
# Beside Latin letters, inside numbers and in emoticons, ASCII marks are meant as they are.
_ASCII_PUNCTUATION = r"(?<![A-Za-z,;?])[,;?]++(?![A-Za-z\d)-])|(?<=[\u0621-\u065F\u0670-\u06D3])(?:[,;?]++|\.(?!\.))"


class SpellingTables:
    """The characters and words that a spelling policy changes."""

    def __init__(self, look_alikes: dict[str, str], dropped: str, odd_spaces: str, heh_words: Path | None) -> None:
        self.look_alikes = look_alikes
        self.dropped = re.compile(f"[{dropped}]")
        self.odd_spaces = re.compile(f"[{odd_spaces}]")
        self.heh_words = heh_words  # None leaves Arabic heh as it is.


# These may improve from release to release. Keys are folded by a frozen copy.
URDU_TABLES = SpellingTables(letters.LOOK_ALIKES, letters.DROPPED, letters.ODD_SPACES, EXCEPTIONS)
# Words of other languages keep their letters, and tatweel, which carries marks in the Quran's spelling.
FOREIGN_TABLES = SpellingTables({}, letters.DROPPED.replace("\N{ARABIC TATWEEL}", ""), letters.ODD_SPACES, None)


@dataclass(frozen=True)
class Spelling:
    """The options of `normalize`."""

    strip_diacritics: bool = False
    digits: str | None = None
    urdu_punctuation: bool = False

    def __post_init__(self) -> None:
        if self.digits not in (None, *letters.DIGITS):
            raise OptionError(f"digits must be one of {', '.join(letters.DIGITS)}")

    def inert(self) -> str:
        """Characters such that a string made only of them is left as it is."""
        marks = letters.FULL_STOP + "".join(URDU_PUNCTUATION.values()) + "‘’“”–—…"
        digits = letters.DIGITS[self.digits] if self.digits else "".join(letters.DIGITS.values())
        printable = (chr(code) for code in range(33, 127) if not chr(code).isdigit())
        kept = (character for character in printable if not self.urdu_punctuation or character not in URDU_PUNCTUATION)
        return letters.URDU_LETTERS + marks + digits + "".join(kept)

    def __call__(self, text: str, tables: SpellingTables = URDU_TABLES) -> str:
        parts = _url().split(text) if "/" in text or "www." in text.lower() else [text]
        parts[::2] = [self.respell(part, tables) for part in parts[::2]]
        return "".join(parts)

    def respell(self, text: str, tables: SpellingTables = URDU_TABLES) -> str:
        """The policy with no exception for URLs."""
        text = tables.dropped.sub("", text).replace(letters.ALEF + letters.ALLAH, letters.ALLAH)
        text = _PRESENTATION.sub(lambda match: letters.presentation_form(match[0]), text)
        text = tables.dropped.sub("", tables.odd_spaces.sub(" ", text))
        if self.strip_diacritics:
            text = _DIACRITIC.sub("", text)
        text = _ZERO_WIDTH.sub(_zero_width, text)
        # Compose first: Arabic yeh with a hamza above is a letter of its own, not a look-alike.
        text = nfc(text)
        for old, new in tables.look_alikes.items():
            text = text.replace(old, new)
        if tables.heh_words:
            text = resolve_heh(text, tables.heh_words)
        if self.digits:
            target = letters.DIGITS[self.digits]
            text = _numbers().sub(lambda match: "".join(target[int(digit)] for digit in match[0]), text)
        if self.urdu_punctuation:
            text = re.sub(_ASCII_PUNCTUATION, lambda match: "".join(map(URDU_PUNCTUATION.__getitem__, match[0])), text)
        return unicodedata.normalize("NFC", text)


def nfc(text: str) -> str:
    # unicodedata orders marks by insertion, in quadratic time, unless they come sorted.
    text = _MANY_MARKS.sub(lambda match: "".join(sorted(match[0], key=unicodedata.combining)), text)
    return unicodedata.normalize("NFC", text)


def _zero_width(match: regex.Match[str]) -> str:
    """Between letters a non-joiner stays and a zero-width space is a space; elsewhere neither does anything."""
    text, (start, end) = match.string, match.span()
    if not (start and _IN_WORD.match(text[start - 1]) and _IN_WORD.match(text[end : end + 1])):
        return ""
    return " " if letters.ZERO_WIDTH_SPACE in match[0] else match[0]


@cache
def _url() -> regex.Pattern[str]:
    return regex.compile(f"({URL})", regex.V1)


@cache
def _numbers() -> regex.Pattern[str]:
    """Runs of digits, but for those of a Latin word, a mention or a keycap emoji."""
    digit = "[" + "".join(letters.DIGITS.values()) + "]"
    return regex.compile(rf"(?<![A-Za-z@_\d]){digit}++(?![A-Za-z_\uFE0F\u20E3])")
