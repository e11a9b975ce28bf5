import io
import json
import re

import numpy as np
import pytest
from sklearn import metrics
from udtools import udeval

from tests.helpers import DATA, NEWS, rows, run
from urdutools import Pipeline
from urdutools.evaluation.significance import interval, paired_test
from urdutools.evaluation.spans import entity_scores

GOLD = DATA / "test.tsv"


def spoilt(text, share, seed=0):
    rng = np.random.default_rng(seed)
    return re.sub(
        r"[A-Z]+$", lambda m: rng.choice(["NOUN", "ADP", "=NEW"]) if rng.random() < share else m[0], text, flags=re.M
    )


PREDICTED = spoilt(GOLD.read_text("utf-8"), 0.3)


def scores(*args, stdin=PREDICTED):
    return json.loads(run("eval", "--json", *args, "-", stdin=stdin))


def test_scores_equal_scikit_learns():
    gold, predicted = ([row[1] for row in rows(text)] for text in (GOLD.read_text("utf-8"), PREDICTED))
    ours = scores("--show", "matrix", GOLD)
    theirs = metrics.classification_report(gold, predicted, output_dict=True, zero_division=0)
    assert ours["accuracy"] == pytest.approx(100 * theirs.pop("accuracy"))
    for name, row in theirs.items():
        mine = ours["tags"].get(name) or ours[name.split()[0]]
        assert [mine[key] / 100 for key in ("precision", "recall", "f1")] == pytest.approx(list(row.values())[:3])
    assert ours["matrix"] == metrics.confusion_matrix(gold, predicted).tolist()
    counts = [[row[key] for key in ("tn", "fp", "fn", "tp")] for row in ours["tags"].values()]
    assert counts == metrics.multilabel_confusion_matrix(gold, predicted).reshape(-1, 4).tolist()


def test_aligned_scores_equal_the_ud_scorers(tmp_path):
    text = NEWS + "آپکا گھر بڑا ہےاور وہ پاکستا ن میں ہے۔"
    gold, predicted = Pipeline("upos").conllu(text), Pipeline("upos", segment=False, lines=True).conllu(text)

    def load(conllu):
        treed = re.sub(r"(?m)^((\d+)\t(?:[^\t]*\t){5})_", lambda m: m[1] + str(int(m[2] != "1")), conllu)
        return udeval.load_conllu(io.StringIO(treed), "file", {})

    theirs = udeval.evaluate(load(gold), load(predicted))
    (tmp_path / "gold").write_text(gold, "utf-8")
    ours = scores("--align", tmp_path / "gold", stdin=predicted)
    for mine, name in (("words", "Words"), ("sentences", "Sentences"), ("tags", "UPOS")):
        assert theirs[name].f1 < 1
        for key in ("precision", "recall", "f1"):
            assert ours["spans"][mine][key] == pytest.approx(100 * getattr(theirs[name], key))
    assert ours["accuracy"] == pytest.approx(100 * theirs["UPOS"].aligned_accuracy)


def test_two_spacings_of_a_text(tmp_path):
    (tmp_path / "gold").write_text("اب ج_د ر\nس ص\n", "utf-8")
    spans = scores("--task", "segment", tmp_path / "gold", stdin="ا ب ج_د ر سص\n")["spans"]
    found = {name: [round(row[key]) for key in ("precision", "recall")] for name, row in spans.items()}
    assert found == {"words": [40, 40], "boundaries": [67, 67], "sentences": [0, 0], "compound_boundaries": [100, 100]}
    assert "line 1 of" in run("eval", "--task", "segment", tmp_path / "gold", "-", stdin="اب ط", status=1)


def test_entities_count_only_when_whole():
    names = ["O", "B-P", "I-P", "B-L"]
    gold, predicted = np.array([[1, 2, 0, 3, 1, 1], [1, 0, 0, 3, 2, 2]])
    found = entity_scores(gold, predicted, np.array([0, 0, 0, 0, 1, 1], bool), names)
    assert (found["all"]["f1"], found["P"]["gold"], found["L"]["f1"]) == (75, 3, 100)


def test_word_groups_and_mistakes():
    ours = scores("--train", DATA / "train.tsv", "--errors", 2, GOLD)
    assert sum(ours[name]["errors"] for name in ("unknown", "rare", "ambiguous", "unambiguous")) == ours["errors"]
    assert ours["ambiguous"]["tokens"] == GOLD.read_text("utf-8").count("میں\t")
    first = ours["mistakes"][0]
    assert PREDICTED.split("\n")[first["line"] - 1] == f"{first['form']}\t{first['predicted']}"


def test_the_interval_is_that_of_a_binomial():
    right = np.arange(10_000) % 10 > 0
    assert interval(right, np.ones(10_000, bool), 0) == pytest.approx([90 - 0.588, 90 + 0.588], abs=0.06)


def test_the_paired_test_is_a_sign_test_for_one_word_sentences():
    wins = np.arange(10) < 8
    assert paired_test(wins, ~wins, np.ones(10, bool), 0) == pytest.approx(112 / 1024, abs=0.02)
    assert scores("--compare", GOLD, GOLD)["compared"]["p"] < 0.01


def test_tsv_holds_no_formula():
    cells = re.split("[\t\n]", run("eval", "--to", "tsv", "--show", "all", "--errors", 99, GOLD, "-", stdin=PREDICTED))
    assert "'=NEW" in cells
    assert not any(cell.startswith("=") for cell in cells)


def test_pictures(tmp_path):
    scores(
        "--plot-confusion",
        tmp_path / "a.png",
        "--plot-tags",
        tmp_path / "b.svg",
        GOLD,
        stdin=PREDICTED.replace("=NEW", "$^$"),
    )
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    assert "NOUN" in (tmp_path / "b.svg").read_text()
