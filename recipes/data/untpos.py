"""Maps the two news corpora into the UNTPOS tagset of Baig et al. 2020, and makes them look more like posts."""

import random
from collections.abc import Iterator

from urdutools.script.keys import fold
from urdutools.script.shapes import shape_of

Row = tuple[str, str]

SHAPES = {
    "retweet": "RET",
    "reply": "REP",
    "url": "LINK",
    "email": "LINK",
    "hashtag": "HASH",
    "mention": "PROPN",
    "smiley": "INTJE",
    "emoticon": "INTJE",
    "emoji": "ICO",
    "number": "NUM",
    "symbol": "SYM",
    "punctuation": "PUNCT",
    "latin": "X",
}
# Words that have one tag wherever they stand.
_CLOSED = {
    "NEG": "نہیں نہ مت",
    "PART": "ہی بھی والا والی والے والوں والو والیاں",
    "CONJ": "لیکن مگر نیز تاہم بلکہ",
    "SCONJ": "کہ اگر کیونکہ تاکہ حالانکہ چونکہ ورنہ اگرچہ",
    "AUX": "ہے ہیں ہوں تھا تھی تھے تھیں گا گی گے",
    "INTJ": "واہ اوہ ارے آہ ہائے اف اوئے ابے ہاہا آہا شاباش آمین ہاں اوہو",
    "DET": "کئی چند ہر",
    "ADV": "اب ابھی جب تب کب کبھی کیوں کیسے ویسے یوں یہاں وہاں کہاں جہاں ادھر کدھر ضرور",
    "NOUN": "وجہ جانب طرف حساب باعث طور لحاظ صاحب جناب",
    "ADPT": "بغیر بجائے",
    "NUM": "اک دونوں",
    "NUMQ": "کچھ کم کافی تھوڑا تھوڑی تھوڑے",
    "NUMF": "آدھا آدھی آدھے چوتھائی تہائی ڈیڑھ ڈھائی ساڑھے پونے",
    "NUMY": "دگنا دگنی دگنے دوگنا تگنا تہرا دہرا گنا",
    "PRON": "ہم تم مجھے مجھ تجھے تجھ ہمیں تمہیں انہیں انہوں اسے",
    "PRONP": "میرا میری میرے تیرا تیری تیرے ہمارا ہماری ہمارے تمہارا تمہاری تمہارے اپنا اپنی اپنے",
    "PRONR": "خود",
    "PRONRD": "جو جس جن جسے جنہیں جنہوں",
}
FIXED = {
    **{f"<{shape}>": [tag] for shape, tag in SHAPES.items()},
    "<capitalized>": ["PROPN", "X"],
    **{key: [tag] for tag, words in _CLOSED.items() for key in fold(words.split())},
}
# The CLE tag decides where it is the finer one; else the universal tag does.
_BY_CLE = {"OD": "NUMO", "FR": "NUMF", "QM": "NUMY", "PRE": "ADP", "PRS": "PRONP", "PRR": "PRONRD", "PRD": "PRONRD"}
_BY_BOTH = {("DET", "PDM"): "PROND", ("PRON", "PDM"): "PROND", ("DET", "PRP"): "PROND", ("ADJ", "Q"): "NUMQ"}
# The treebank's pronouns include words of time, place and manner, and its particles some titles.
_BY_BOTH |= {("PRON", "NN"): "ADV", ("PRON", "RB"): "ADV", ("PART", "NN"): "NOUN", ("PART", "RB"): "ADV"}
_BY_UPOS = {"ADP": "ADPT", "CCONJ": "CONJ"}
_GLUED_TO = {"اس", "ان", "آپ", "جس", "جن", "کس", "ہم", "تم"}
_SLIPS = ("آا", "ذز", "ضز", "ںن", "صس", "ؤو", "حہ")
_EXTRAS = ("@name", "#موضوع", "https://example.org", "😂", "🌹", "۔۔۔", "؟؟")


def untpos(form: str, key: str, upos: str, cle: str) -> str:
    if fixed := FIXED.get(key) or FIXED.get(f"<{shape_of(form)}>"):
        return fixed[0]
    if (key, upos) == ("یہ", "DET"):
        return "DET"
    if upos != "PROPN" and cle in _BY_CLE:
        return _BY_CLE[cle]
    return _BY_BOTH.get((upos, cle)) or _BY_UPOS.get(upos, upos)


def noisy(sentence: list[Row], rng: random.Random) -> list[Row]:
    """The sentence with some glued postpositions, wrong letters and lost stops, and a mention, link or emoji."""

    def extras() -> Iterator[Row]:
        while rng.random() < 0.3:
            form = rng.choice(_EXTRAS)
            yield form, SHAPES[shape_of(form)]

    rows = list(extras())
    for form, tag in sentence:
        if rows and rows[-1][0] in _GLUED_TO and form in ("کا", "کی", "کے", "کو", "نے") and rng.random() < 0.4:
            glued, old = rows.pop()
            rows.append((glued + form, old if old == "PRONRD" else "PRON" if form in ("کو", "نے") else "PRONP"))
        elif tag != "PUNCT" or rng.random() < 0.5:
            slip = rng.choice(_SLIPS)
            rows.append((form.replace(slip[0], slip[1]) if len(form) > 3 and rng.random() < 0.3 else form, tag))
    return [*rows, *extras()] or sentence
