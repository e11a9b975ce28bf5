import pytest
from hypothesis import given, settings

from tests.helpers import NEWS, rows, run, texts
from urdutools import Pipeline
from urdutools.models.file import load_model

AGREEMENT = load_model("cle").header.agreement
PIPELINE = Pipeline(["upos", "cle"])


@settings(max_examples=40)
@given(texts)
def test_upos_and_cle_agree(text):
    for row in rows(PIPELINE.conllu(f"{NEWS} {text}")):
        assert row[4] in AGREEMENT[row[3]]


def test_a_pipe_equals_one_command():
    piped = run("tag", "-m", "cle", stdin=run("tag", "-m", "upos", stdin=NEWS))
    assert piped == run("tag", "-m", "upos", "-m", "cle", stdin=NEWS)


def test_cle_follows_a_corrected_upos_but_a_lexicon_outranks_it(tmp_path):
    def tagged(upos, *flags):
        return rows(run("tag", "-m", "cle", *flags, stdin=f"1\tپھول\t_\t{upos}\t_\t_\t_\t_\t_\t_\n\n"))[0][4]

    assert [tagged(upos) for upos in ("NOUN", "VERB", "PROPN")] == ["NN", "VBF", "NNP"]
    (tmp_path / "lexicon").write_text("پھول\tJJ\n", "utf-8")
    assert tagged("NOUN", "--lexicon", tmp_path / "lexicon") == "JJ"


@pytest.mark.parametrize("flags", [[], ["--exact"]])
def test_one_word_follows_each_upos_that_it_is_given(flags):
    given = "".join(f"1\tکھانا\t_\t{upos}\t_\t_\t_\t_\t_\t_\n\n" for upos in AGREEMENT)
    tagged = rows(run("tag", "-m", "cle", *flags, stdin=given))
    assert len(tagged) == len(AGREEMENT)
    assert all(row[4] in AGREEMENT[row[3]] for row in tagged)
