"""A model reads the columns of the input and of the models before it."""

import pytest

from tests.helpers import DATA, NEWS, rows, run
from urdutools import InputError, Pipeline
from urdutools.corpus.corpus import read_corpus
from urdutools.models.file import save_model
from urdutools.training.settings import Settings
from urdutools.training.train import train


@pytest.fixture(scope="module", params=["conllu", "columns", "unnamed"])
def copier(request, tmp_path_factory):
    """A model that fills DEPREL with the UPOS that it reads, in lower case."""
    folder = tmp_path_factory.mktemp("copier")
    sentences = list(read_corpus([str(DATA / "train.tsv")]).sentences())
    in_columns = request.param == "columns"
    row = "{1}\t{2}\t{3}\n" if in_columns else "{0}\t{1}\t_\t{2}\t_\t_\t_\t{3}\t_\t_\n"
    lines = ("".join(row.format(n, form, tag, tag.lower()) for n, (form, tag) in enumerate(s, 1)) for s in sentences)
    (folder / "data").write_text("\n".join(lines), "utf-8")
    (folder / "templates").write_text(f"U1:%x[0,{1 if in_columns else 2}]\n")
    corpus = read_corpus([str(folder / "data")], None if in_columns else "deprel")
    model = train(corpus, Settings.of(features=str(folder / "templates"), field="deprel", c2=0.01))
    if request.param == "unnamed":
        model.header.inputs = {}  # As in format 1.
    save_model(model, folder / "model")
    return folder / "model"


def test_one_process_gives_what_a_pipe_gives(copier):
    both = run("tag", "-m", "upos", "-m", copier, stdin=NEWS)
    assert both == run("tag", "-m", copier, stdin=run("tag", "-m", "upos", stdin=NEWS))
    assert {row[7] for row in rows(both) if row[3] == "NOUN"} == {"noun"}


def test_a_missing_column_is_named(copier):
    assert "reads UPOS" in run("tag", "-m", copier, stdin=run("tokenize", stdin=NEWS), status=1)
    with pytest.raises(InputError, match="reads UPOS"):
        Pipeline([copier, "upos"])(NEWS)


def test_our_own_fault_is_not_called_damage(monkeypatch):
    monkeypatch.setattr("urdutools.models.scorers.linear.read_weights", lambda model, labels: {}["oops"])
    with pytest.raises(KeyError):
        Pipeline(["upos"])
