"""Tables of the letters, marks and invisible characters met in Urdu text."""

import unicodedata
from functools import cache

ALEF = "\N{ARABIC LETTER ALEF}"
WAW = "\N{ARABIC LETTER WAW}"
YEH = "\N{ARABIC LETTER FARSI YEH}"
YEH_HAMZA = "\N{ARABIC LETTER YEH WITH HAMZA ABOVE}"
BARI_YEH = "\N{ARABIC LETTER YEH BARREE}"
KAF = "\N{ARABIC LETTER KEHEH}"
HEH = "\N{ARABIC LETTER HEH GOAL}"
ASPIRATE_HEH = "\N{ARABIC LETTER HEH DOACHASHMEE}"
ARABIC_HEH = "\N{ARABIC LETTER HEH}"
ALLAH = "\N{ARABIC LIGATURE ALLAH ISOLATED FORM}"
FULL_STOP = "\N{ARABIC FULL STOP}"
COMMA = "\N{ARABIC COMMA}"
SEMICOLON = "\N{ARABIC SEMICOLON}"
QUESTION_MARK = "\N{ARABIC QUESTION MARK}"
ZWNJ = "\N{ZERO WIDTH NON-JOINER}"
ZWJ = "\N{ZERO WIDTH JOINER}"
ZERO_WIDTH_SPACE = "\N{ZERO WIDTH SPACE}"

URDU_LETTERS = "ءآأؤئابپتٹثجچحخدڈذرڑزژسشصضطظعغفقکگلمنںوہۂۃھیےۓ"
# Letters that do not join the next one, so that a missing space after them is invisible.
NON_JOINERS = "ءآأؤادڈذرڑزژوےۓ"
# Letters that Arabic, Persian and Sindhi lack.
URDU_ONLY = "ٹڈڑںے"

DIGITS = {
    "ascii": "0123456789",
    "urdu": "".join(map(chr, range(0x06F0, 0x06FA))),
    "arabic": "".join(map(chr, range(0x0660, 0x066A))),
}
# Short vowels, tanwin, shadda, sukun, dagger alef and the like. Madda and hamza are parts of letters.
DIACRITICS = "".join(map(chr, (*range(0x064B, 0x0653), *range(0x0656, 0x0660), 0x0670)))

LOOK_ALIKES = {
    "\N{ARABIC LETTER YEH}": YEH,
    "\N{ARABIC LETTER ALEF MAKSURA}": YEH,
    "\N{ARABIC LETTER KAF}": KAF,
    "\N{ARABIC LETTER AE}": HEH,
    "\N{ARABIC LETTER HEH WITH YEH ABOVE}": "\N{ARABIC LETTER HEH GOAL WITH HAMZA ABOVE}",
    "\N{ARABIC LETTER TEH MARBUTA}": "\N{ARABIC LETTER TEH MARBUTA GOAL}",
    "\N{ARABIC LETTER HIGH HAMZA YEH}": YEH_HAMZA,
    "\N{ARABIC LETTER HIGH HAMZA WAW}": "\N{ARABIC LETTER WAW WITH HAMZA ABOVE}",
}
BIDI_CONTROLS = "".join(map(chr, (0x061C, 0x200E, 0x200F, *range(0x202A, 0x202F), *range(0x2066, 0x206A))))
DROPPED = BIDI_CONTROLS + "\N{ARABIC TATWEEL}\N{ZERO WIDTH NO-BREAK SPACE}\N{SOFT HYPHEN}\N{WORD JOINER}"
ODD_SPACES = "".join(
    map(chr, (0x0B, 0x0C, 0x0D, 0x85, 0xA0, 0x1680, *range(0x2000, 0x200B), 0x2028, 0x2029, 0x202F, 0x205F, 0x3000))
)
# Ligatures that stand for a whole phrase or sign, which writers mean as they are.
HONORIFIC_LIGATURES = "".join(map(chr, range(0xFDFA, 0xFDFE)))


@cache
def presentation_form(character: str) -> str:
    """The plain letters behind a positional form or ligature."""
    if character in HONORIFIC_LIGATURES:
        return character
    # The isolated form of a mark decomposes to a space or tatweel that carries it.
    return unicodedata.normalize("NFKC", character).lstrip(" \N{ARABIC TATWEEL}")
