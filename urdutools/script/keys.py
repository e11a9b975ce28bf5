"""Folds forms into the keys that models see, so that spelling variants share one entry.

Model files store hashes of these keys: a change here is a change to the file format.
"""

import re
import unicodedata
from collections.abc import Sequence

from urdutools.script import letters
from urdutools.script.letters import ALEF, ASPIRATE_HEH, BARI_YEH, HEH, KAF, WAW, YEH, YEH_HAMZA
from urdutools.script.spelling import URDU_PUNCTUATION, Spelling, nfc

FOLDS = ("urdu", "none")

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
_URDU_ONLY = re.compile(f"[{letters.URDU_ONLY}]")
_normalize = Spelling()


def fold(forms: Sequence[str], method: str = "urdu") -> list[str]:
    """The key of each form. Forms hold no line break."""
    if not forms:
        return []
    text = "\n".join(forms)
    if method == "none":
        return nfc(text).split("\n")
    text = _IGNORED.sub("", _normalize(text))
    text = _VARIANT.sub(lambda match: _SAME[match[0]], text).replace("''", '"')
    text = _FALSE_ASPIRATE.sub(HEH, _INNER_BARI_YEH.sub(YEH, text))
    return [key or unicodedata.normalize("NFC", form[:8]) for key, form in zip(text.split("\n"), forms, strict=True)]


def fitting_fold(forms: Sequence[str]) -> str:
    """Urdu folding for Urdu; in other languages the letters and marks that it merges tell words apart."""
    return "urdu" if len(_URDU_ONLY.findall("".join(forms))) > len(forms) / 50 else "none"
