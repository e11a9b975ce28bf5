"""The shapes that a token can have, as patterns shared by the tokenizer and the models."""

from functools import cache

import regex

from urdutools.script.letters import (
    COMMA,
    DIACRITICS,
    FULL_STOP,
    HONORIFIC_LIGATURES,
    QUESTION_MARK,
    URDU_LETTERS,
    ZWJ,
    ZWNJ,
)


def _many(pattern: str, at_least_once: bool = False) -> str:
    """A possessive repeat of a group. Each round takes memory until the repeat ends, so rounds go in batches."""
    return f"(?:(?:{pattern}){{1,1000}}+){'+' if at_least_once else '*'}+"


# Every repeat that can fail late is bounded or possessive, which keeps matching linear.
_ADDRESS = rf"[\pL\pM\pN{ZWNJ}_\-~/#@$&*+=%|]"
_ADDRESS_TAIL = _many(rf"[.,:;!?']{{0,3}}(?:{_ADDRESS}++|\((?:{_ADDRESS}|[.,]){{0,200}}\))")
_DOMAINS = "com|org|net|edu|gov|info|pk|in|uk|tv|io|co|ly|be|me"
URL = (
    r"(?:(?i:(?:https?|ftp)://|www\.)[\pL\pN]"
    rf"|(?:[A-Za-z0-9-]{{1,63}}+\.){{1,4}}(?:{_DOMAINS})/){_ADDRESS_TAIL}"
)
_BARE_DOMAIN = rf"(?:[A-Za-z0-9-]{{1,63}}+\.){{1,4}}(?:{_DOMAINS})(?![A-Za-z0-9])"

_PICTURE = r"\p{Extended_Pictographic}[\p{Emoji_Modifier}\uFE0E\uFE0F\U000E0020-\U000E007F]*+"
_PICTURES = _PICTURE + _many(ZWJ + _PICTURE)
_FACE = (
    r"[\u2639\u263A\U0001F600-\U0001F644\U0001F910-\U0001F915\U0001F917\U0001F920-\U0001F925\U0001F927-\U0001F92F"
    r"\U0001F970-\U0001F976\U0001F978-\U0001F97A\U0001F9D0\U0001FAE0-\U0001FAE5\U0001FAE8]"
)
_NAME = r"@[A-Za-z0-9_]++"
_ARABIC = rf"[\pL&&\p{{scx=Arabic}}--[{HONORIFIC_LIGATURES}]]"
_OTHER = r"[\pL--\p{scx=Arabic}--\p{Latin}]"
_CLINGING = r"[\pM\p{Cf}--[\u200B\u0600-\u0605]]"
_LATIN = rf"[\p{{Latin}}0-9{_CLINGING}]"
_RUNS = "|".join(f"{mark}++" for mark in f"'‘’`-_–—{COMMA},")

SHAPES = {
    "retweet": rf"RT ?{_NAME}(?!\.[A-Za-z]):?",
    "reply": rf"RP ?{_NAME}(?!\.[A-Za-z]):?",
    "url": f"{URL}|(?![A-Za-z0-9._+-]{{1,64}}+@){_BARE_DOMAIN}",
    "email": r"[A-Za-z0-9][A-Za-z0-9._+-]{0,63}+@[A-Za-z0-9-]{1,63}+" + _many(r"\.[A-Za-z0-9-]++", at_least_once=True),
    "mention": _NAME,
    "smiley": rf"(?={_FACE}){_PICTURES}",
    "emoji": (
        rf"[#*0-9]\uFE0F?\u20E3|\p{{Regional_Indicator}}{{1,2}}|\p{{Emoji_Modifier}}"
        rf"|(?![©®™](?!\uFE0F)){_PICTURES}"
    ),
    "hashtag": rf"#[\pN_]*+\pL[\pL\pM\pN_{ZWNJ}]*+",
    "emoticon": (
        r"(?:(?<![0-9])[:;]['-]?(?:\)++|\(++(?![\pL\pN])|[DPpO3*/|](?![\p{Latin}\pN/]))"
        r"|<3++(?!\pN)|\^_*+\^|-_++-|[xX]D(?![\p{Latin}\pN]))"
    ),
    # A short Latin ending belongs to its digits: 5G, 3rd.
    "latin": (
        r"(?:\p{Latin}\.){1,8}\p{Latin}(?![\p{Latin}\pN])\.?"
        rf"|(?:\p{{Latin}}|[0-9]++(?=\p{{Latin}}{{1,2}}(?!\p{{Latin}}))){_LATIN}*+"
        + _many(rf"(?:[-&]|_++|['’](?=\p{{Latin}})|\.(?=[a-z0-9])){_LATIN}++")
    ),
    "number": r"\d++" + _many(rf"(?:[.,:/\-{FULL_STOP}\u066B\u066C]|{COMMA}(?=\d{{3}}(?!\d)))\d++"),
    "word": "|".join(
        rf"{letter}[{letter}{_CLINGING}]*+" + _many(rf"(?:_++|(?<={ZWNJ}))[\pL\pN][{letter}{_CLINGING}\p{{Latin}}]*+")
        for letter in (_ARABIC, _OTHER)
    ),
    "symbol": r"\*++|=++|\u066D++|[\pS%‰\u066A#&@§--`]",
    "punctuation": rf"[.{FULL_STOP}…]++|[!?{QUESTION_MARK}]++|{_RUNS}|\pP",
}
SHAPE_NAMES = (*SHAPES, "capitalized", "other")
# What a lexicon says of the wider shape holds for the narrower one, unless it names that too.
WIDER = {"retweet": "mention", "reply": "mention", "smiley": "emoji"}
PLAIN = URDU_LETTERS + DIACRITICS
# Plain Urdu and Latin words, the commonest marks and whole numbers are most of any text. Trying them first spares the
# other patterns. Letters and vowel marks are given as ranges, which are tested far faster than lists.
_LETTERS = r"\u0621-\u063A\u0641-\u064A\u0671-\u06D3"
_VOWEL_MARKS = r"\u064B-\u065F\u0670"
_BRACKETS = r'()\[\]“”"'
_PLAIN_WORD = rf"[{_LETTERS}][{_LETTERS}{_VOWEL_MARKS}]*+(?![\pL\pM\p{{Cf}}_])"
_BEFORE_PLAIN = rf"(?=[\n{_LETTERS}{_BRACKETS}\d])"
_PLAIN_SHAPES = {
    "punctuation": (
        rf"[{FULL_STOP}{COMMA}{QUESTION_MARK}{_BRACKETS}‘’'.,!/\-]{_BEFORE_PLAIN}|:(?=[\n{_LETTERS}])"
        rf"|[{_BRACKETS}](?=[A-Za-z{FULL_STOP}{COMMA}])"
    ),
    "number": rf"\d++(?:{_BEFORE_PLAIN}|(?=[{FULL_STOP}{COMMA}:]\n))",
    "latin": rf"(?![xX]D)[A-Za-z]++(?=[\n,{_BRACKETS}{FULL_STOP}{COMMA}])",
}
_SPACE = r"\s\x1c-\x1f"


@cache
def token_pattern(named: bool = False) -> regex.Pattern[str]:
    """Matches the token, or the white space, that starts at any character. `named` adds a group for each shape."""

    def any_of(patterns: dict[str, str]) -> str:
        return "|".join(f"(?P<{name}>{pattern})" if named else pattern for name, pattern in patterns.items())

    token = rf"{_CLINGING}*+(?:{any_of(SHAPES)}|[^{_SPACE}]){_CLINGING}*+|{_CLINGING}++"
    return regex.compile(rf"[{_SPACE}]|{_PLAIN_WORD}|{any_of(_PLAIN_SHAPES)}|{token}", regex.V1)


def shape_of(form: str) -> str:
    """The name in SHAPE_NAMES that fits a form. One of several tokens has the shape of its first word or number."""
    if form.isdecimal():
        return "number"
    shape = "other"
    for match in token_pattern(named=True).finditer(form.strip()):
        shape = match.lastgroup or ("word" if match[0][0].isalpha() else shape)
        if shape not in ("punctuation", "symbol", "other"):
            break
    return "capitalized" if shape in ("word", "latin") and form != form.lower() else shape
