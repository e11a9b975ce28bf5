"""Decides whether an Arabic heh stands for the consonant heh or for the sign of aspiration."""

from functools import cache
from pathlib import Path

import regex

from urdutools.script.letters import ARABIC_HEH, ASPIRATE_HEH, HEH

EXCEPTIONS = Path(__file__).parents[1] / "data" / "heh-words.txt"
AS_ARABIC = str.maketrans({HEH: ARABIC_HEH, ASPIRATE_HEH: ARABIC_HEH})

_STOPS = "بپتٹجچدڈڑکگ"
_FINAL_STOPS = "ٹچڈڑ"
_ASPIRATION = regex.compile(rf"(?<=[{_STOPS}]){ARABIC_HEH}(?=.)|(?<=[{_FINAL_STOPS}]){ARABIC_HEH}")
_WORD_WITH_HEH = regex.compile(rf"(?<![\pL\pM])[\pL\pM--{ARABIC_HEH}]*+{ARABIC_HEH}[\pL\pM]*", regex.V1)
_MARKS = regex.compile(r"\pM")


def by_neighbours(word: str) -> str:
    return _ASPIRATION.sub(ASPIRATE_HEH, word).replace(ARABIC_HEH, HEH)


@cache
def _exceptions(path: Path) -> dict[str, str]:
    """The words that `by_neighbours` gets wrong, by their spelling with Arabic heh."""
    text = path.read_text("utf-8")
    return dict(zip(text.translate(AS_ARABIC).split(), text.split(), strict=True))


def _resolve(word: str, exceptions: dict[str, str]) -> str:
    known = exceptions.get(_MARKS.sub("", word).translate(AS_ARABIC))
    if known is None:
        return by_neighbours(word)
    hehs = (letter for letter in known if letter in (HEH, ASPIRATE_HEH))
    chosen = [next(hehs) if letter in (HEH, ASPIRATE_HEH, ARABIC_HEH) else letter for letter in word]
    return "".join(new if old == ARABIC_HEH else old for old, new in zip(word, chosen, strict=True))


def resolve_heh(text: str, exceptions: Path) -> str:
    if ARABIC_HEH not in text:
        return text
    return _WORD_WITH_HEH.sub(lambda match: _resolve(match[0], _exceptions(exceptions)), text)
