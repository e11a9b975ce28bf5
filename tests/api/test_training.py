import json
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import DATA, ROOT, run
from urdutools import InputError, OptionError, Tagger, evaluate, train
from urdutools.corpus.corpus import read_corpus
from urdutools.models.file import load_model, to_bytes

TRAIN = DATA / "train.tsv"
TEST = DATA / "test.tsv"
WORDS = ["وہ", "گھر", "گیا"]
PAIRS = [list(zip(WORDS, ["PRON", "NOUN", "VERB"], strict=True))]


@pytest.mark.parametrize(
    ("settings", "flags"),
    [
        ({"c2": 1, "iterations": 5, "dev": TEST}, ["--c2", 1, "--iterations", 5, "--dev", TEST]),
        ({"learner": "hmm", "guesser": "none", "column": 2}, ["--learner", "hmm", "--guesser", "none", "--column", 2]),
        ({"base": "upos", "terms": "CC0"}, ["--base", "upos", "--terms", "CC0"]),
    ],
)
def test_the_saved_file_is_that_of_the_command(settings, flags, tmp_path):
    run("train", *flags, "-o", tmp_path / "command", TRAIN)
    train(TRAIN, **settings).save(tmp_path / "python")
    assert (tmp_path / "python").read_bytes() == to_bytes(load_model(tmp_path / "command"))


def test_a_tagger_is_not_saved_over_its_corpus(tmp_path):
    corpus = tmp_path / "train.tsv"
    corpus.write_bytes(TRAIN.read_bytes())
    with pytest.raises(OptionError, match="is not a model"):
        train(corpus, learner="hmm").save(corpus)
    assert corpus.read_bytes() == TRAIN.read_bytes()


@pytest.mark.parametrize("is_empty", [True, False])
def test_a_tagger_is_saved_over_an_empty_file_or_a_model(toy_model, tmp_path, is_empty):
    path = tmp_path / "my.model"
    path.write_bytes(b"" if is_empty else toy_model.read_bytes())
    train([[("وہ", "PRON"), ("آیا", "VERB")]], learner="hmm", classes="none").save(path)
    assert sorted(load_model(path).header.labels) == ["PRON", "VERB"]


def test_pairs_teach_what_their_file_does(toy, toy_model):
    tagger = train(toy.sentences(), classes="none")
    pairs = read_corpus([str(TEST)]).sentences()
    assert evaluate(tagger, pairs) == evaluate(Tagger(toy_model), TEST)
    assert pickle.loads(pickle.dumps(tagger)).tag(WORDS) == tagger.tag(WORDS)


def test_spaces_around_a_word_or_a_tag_are_dropped():
    padded = [[(f" {word} ", f"{tag} ") for word, tag in PAIRS[0]]]
    assert to_bytes(train(padded, learner="hmm")._model) == to_bytes(train(PAIRS, learner="hmm")._model)


def test_none_leaves_a_setting_at_its_default():
    with_none = train(PAIRS, learner="hmm", terms=None, order=None)
    assert to_bytes(with_none._model) == to_bytes(train(PAIRS, learner="hmm")._model)


def test_a_path_is_never_taken_for_a_bundled_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    train(PAIRS * 3, classes="none").save("upos")
    assert set(train(PAIRS, base=Path("upos"))._model.header.labels) == {"PRON", "NOUN", "VERB"}


def test_a_trained_tagger_can_be_adapted(tmp_path):
    base = train(PAIRS * 3, classes="none", lexicon={"کل": "ADV"})
    adapted = train([[("وہ", "PRON"), ("گھر", "PLACE"), ("گیا", "VERB")]], base=base, dev=PAIRS)
    assert adapted.tag([*WORDS, "کل"]) == ["PRON", "PLACE", "VERB", "ADV"]
    assert base.tag(WORDS)[1] == "NOUN"
    adapted.save(tmp_path / "model")
    assert load_model(tmp_path / "model").header.scores == {"dev accuracy": 66.67}


@pytest.mark.parametrize("model", ["upos", "cle"])
def test_evaluate_gives_the_figures_of_the_command(model, tmp_path):
    gold = tmp_path / "gold.conllu"
    gold.write_text(run("tag", "-m", "upos", "-m", "cle", DATA / "news.txt"), "utf-8")
    gold = TEST if model == "upos" else gold
    printed = run("eval", "--json", "-m", model, gold, "-", stdin=run("tag", "-m", model, gold))
    assert evaluate(Tagger(model), gold) == json.loads(printed)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([], "no tagged words"),
        (None, "list of sentences"),
        ([TRAIN, TEST], "one file's path"),
        (PAIRS[0], "sentence 1: 'وہ' is not a"),
        ([*PAIRS, [("گھر", None)]], "sentence 2"),
        ([[("گھر\n", "NOUN")]], "on one line"),
        ([*PAIRS, [("گھر", "_")]], "sentence 2: the word has _"),
    ],
)
def test_wrong_pairs_are_named(data, message, toy_model):
    with pytest.raises(InputError, match=message):
        train(data)
    with pytest.raises(InputError, match=message):
        evaluate(Tagger(toy_model), data)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"epochs": 3}, "no setting epochs"),
        ({"learner": "bert"}, "one of crf"),
        ({"iterations": 0}, "from 1 to"),
        ({"iterations": "3"}, "whole number"),
        ({"c1": float("nan")}, "from 0 to"),
        ({"encoding": None}, "encoding must be"),
        ({"order": 2}, "does not apply"),
        ({"base": "upos", "c1": 1}, "c1 does not apply"),
        ({"column": "upos"}, "pairs have none"),
    ],
)
def test_a_setting_that_cannot_work_is_refused(settings, message):
    with pytest.raises(OptionError, match=message):
        train(PAIRS, **settings)


def test_evaluate_refuses_what_it_cannot_score():
    with pytest.raises(InputError, match="one tagset"):
        evaluate(Tagger("cle"), TEST)
    with pytest.raises(OptionError, match="several fields"):
        evaluate(Tagger("morph"), TEST)
    with pytest.raises(OptionError, match="Tagger is needed"):
        evaluate(TEST, Tagger())


def test_imports_wait_until_they_are_needed():
    script = """
import sys, urdutools
assert "numpy" not in sys.modules
urdutools.Pipeline
assert not {"spacy", "click", "urdutools.training", "urdutools.evaluation"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)
