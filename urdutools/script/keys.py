"""Folds forms into the keys that models see, so that spelling variants share one entry.

Model files store hashes of these keys, and record FOLDING_VERSION. So the folding has tables of its
own, in data/folding, which nothing regenerates. A change to them, or to this module, needs a new version.
"""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from urdutools.arrays.unicode import character_table, code_points
from urdutools.script import letters
from urdutools.script.letters import ALEF, ASPIRATE_HEH, BARI_YEH, HEH, KAF, WAW, YEH, YEH_HAMZA
from urdutools.script.spelling import URDU_PUNCTUATION, Spelling, SpellingTables, nfc

FOLDINGS = ("urdu", "none")
FOLDING_VERSION = 1

_URDU_LETTERS_PER_WORD = 1 / 50  # Urdu has ten times as many of its own letters, and its neighbours have none.
_FROZEN = Path(__file__).parents[1] / "data/folding"
_TABLES = SpellingTables(
    **json.loads((_FROZEN / "urdu-1.letters.json").read_bytes()), heh_words=_FROZEN / "urdu-1.heh.txt"
)
# Each line is a standard spelling, and then those that posts use for it. None is another common word.
_RESPELLINGS = {
    variant: standard
    for standard, *variants in map(str.split, (_FROZEN / "urdu-1.respellings.txt").read_text("utf-8").splitlines())
    for variant in variants
}

_SAME = {
    "\N{ARABIC LETTER ALEF WITH HAMZA ABOVE}": ALEF,
    "\N{ARABIC LETTER ALEF WITH HAMZA BELOW}": ALEF,
    "\N{ARABIC LETTER ALEF WASLA}": ALEF,
    "\N{ARABIC LETTER SWASH KAF}": KAF,
    "\N{ARABIC LETTER HEH GOAL WITH HAMZA ABOVE}": HEH,
    "\N{ARABIC LETTER TEH MARBUTA GOAL}": HEH,
    "\N{ARABIC LETTER HEH WITH INVERTED V}": HEH,
    "\N{ARABIC LETTER YEH BARREE WITH HAMZA ABOVE}": YEH_HAMZA + BARI_YEH,
    **URDU_PUNCTUATION,
    **dict.fromkeys("“”„«»", '"'),
    **dict.fromkeys("‘’`", "'"),
    **dict.fromkeys("–—", "-"),
    **{digit: str(value) for digits in letters.DIGITS.values() for value, digit in enumerate(digits)},
}
_VARIANT = re.compile(f"[{re.escape(''.join(old for old, new in _SAME.items() if old != new))}]")
_IGNORED = re.compile(rf"[\u0610-\u061A\u064B-\u065F\u0670\u0674\u06D6-\u06ED\uFE0F _{letters.ZWNJ}{letters.ZWJ}]")
_INNER_BARI_YEH = re.compile(f"{BARI_YEH}(?=[{letters.URDU_LETTERS}])")
# Aspiration follows a consonant, so at the start or after a vowel this letter is a plain heh.
_FALSE_ASPIRATE = re.compile(f"{ASPIRATE_HEH}(?<![^\n{ALEF}{WAW}{YEH}]{ASPIRATE_HEH})")
_STRETCHED = re.compile(rf"([{letters.URDU_LETTERS}])\1{{2,}}")
_LAUGHTER = re.compile(f"(?:{HEH}{ALEF}){{3,}}{HEH}?")
_URDU_ONLY = re.compile(f"[{letters.URDU_ONLY}]")
_IS_DIACRITIC = character_table(letters.DIACRITICS)
_IS_SETTLED = character_table("\n" + "".join(letter for letter in letters.URDU_LETTERS if letter not in _SAME))


def fold(forms: Sequence[str], method: str = "urdu") -> list[str]:
    """The key of each form. Forms hold no line break."""
    if not forms:
        return []
    text = "\n".join(forms)
    if method == "none":
        return nfc(text).split("\n")
    characters = code_points(text)
    characters = characters[~_IS_DIACRITIC.take(characters, mode="clip")]
    keys = _last_touches(characters.tobytes().decode("utf-32-le")).split("\n")
    # Most forms are keys by now. Only those with other characters need the full policy.
    unsettled = ~_IS_SETTLED.take(characters, mode="clip")
    unsettled[2:] |= (characters[2:] == characters[1:-1]) & (characters[2:] == characters[:-2])
    breaks = (characters == ord("\n")).nonzero()[0]
    odd = list(dict.fromkeys(breaks.searchsorted(unsettled.nonzero()[0]).tolist()))
    text = Spelling().respell("\n".join([keys[index] for index in odd]), _TABLES)
    text = _IGNORED.sub("", text)
    text = _VARIANT.sub(lambda match: _SAME[match[0]], text).replace("''", '"')
    for index, key in zip(odd, _last_touches(_STRETCHED.sub(r"\1", text)).split("\n"), strict=False):
        keys[index] = key
    keys = list(map(_RESPELLINGS.get, keys, keys))
    # A form of nothing but marks keeps them, as the empty key is that of the sentence boundary.
    return [key or form for key, form in zip(keys, forms, strict=True)] if "" in keys else keys


def spellings_of(key: str) -> list[str]:
    """What a word's key may be inside a longer word, where it is not respelt."""
    return [key, *(variant for variant, standard in _RESPELLINGS.items() if standard == key)]


def plain_spellings(forms: Sequence[str], method: str, strip_diacritics: bool = True) -> list[str]:
    """Forms as a dictionary would list them. Unlike keys they keep their joiners, digits and punctuation."""
    if method == "none" or not forms:
        return list(forms)
    texts = _INNER_BARI_YEH.sub(YEH, Spelling(strip_diacritics)("\n".join(forms), _TABLES)).split("\n")
    return [text.strip() or form for text, form in zip(texts, forms, strict=True)]


def _last_touches(text: str) -> str:
    text = _LAUGHTER.sub((HEH + ALEF) * 2, _FALSE_ASPIRATE.sub(HEH, _INNER_BARI_YEH.sub(YEH, text)))
    # Phone keyboards draw a last yeh with hamza as if a yeh followed, so writers leave that out.
    return f"{text}\n".replace(f"{YEH_HAMZA}\n", f"{YEH_HAMZA}{YEH}\n")[:-1]


def fitting_fold(forms: Sequence[str]) -> str:
    """Urdu folding for Urdu; in other languages the letters and marks that it merges tell words apart."""
    return "urdu" if len(_URDU_ONLY.findall("".join(forms))) > len(forms) * _URDU_LETTERS_PER_WORD else "none"
