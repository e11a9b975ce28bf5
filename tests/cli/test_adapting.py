import pytest

from tests.helpers import DATA, rows, run_here
from urdutools.models.file import load_model

NEWS = DATA / "news.txt"


@pytest.fixture(scope="module")
def treebank(tmp_path_factory):
    path = tmp_path_factory.mktemp("adapting") / "tagged.conllu"
    path.write_text(run_here("tag", "-m", "upos", "-m", "cle", NEWS), "utf-8")
    return path


def test_the_base_names_the_column_and_passes_on_its_terms(treebank, tmp_path):
    run_here("train", "--base", "cle", "--terms", "ours", "-o", tmp_path / "m", treebank)
    header = load_model(tmp_path / "m").header
    base = load_model("cle").header
    assert header.labels == base.labels
    assert header.sources == [("tagged.conllu", "ours", False), *base.sources]


def test_a_flag_that_the_base_settles_is_refused(treebank, tmp_path):
    assert "--c2 does not apply" in run_here(
        "train", "--base", "upos", "--c2", 1, "-o", tmp_path / "m", treebank, status=2
    )


def test_silver_text_follows_the_column(treebank, tmp_path):
    flags = ("--learner", "lstm", "--iterations", 1, "--classes", "none", "--column", "xpos")
    run_here("train", *flags, "--silver", treebank, "-o", tmp_path / "m", treebank)
    assert "NOUN" not in load_model(tmp_path / "m").header.labels


def test_a_loop_with_a_base_needs_no_tagged_text(tmp_path):
    run_here("bootstrap", "start", tmp_path, "--base", "upos", "--raw", NEWS)
    run_here("bootstrap", "train", tmp_path)
    run_here("bootstrap", "pick", tmp_path, "--size", 5)
    todo = (tmp_path / "round-1.todo.tsv").read_text("utf-8")
    (tmp_path / "round-1.corrected.tsv").write_text(todo.replace("PUNCT", "SYM"), "utf-8")
    run_here("bootstrap", "add", tmp_path)
    run_here("bootstrap", "train", tmp_path)
    tags = {row[3] for row in rows(run_here("tag", "-m", tmp_path / "round-1.model", NEWS))}
    assert {"SYM", "NOUN", "VERB"} <= tags
    assert [row[0] for row in rows((tmp_path / "log.tsv").read_text())] == ["round", "0", "1"]
