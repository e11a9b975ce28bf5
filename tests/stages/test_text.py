import json
import random
import unicodedata
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import DATA, texts
from urdutools import normalize, tokenize
from urdutools.script.keys import fitting_fold, fold
from urdutools.script.letters import DIACRITICS, URDU_LETTERS
from urdutools.script.shapes import shape_of, token_pattern
from urdutools.script.spelling import Spelling

CASES = [json.loads(line) for line in (DATA / "text-cases.jsonl").read_text("utf-8").splitlines()]
options = st.fixed_dictionaries(
    {"strip_diacritics": st.booleans(), "digits": st.sampled_from([None, "urdu"]), "urdu_punctuation": st.booleans()}
)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case(case):
    assert {"normalize": normalize, "tokenize": tokenize}[case["command"]](case["input"]) == case["expect"]


@given(texts, options)
def test_normalize_is_idempotent_and_keeps_lines(text, chosen):
    once = normalize(text, **chosen)
    assert normalize(once, **chosen) == once
    assert once.count("\n") == text.count("\n")


@given(texts, options)
def test_skipping_plain_chunks_changes_nothing(text, chosen):
    assert normalize(text, **chosen) == Spelling(**chosen)(text)


@given(texts.filter(lambda text: "/" not in text and "www" not in text))
def test_normal_text_is_nfc(text):
    assert unicodedata.is_normalized("NFC", normalize(text))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("بهت", "بہت"), ("بهی", "بھی"), ("ساته", "ساتھ"), ("كه", "کہ"), ("تمهیں", "تمھیں"), ("پَهلے", "پَہلے")],
)
def test_arabic_heh(typed, meant):
    assert normalize(typed) == meant


def test_options():
    assert normalize("اِس آج", strip_diacritics=True) == "اس آج"
    assert normalize("۲۵ ٣ 4 MP3", digits="ascii") == "25 3 4 MP3"
    assert normalize("25 MP3", digits="urdu") == "۲۵ MP3"
    assert normalize("آم, کیلا? 1,000 yes, ہے.", urdu_punctuation=True) == "آم، کیلا؟ 1,000 yes, ہے۔"


@given(texts, st.sampled_from([{}, {"lines": True}, {"wrapped": True}]))
def test_tokenize_loses_no_character(text, chosen):
    text = text.lstrip("\N{ZERO WIDTH NO-BREAK SPACE}")
    tokens = [token for sentence in tokenize(text, **chosen) for token in sentence]
    assert tokens == [token for token in token_pattern().findall(text) if not token.isspace()]
    assert "".join(tokens) == "".join(text.split())


@pytest.mark.parametrize(
    "sentences",
    [
        ["ایم۔ اے۔ جناح آئے۔"],
        ["پی۔ٹی۔آئی۔ جیت گئی۔"],
        ["وہ گھر آئی۔", "بارش ہوئی۔"],
        ["۱۔ پہلی بات یہ ہے۔"],
        ["Dr. Ali آئے۔"],
        ["بھائی! ادھر آؤ۔"],
        ["یہ کیا ہے؟!", "کچھ نہیں۔"],
        ["وہ آ گیا ہے -", "ہم خوش ہیں۔"],
        ["لاہور - کراچی سفر"],
        ["مزہ آ گیا۔ 😀", "پھر ملیں گے۔"],
        ["وہ چلا گیا۔", "”کون ہے؟“ کا شور اٹھا۔"],
    ],
)
def test_sentence_ends(sentences):
    assert ["".join(tokens) for tokens in tokenize(" ".join(sentences))] == [s.replace(" ", "") for s in sentences]


def test_lines_and_wrapped():
    text = "ایک دو۔ تین\nچار\n \nپانچ"
    assert list(map(len, tokenize(text))) == [3, 1, 1, 1]
    assert list(map(len, tokenize(text, lines=True))) == [4, 1, 1]
    assert list(map(len, tokenize(text, wrapped=True))) == [3, 2, 1]


@pytest.mark.parametrize(
    ("token", "shape"),
    [
        ("a.b@example.org", "email"),
        ("example.org", "url"),
        ("www.example.org/a_(b)", "url"),
        (":-)", "emoticon"),
        ("🇵🇰", "emoji"),
        ("COVID-19", "capitalized"),
        ("don't", "latin"),
        ("۱۲٫۵", "number"),
        ("کریں_گے", "word"),
        ("%", "symbol"),
        ("...", "punctuation"),
    ],
)
def test_shapes_are_single_tokens(token, shape):
    assert tokenize(f"یہ {token} ہے") == [["یہ", token, "ہے"]]
    assert shape_of(token) == shape


@pytest.mark.parametrize(
    "spellings",
    [["میں", "مےں", "ميں", "مَیں"], ["کریں_گے", "کریں گے", "کریںگے"], ["۲۵", "25", "٢٥"], ["بہت", "بهت"], ["ہے", "ھے"]],
)
def test_spellings_share_a_key(spellings):
    assert len(set(fold(spellings))) == 1


def test_other_languages_are_not_folded(toy):
    assert fitting_fold(toy.forms) == "urdu"
    assert fitting_fold(["كَتَبَ", "كُتُب"]) == "none"
    assert len(set(fold(["كَتَبَ", "كُتُب"], "none"))) == 2


def mixed_chunks():
    """Runs of letters and marks, short and long, among the characters whose tokens can reach into them."""
    plain = [*URDU_LETTERS[::6], *DIACRITICS[::5], "کتاب"]
    others = [*"_۔،.:#(‘”…x9क😀\N{ZERO WIDTH NON-JOINER}\N{ARABIC HAMZA ABOVE}", "www.a", " ", " ", "\n"]
    return "".join(random.Random(0).choices(plain + others, k=30_000))


def test_marks_and_quotes_are_skipped_only_where_they_stay():
    text = mixed_chunks().replace("www.", "") + " ".join(map("".join, product(URDU_LETTERS, DIACRITICS)))
    assert normalize(text) == Spelling()(text)


def test_a_chunk_has_the_tokens_that_the_pattern_finds_in_all_of_it():
    text = mixed_chunks()
    tokens = [token for sentence in tokenize(text) for token in sentence]
    assert tokens == [token for token in token_pattern().findall(text) if not token.isspace()]
