from pathlib import Path

import pytest

from urdutools import InputError, OptionError
from urdutools.corpus.corpus import Corpus, read_corpus
from urdutools.training.settings import Settings
from urdutools.training.train import train
from urdutools.training.vectors import read_word2vec


def corpus_of(tmp_path, text, column=None):
    (tmp_path / "c.tsv").write_text(text)
    return read_corpus([str(tmp_path / "c.tsv")], column)


@pytest.mark.parametrize("other", ["remarks", "Lemma", "UposConfidence"])
def test_the_header_says_where_the_tags_are(tmp_path, other):
    assert corpus_of(tmp_path, f"word\ttag\t{other}\nوہ\tPRON\tok\n").labels == ["PRON"]


def test_a_doubtful_last_column_is_asked_about(tmp_path):
    text = "word\ttag\tchecked\nوہ\tPRON\tyes\n"
    with pytest.raises(OptionError, match="in tag or in checked"):
        corpus_of(tmp_path, text)
    assert corpus_of(tmp_path, text, "checked").labels == ["yes"]
    with pytest.raises(InputError, match="probabilities"):
        corpus_of(tmp_path, "وہ\tPRON\t0.993\n")


@pytest.mark.parametrize("blank", ["_", "NaN", "#N/A", "#DIV/0!"])
def test_a_blank_is_no_tag(tmp_path, blank):
    with pytest.raises(InputError, match=f"line 2: the word has {blank}"):
        corpus_of(tmp_path, f"وہ\tPRON\nگیا\t{blank}\n")


def test_features_may_be_blank_but_not_a_failed_lookup(tmp_path):
    assert corpus_of(tmp_path, "وہ\tCase=Nom\nگیا\t_\n").labels == ["Case=Nom", "_"]
    with pytest.raises(InputError, match="line 2: the word has #N/A"):
        corpus_of(tmp_path, "وہ\tCase=Nom\nگیا\t#N/A\n")


@pytest.mark.parametrize("field", ["form", "ID", "head", "misc", "lemma", "SpaceAfter", "a|b", "a=b", ""])
def test_a_field_that_cannot_hold_tags_is_refused(toy, field):
    with pytest.raises(OptionError, match="--field"):
        train(toy, Settings(field=field))


@pytest.mark.parametrize(("given", "written"), [("XPOS", "xpos"), ("ner", "NER"), ("Chunk", "Chunk")])
def test_a_field_is_spelt_as_conllu_has_it(toy, given, written):
    assert train(toy, Settings("hmm", field=given)).header.field == written


@pytest.mark.parametrize("values", [{"algorithm": "l2sgd", "c2": 0}, {"voting": "majority"}])
def test_settings_that_cannot_work_are_refused(toy, values):
    with pytest.raises(OptionError):
        train(toy, Settings.of(**values))


def test_a_crf_that_would_take_hours_is_refused():
    with pytest.raises(InputError, match="--learner svm"):
        train(Corpus.of([[(f"w{n % 900}", f"T{n % 2900}")] for n in range(6000)]), Settings())


@pytest.mark.parametrize("space", ["\N{NO-BREAK SPACE}", "\N{EM SPACE}", "\x85"])
def test_vectors_of_white_space_are_passed_over(tmp_path, space):
    (tmp_path / "v").write_text(f"3 2\n{space} 0.2 0.1\nگھر 0.1 0.2\nوہ 0.3 0.1\n")
    assert read_word2vec(str(tmp_path / "v"), "urdu")[1].shape == (2, 2)


@pytest.mark.parametrize("mark", ["\N{RIGHT-TO-LEFT MARK}", "\N{NO-BREAK SPACE}"])
def test_an_invisible_mark_makes_no_new_tag(tmp_path, mark):
    assert corpus_of(tmp_path, f"بچے\tNN{mark}\nگھر\tNN\n").labels == ["NN", "NN"]


def test_files_of_two_tagsets_are_refused(tmp_path):
    paths = [str(tmp_path / name) for name in ("upos.tsv", "cle.tsv")]
    for path, tags in zip(paths, ("NOUN VERB ADP AUX PRON ADJ", "NN VBF PSP AUXT PRP JJ"), strict=True):
        Path(path).write_text("".join(f"وہ\t{tag}\n" for tag in tags.split()))
    with pytest.raises(InputError, match="another tagset"):
        read_corpus(paths)
    with pytest.raises(InputError, match="another tagset"):
        train(read_corpus(paths[:1]), Settings(dev=read_corpus(paths[1:])))


def test_lemmas_are_not_taken_for_tags(tmp_path):
    text = "صدر\tNOUN\tصدر\nنے\tADP\tنے\nکہا\tVERB\tکہنا\n"
    with pytest.raises(InputError, match="has words, not tags"):
        corpus_of(tmp_path, text)
    assert corpus_of(tmp_path, text, "2").labels == ["NOUN", "ADP", "VERB"]
