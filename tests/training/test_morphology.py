from itertools import product

import pytest

from tests.helpers import rows, run
from urdutools import Tagger
from urdutools.corpus.corpus import Corpus
from urdutools.evaluation.accuracy import model_accuracy, predict
from urdutools.training.settings import Settings
from urdutools.training.train import train

STEMS = ["".join(letters) for letters in product("bcdf", repeat=3)]
ENDINGS = {
    "us": "N|Case=Nom|Number=Sing",
    "um": "N|Case=Acc|Number=Sing",
    "ae": "N|Case=Nom|Number=Plur",
    "it": "V|Number=Sing|Tense=Past",
    "ant": "V|Number=Plur|Tense=Pres",
}


def inflected(stems):
    return Corpus.of([(stem + ending, tag)] for stem in stems for ending, tag in ENDINGS.items())


@pytest.mark.parametrize("learner", ["hmm", "crf"])
@pytest.mark.parametrize("voting", ["majority", "hierarchical"])
@pytest.mark.parametrize("decompose", ["single", "pair", "triple"])
def test_decomposed_tags_are_right_and_always_coherent(learner, voting, decompose):
    model = train(inflected(STEMS[:50]), Settings.of(learner, decompose=decompose, voting=voting))
    assert len(model.parts) > 1
    assert model_accuracy(model, inflected(STEMS[50:])) == 100
    nonsense = Corpus.of([("".join(letters), "_")] for letters in product("uasmeitn", repeat=3))
    assert set(predict(model, nonsense)) <= set(ENDINGS.values())


def conllu(stems):
    words = [
        (stem + ending, stem + ("o" if tag[0] == "V" else "us"), tag)
        for stem in stems
        for ending, tag in ENDINGS.items()
    ]
    return "".join(
        f"1\t{form}\t{lemma}\t{'VERB' if tag[0] == 'V' else 'NOUN'}\t_\t{tag[2:]}\t_\t_\t_\t_\n\n"
        for form, lemma, tag in [*words, ("fuit", "sum", ENDINGS["it"])]
    )


def test_features_and_lemmas_of_new_and_irregular_words(tmp_path):
    run("train", "--column", "feats", "--lemmas", "lemma", "-o", tmp_path / "m", stdin=conllu(STEMS[:50]))
    gold = conllu(STEMS[50:])
    blank = "".join(f"1\t{row[1]}\t_\t{row[3]}" + "\t_" * 6 + "\n\n" for row in rows(gold))
    assert run("tag", "-m", tmp_path / "m", stdin=blank) == gold


@pytest.mark.parametrize("macro", ["readings", "reading"])
def test_the_grammar_tells_templates_of_unseen_words(macro, tmp_path):
    (tmp_path / "templates").write_text(f"U0:%{macro}[0,0]\n")
    (tmp_path / "train.tsv").write_text("لکھتا\tVERB\n\nکتابیں\tNOUN\n\n" * 5, "utf-8")
    run("train", "-q", "--features", tmp_path / "templates", "-o", tmp_path / "model", tmp_path / "train.tsv")
    assert Tagger(tmp_path / "model").tag(["سمجھتا"]) == ["VERB"]
    assert Tagger(tmp_path / "model").tag(["راتیں"]) == ["NOUN"]


def test_the_grammar_is_an_analyser_for_the_hmm(tmp_path):
    (tmp_path / "train.tsv").write_text("لکھو\tVERB\n\n" + "کتاب\tNOUN\n\nرات\tNOUN\n\nرشتہ\tNOUN\n\n" * 2, "utf-8")
    for flags, tag in ((["--analyser", "grammar"], "VERB"), ([], "NOUN")):
        arguments = ["--learner", "hmm", "--guesser", "none", *flags, "-o", tmp_path / f"{tag}.model"]
        run("train", "-q", *arguments, tmp_path / "train.tsv")
        assert Tagger(tmp_path / f"{tag}.model").tag(["سمجھتی"]) == [tag]
