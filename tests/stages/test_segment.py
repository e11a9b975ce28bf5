import re

import pytest
from hypothesis import example, given, settings

from recipes.data import segmentation as boundaries
from tests.helpers import CORPORA, DATA, NEWS, needs_corpora, rebuilt_texts, rows, run, texts
from urdutools import Pipeline, normalize, segment
from urdutools.pipeline import Job, Plan
from urdutools.script.letters import ZWNJ
from urdutools.stages.segment.options import Segmenting
from urdutools.streams.blocks import Block, Layout

MESSY = "میراگھر بڑا ہےاور وہ پاکستا ن میں ہے۔"
MODES = [{}, {"from_scratch": True}, {"compounds": True}, {"from_scratch": True, "compounds": True}]
TOKENIZE = Job(Plan(tokenize=True))
JOBS = [(Job(Plan(segmenting=c)), Job(Plan(tokenize=True, segmenting=c))) for c in (Segmenting(**m) for m in MODES)]


def through(job, text, format="conllu", width=10):
    return job(Block(text.encode(), Layout(format, width=width))).decode()


def test_repair():
    assert segment(MESSY) == "میرا گھر بڑا ہے اور وہ پاکستان میں ہے۔"
    assert segment("وہ عقل مند ہے، نا اہل نہیں۔") == "وہ عقلمند ہے، نااہل نہیں۔"


@pytest.mark.parametrize(
    "text",
    [normalize(NEWS), "https://example.org/ہےاور #ہےاور_آپکا  12,5 in to\tہے", "جوان ایشوریا کاپی ٹرانسپورٹیشن"],
    ids=["news", "protected", "names"],
)
def test_correct_text_comes_through(text):
    assert segment(text) == text


@pytest.mark.parametrize(
    "text",
    [
        "گیس کا بل کل آیا تھا۔",
        "وہ ایک دن یا دو دن ٹھہرے گا۔",
        "اس نے پی سی ہوٹل میں کھانا کھایا۔",
        "رنج و غم کی شامیں گزر گئیں۔",
        "ہم آپ کیلئے دعا کرینگے، سب ٹھیک ہوگا۔",
        "نوکر نے جادو دیکھا اور ٹھوکر کھائی۔",
        "ستارۂ سحر نکلا تو دو کیلو آٹا خریدا۔",
    ],
)
def test_a_valid_reading_stands(text):
    assert segment(text) == text


def test_the_sentence_decides():
    assert segment("یہ بات دن یا بھر میں مشہور ہے") == "یہ بات دنیا بھر میں مشہور ہے"


@pytest.mark.parametrize("verb", ["کر دیا", "آ گئی", "ہو جائیں", "بتا سکتے", "جا کر", "لے کر", "کر کے", "سمجھا دیا"])
def test_a_verb_gets_the_same_tokens_typed_solid_or_apart(verb):
    assert segment(f"وہ {verb.replace(' ', '')} تو") == segment(f"وہ {verb} تو") == f"وہ {verb} تو"


@pytest.mark.parametrize("verb", ["کیا جا سکتا ہے", "کہا جا رہا تھا", "ہو چکا تھا", "جا رہے تھے", "دوہراتا ہے"])
def test_a_chain_of_auxiliaries_is_split(verb):
    assert segment(f"وہ {verb.replace(' ', '')} تو") == f"وہ {verb} تو"


@pytest.mark.parametrize("verb", ["لگا دئیے", "کر دیئے", "ہو رھا", "آ پہنچی"])
def test_a_verb_is_split_from_an_auxiliary_in_any_spelling(verb):
    assert segment(f"وہ {verb.replace(' ', '')} تو") == f"وہ {verb} تو"


@pytest.mark.parametrize("verb", ["ہو گۓ", "آ جاۓ", "ہو گئ"])
def test_a_verb_is_split_when_one_letter_stands_for_its_last_two(verb):
    assert segment(f"وہ {verb.replace(' ', '')} تو") == segment(f"وہ {verb} تو") == f"وہ {verb} تو"


@pytest.mark.parametrize(
    ("verb", "auxiliary"), [("نکال", "گۓ"), ("نکال", "گئ"), ("سنبھال", "لیۓ"), ("کر", "دیاااا"), ("ہو", "گیاااا")]
)
def test_an_oddly_spelt_verb_is_cut_nowhere_but_before_its_auxiliary(verb, auxiliary):
    assert segment(verb + auxiliary) in (verb + auxiliary, f"{verb} {auxiliary}")


def test_a_gap_beside_a_compound_is_judged_by_the_nearest_member():
    correct = f"وہ آئے اور زیادہ{ZWNJ}تر خاموش رہے"
    assert segment(correct.replace("اور ", "اور")) == correct
    assert segment(correct) == correct


def test_from_scratch():
    assert (
        segment("ہمنےآجبا زارسے25آمخریدے۔وہمیٹھےتھے", from_scratch=True)
        == "ہم نے آج بازار سے 25 آم خریدے۔ وہ میٹھے تھے"
    )
    assert segment("یہغیرقانونیہے", from_scratch=True) == f"یہ غیر{ZWNJ}قانونی ہے"


@pytest.mark.parametrize(
    "compound", ["جیل خانہ", "محنت و عظمت", "حالتِ زار", "کبھی کبھی", "دن بدن", "بد اخلاق", "پی ایچ ڈی"]
)
def test_each_kind_of_compound(compound):
    assert segment(f"یہ {compound} ہے", compounds=True, joiner="_") == f"یہ {compound.replace(' ', '_')} ہے"


def test_a_word_list_adds_and_protects():
    words = ["میراگھر", "لال گھر", "!کبھی کبھی"]
    assert segment("میراگھر لال گھر کبھی کبھی", compounds=True, joiner="+", words=words) == "میراگھر لال+گھر کبھی کبھی"
    assert segment("یہآپکاگھرہے", from_scratch=True, words=["آپکا"]) == "یہ آپکا گھر ہے"


@pytest.mark.parametrize("mode", MODES)
@settings(max_examples=60)
@given(texts)
def test_only_spaces_and_zwnj_change(mode, text):
    text = f"{MESSY} {text} کبھی کبھی"
    assert re.sub(f"[ {ZWNJ}]", "", segment(text, **mode)) == re.sub(f"[ {ZWNJ}]", "", text)


@pytest.mark.parametrize(("on_rows", "on_text"), JOBS)
@settings(max_examples=60)
@given(texts)
@example("ایک\N{EM SPACE}دو")
def test_rows_and_text_give_the_same_true_conllu(on_rows, on_text, text):
    text = f"{MESSY} {text} کبھی کبھی پا کستانمیں\n"
    output = through(on_rows, through(TOKENIZE, text, "text"))
    assert output == through(on_text, text, "text")
    assert all(said == spelt for said, spelt in rebuilt_texts(output))


def test_conllu_has_the_mended_form_and_keeps_the_typed_one():
    output = Pipeline(()).conllu(MESSY)
    assert f"# text = {MESSY.replace('پاکستا ن', 'پاکستان')}\n" in output
    assert [(row[0], row[1], row[9]) for row in rows(output)][:2] == [("1", "میرا", "SpaceAfter=No"), ("2", "گھر", "_")]
    assert (rows(output)[6][1], rows(output)[6][9]) == ("پاکستان", r"Typed=پاکستا\sن")


def test_offsets_cover_what_was_typed_and_the_stages_equal_tag():
    text = f"RT @a_1: {MESSY}  وہ عقل مند ہے۔ RP @b\n"
    output = run("tag", "--offsets", stdin=text)
    assert output == run("tag", stdin=run("segment", stdin=run("tokenize", "--offsets", stdin=text)))
    assert all(said == spelt for said, spelt in rebuilt_texts(output))
    assert output.count("Typed=") == 4
    for row in rows(output):
        misc = dict(item.split("=") for item in row[9].split("|"))
        start, end = map(int, misc["TokenRange"].split(":"))
        assert text[start:end] == misc.get("Typed", row[1]).replace(r"\s", " ")
        assert " " not in "".join(row)


def test_a_named_joiner_rewrites_form_and_text():
    job = Job(Plan(segmenting=Segmenting(compounds=True, joiner="_")))
    output = through(job, through(TOKENIZE, "وہ کبھی کبھی آتاہے۔\n", "text"))
    assert "# text = وہ کبھی_کبھی آتاہے۔\n" in output
    assert [row[1] for row in rows(output)] == ["وہ", "کبھی_کبھی", "آتا", "ہے", "۔"]


def test_annotation_is_left_alone():
    tagged = Pipeline(segment=False).conllu(MESSY)
    assert through(JOBS[0][0], tagged) == tagged
    assert through(JOBS[0][0], "ہےاور\tX\n\n", "columns", 2) == "ہےاور\tX\n\n"
    assert through(JOBS[0][0], "ہےاور\nپاکستا\nن\n\n", "columns", 1) == "ہے\nاور\nپاکستان\n\n"


def test_a_trained_model_and_the_baseline(tmp_path):
    spaced = run(
        "tokenize", "--to", "text", stdin=" ".join(row[0] for row in rows((DATA / "train.tsv").read_text("utf-8")))
    )
    run("train", "--task", "segment", "-o", tmp_path / "m", stdin=spaced)
    for method in ("crf", "maxmatch"):
        flags = ["-m", tmp_path / "m", "--from-scratch", "--method", method]
        assert run("segment", *flags, stdin="علینےگھرمیںکتابدیکھی") == "علی نے گھر میں کتاب دیکھی\n"


def test_entities_are_learnt_from_inline_markup_and_written_to_misc(tmp_path):
    marked = "<PERSON>علی احمد</PERSON> نے <LOCATION>لاہور</LOCATION>میں گھر لیا۔\r\n" * 9
    run("train", "-o", tmp_path / "m", stdin=marked.encode("utf-16"))
    output = run("tag", "-m", tmp_path / "m", stdin="علی احمد نے لاہور میں گھر لیا")
    assert [row[9] for row in rows(output)][:5] == ["NER=B-PERSON", "NER=I-PERSON", "_", "NER=B-LOCATION", "_"]
    assert Pipeline("ner")("وہ کراچی میں رہتا ہے۔")[0].tags["NER"][1] == "B-LOCATION"


@needs_corpora
def test_repair_on_news_that_it_was_not_trained_on():
    gold = boundaries.mmpost(CORPORA, "dev")
    typed = boundaries.dropped(gold)
    assert boundaries.repair_f1(gold, typed, segment("\n".join(typed)).split("\n")) > 97
