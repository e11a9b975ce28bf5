import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import DATA, run, run_here
from urdutools.corpus.splits import deal

TRAIN = DATA / "train.tsv"


def sentences(path):
    return path.read_text("utf-8").split("\n\n")[:-1]


@given(st.lists(st.integers(1, 30), min_size=3, max_size=12), st.lists(st.integers(1, 99), min_size=2, max_size=3))
def test_documents_stay_whole_and_no_part_is_empty(sizes, shares):
    documents = [number for number, size in enumerate(sizes) for _ in range(size)]
    parts = deal(documents, shares, "document", 0, "").tolist()
    assert set(parts) == set(range(len(shares)))
    assert len(set(zip(documents, parts, strict=True))) == len(sizes)


def test_split_is_seeded_and_loses_nothing(tmp_path):
    for name, seed in (("a", 0), ("b", 0), ("c", 1)):
        run_here("split", TRAIN, "--seed", seed, "-o", tmp_path / name)
    a, b, c = ([sentences(tmp_path / name / f"{part}.tsv") for part in ("train", "dev", "test")] for name in "abc")
    assert a == b != c
    assert sorted(a[0] + a[1] + a[2]) == sorted(sentences(TRAIN))
    assert len(a[0]) == round(0.8 * len(sentences(TRAIN)))
    assert "would replace" in run_here("split", tmp_path / "a/train.tsv", "-o", tmp_path / "a", status=2)


def test_split_by_document(tmp_path):
    records = "".join(json.dumps({"text": f"{word} ہے۔ {word} تھا۔"}) + "\n" for word in ("آم", "گھر", "دن"))
    treebank = run_here("tokenize", "--to", "conllu", stdin=records)
    run_here("split", "--by", "document", "--folds", 3, "-o", tmp_path, stdin=treebank)
    parts = [(tmp_path / f"test-{number}.conllu").read_text("utf-8") for number in (1, 2, 3)]
    assert "".join(sorted(parts)) == treebank
    assert "too few documents" in run_here("split", "--by", "document", "-o", tmp_path, TRAIN, status=1)


def test_crossval_equals_split_train_and_eval(tmp_path):
    flags = ["--folds", 3, "--learner", "hmm", "--learner", "crf", "--guesser", "none", "--sizes", "20,100", "--json"]
    results = json.loads(run("crossval", *flags, "--plot", tmp_path / "curve.svg", TRAIN))["results"]
    assert [(row["learner"], row["percent"]) for row in results] == [
        ("hmm", 20),
        ("hmm", 100),
        ("crf", 20),
        ("crf", 100),
    ]
    assert results[0]["accuracy"] < results[1]["accuracy"]
    assert (tmp_path / "curve.svg").stat().st_size
    run_here("split", "--folds", 3, TRAIN, "-o", tmp_path)
    run_here("train", "--learner", "hmm", "--guesser", "none", tmp_path / "train-2.tsv", "-o", tmp_path / "m")
    tagged = run_here("tag", "-m", tmp_path / "m", tmp_path / "test-2.tsv")
    alone = json.loads(run_here("eval", "--json", tmp_path / "test-2.tsv", "-", stdin=tagged))
    assert results[1]["folds"][1] == pytest.approx(alone["accuracy"])
