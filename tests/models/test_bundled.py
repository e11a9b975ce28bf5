import pytest

from recipes.data.uner import uner
from recipes.models.floors import FLOORS, shortfalls
from tests.helpers import CORPORA, needs_corpora
from urdutools import Pipeline, Tagger
from urdutools.corpus.corpus import read_corpus
from urdutools.evaluation.accuracy import entity_f1, model_accuracy
from urdutools.models.file import BUNDLED, load_model

PIPELINE = Pipeline()
# A folder of the public corpora alone lacks these.
FROM_RAW_TEXT = {"ner": "entities/dev.tsv", "languages": "raw/languages"}


def tags(text):
    (sentence,) = PIPELINE(text)
    return dict(zip(sentence.tokens, zip(sentence.tags["upos"], sentence.tags["xpos"], strict=True), strict=True))


def test_the_traps_of_the_corpora_are_undone():
    found = tags("وہ بھی لاہور میں 25 آم، 3.5 % ہی خریدیں گے۔")
    assert [found[word] for word in ("بھی", "ہی")] == [("PART", "PRT")] * 2
    assert [found[word] for word in ("25", "3.5")] == [("NUM", "CD")] * 2
    assert (found["،"], found["%"], found["میں"]) == (("PUNCT", "PU"), ("SYM", "SYM"), ("ADP", "PSP"))
    assert (found["خریدیں"], found["گے"]) == (("VERB", "VBF"), ("AUX", "AUXT"))
    assert tags("میں نے کتاب پڑھی۔")["میں"] == ("PRON", "PRP")


def test_tokens_that_the_corpora_lack():
    found = tags("Google کا link یہ ہے https://example.org 😀")
    assert [found[token][0] for token in ("Google", "link", "https://example.org", "😀")] == ["PROPN", "X", "X", "SYM"]


def test_a_lexicon_fixes_or_limits_tags():
    words = ["وہ", "كتاب", "پڑھتا", "ہے", "Ali"]
    found = Tagger(lexicon={"کتاب": "X", "ہے": ["NOUN", "AUX"], "<capitalized>": "INTJ"}).tag(words)
    assert found == ["PRON", "X", "VERB", "AUX", "INTJ"]


def test_every_bundled_model_has_a_floor():
    assert {path.stem for path in BUNDLED.glob("*.model")} | {"languages"} == set(FLOORS)


@needs_corpora
@pytest.mark.parametrize("name", FLOORS)
def test_a_bundled_model_reaches_its_floors(name):
    if name in FROM_RAW_TEXT and not (CORPORA / FROM_RAW_TEXT[name]).exists():
        pytest.skip("its dev set is made from raw text; run: make corpora")
    assert shortfalls(name, CORPORA) == []


@needs_corpora
def test_ner_reaches_the_floor_that_needs_no_raw_text():
    assert entity_f1(load_model("ner"), uner(CORPORA, "dev")) >= FLOORS["ner"]["entity F1 on UNER"]


@needs_corpora
def test_upos_on_dev_in_any_spelling():
    dev, model = read_corpus([str(CORPORA / "udtb-upos/dev.tsv")]), load_model("upos")
    plain = model_accuracy(model, dev)
    dev.columns[0] = [form.translate(str.maketrans("یکہھ", "يكهه")) for form in dev.forms]
    assert model_accuracy(model, dev) == pytest.approx(plain, abs=0.1)


def test_morph_gives_lemmas_in_the_spelling_of_the_text():
    (sentence,) = Pipeline(["upos", "morph"])("شہر میں لڑکیاں تھیں۔")
    assert sentence.tags["lemma"][:3] == ["شہر", "میں", "لڑکی"]
    assert "Number=Plur" in sentence.tags["feats"][2]
