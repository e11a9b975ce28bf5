import numpy as np
import pytest

from recipes.data import conventions, standoff
from recipes.data.cle import conventional_tags
from recipes.data.closed import without_closed_names
from recipes.data.uses import CODES, listed_uses
from urdutools.corpus.corpus import Corpus
from urdutools.grammar.features import UPOS


def test_the_labels_are_universal_and_no_document_is_in_both_splits():
    sentences = list(standoff.read_labels("upos.tsv"))
    assert {label for sentence in sentences for label in sentence.labels} == set(UPOS)
    train, dev = ({(s.source, s.document) for s in sentences if s.held_out == side} for side in (False, True))
    assert train
    assert dev
    assert not train & dev
    assert set("".join(listed_uses().values())) == set(CODES)


def test_labels_join_only_the_text_that_they_were_made_for(tmp_path, monkeypatch):
    (tmp_path / "raw").mkdir()
    (tmp_path / "raw/a.txt").write_text("ایک\nسنو! وہ آیا\n", "utf-8")
    (tmp_path / "raw/b.txt").write_text("ایک\nسنو! وہ گیا\n", "utf-8")
    monkeypatch.setattr(standoff, "FOLDER", tmp_path)
    for source in "ab":
        row = ["talk", source, "1", "2", "2", standoff.digest(["وہ", "آیا"]), "PRON VERB"]
        (tmp_path / source).write_text("\t".join(row), "utf-8")
    assert [forms for _, forms in standoff.joined(tmp_path, "a")] == [["وہ", "آیا"]]
    with pytest.raises(SystemExit, match="line 2 of b"):
        list(standoff.joined(tmp_path, "b"))


def test_a_closed_word_in_a_name_gets_its_own_class():
    corpus = Corpus.of([[("جموں", "PROPN"), ("و", "PROPN"), ("کے", "PROPN")]])
    assert without_closed_names(corpus).labels == ["PROPN", "CCONJ", "PROPN"]


def test_only_a_choice_of_convention_follows_the_treebank(monkeypatch):
    monkeypatch.setattr(conventions, "UPOS_LABELS", ["DET", "NOUN", "PRON"])
    text = Corpus.of([[("کوئی", ""), ("یہ", "")]])
    own = np.array([[0.8, 0.2, 0], [0.8, 0.2, 0]])
    by_treebank = np.array([[0.1, 0.6, 0.3], [0.1, 0.6, 0.3]])
    found = conventions.with_conventions(text, own, by_treebank)
    assert found == pytest.approx(np.array([[0.2, 0.2, 0.6], own[1]]), abs=0.01)


def test_the_host_of_a_light_verb_keeps_its_cle_tag():
    mmpost = Corpus.of([[("معلوم", "NN"), ("ہوا", "VBF")], [("خوبصورت", "NN"), ("شہر", "NN")]] * 4)
    assert conventional_tags(mmpost, ["ADJ", "VERB", "ADJ", "NOUN"] * 4) == {"معلوم": ["NN", "NNP"]}
