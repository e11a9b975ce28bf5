import unicodedata

import pytest

from tests.helpers import run
from urdutools import Pipeline, normalize, segment
from urdutools.languages.identifier import LANGUAGES, Identifier, main_languages
from urdutools.tokens import Tokens

ARABIC = "ذهبت الطالبة إلى المكتبة لكي تقرأ كتابها"
PERSIAN = "دیروز با برادرم به بازار رفتیم و کتاب خریدیم"
TYPED = "يه بهت اچهي بات هے"
MENDED = "یہ بہت اچھی بات ہے"
MIXED = f"استاد نے لكها: ”{ARABIC}“ اور چلے گئے۔ {TYPED}\n{PERSIAN}\nयह किताब है\n"


def rows(conllu):
    return [line.split("\t") for line in conllu.splitlines() if line[:1].isdigit()]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (ARABIC, "arabic"),
        (PERSIAN, "persian"),
        (TYPED, "urdu"),
        ("यह किताब है", "hindi"),
        ("this is a book", "latin"),
        ("это моя книга", "other"),
    ],
)
def test_a_line_gets_its_language(text, language):
    tokens = Tokens.of([text.split()])
    languages = Identifier()(tokens.forms, tokens.bounds)
    assert LANGUAGES[main_languages(languages, tokens.starts * 0, 1)[0]] == language


@pytest.mark.parametrize(
    "text",
    [
        "السلام علیکم ورحمۃ اللہ وبرکاتہ",
        "حضرت عمر بن الخطاب رضی اللہ تعالیٰ عنہ نے فرمایا",
        "انا للہ وانا الیہ راجعون",
        "شب غم کی سحر نہیں ہوتی",
        "ہا ہا ہا ہا",
        "اَلسَّلَامُ عَلَیْکُمْ",
        "بَچّے مَدْرَسَہ جَاتے ہَیں اَوْر سَبَق پَڑْھتے ہَیں",
    ],
)
def test_names_verse_and_daily_formulas_are_urdu(text):
    tokens = Tokens.of([text.split()])
    assert not Identifier()(tokens.forms, tokens.bounds).any()


def test_only_the_urdu_is_respelt_and_only_once():
    once = normalize(MIXED)
    assert once == MIXED.replace(TYPED, MENDED).replace("لكها", "لکھا")
    assert normalize(once) == once
    assert normalize("المكتبة") == "المکتبۃ"


def test_a_short_vowelled_verse_keeps_its_letters_without_quotes():
    line = unicodedata.normalize("NFC", "قرآن میں ہے إِنَّ اللَّهَ مَعَ الصَّابِرِينَ یعنی صبر کرو")
    assert normalize(line) == line


def test_foreign_words_still_lose_what_is_invisible_or_unwanted():
    marked = ARABIC.replace(" ", "\N{RIGHT-TO-LEFT MARK}\N{NO-BREAK SPACE}").replace("ذ", "ذ\N{ARABIC FATHA}")
    assert normalize(marked, strip_diacritics=True) == ARABIC


def test_repair_leaves_foreign_words():
    glued = "اورپھر"
    assert segment(glued) != glued
    line = f"{ARABIC} {glued} {ARABIC}"
    assert segment(line) == line


def test_every_bundled_model_marks_foreign_words():
    tagged = rows(run("tag", "-m", "upos", "-m", "cle", "-m", "morph", "-m", "ner", stdin=MIXED))
    foreign = [row for row in tagged if row[5] == "Foreign=Yes"]
    assert [row[1] for row in foreign] == f"{ARABIC} {PERSIAN} यह किताब है".split()
    assert all(row[2:5] == [row[1], "X", "FF"] and "NER" not in row[9] for row in foreign)
    assert set(Pipeline("tweets")(ARABIC)[0].tags["xpos"]) == {"X"}


@pytest.mark.parametrize("commands", [("normalize", "tokenize", "segment"), ("tokenize", "normalize", "segment")])
def test_a_pipe_gives_what_tag_gives(commands):
    text = MIXED
    for command in commands:
        text = run(command, stdin=text)
    assert run("tag", stdin=text) == run("tag", stdin=MIXED)


def test_offsets_hold_beside_foreign_words():
    text = MIXED.split("\n")[0].replace("كتابها", "كتـابها\N{RIGHT-TO-LEFT MARK}")
    for row in rows(run("tag", "--offsets", stdin=text)):
        start, end = map(int, row[9].rpartition("TokenRange=")[2].split(":"))
        assert normalize(text[start:end]) == normalize(row[1])


def test_a_lexicon_outranks_the_identifier(tmp_path):
    listed = ARABIC.split()[1]
    (tmp_path / "lexicon").write_text(f"{listed}\tNOUN\n", "utf-8")
    first, second, *_ = rows(run("tag", "--lexicon", tmp_path / "lexicon", stdin=ARABIC))
    assert (first[3], second[3], second[4]) == ("X", "NOUN", "FF")
    assert "Foreign" not in second[5]


def test_only_the_bundled_models_and_their_adaptations_are_overruled(tmp_path):
    (tmp_path / "train.tsv").write_text("وہ\tPRON\nگھر\tNOUN\nabc\tX\n\n" * 30, "utf-8")
    for flags, overruled in (((), False), (("--base", "upos"), True)):
        run("train", *flags, "-o", tmp_path / "m", tmp_path / "train.tsv")
        tags = {row[3] for row in rows(run("tag", "-m", tmp_path / "m", stdin=ARABIC))}
        assert (tags <= {"X", "PUNCT"}) == overruled
