import numpy as np

from tests.helpers import DATA
from urdutools.corpus.corpus import read_corpus
from urdutools.stages.segment.judge import hidden_layer
from urdutools.training.judges import fit_judge
from urdutools.training.segmenter import train_segmenter, word_runs
from urdutools.training.settings import Settings


def test_a_judge_learns_what_no_single_feature_tells():
    rng = np.random.default_rng(0)
    features = rng.integers(0, 2, (2000, 4)).astype(np.float32)
    right = features[:, 0] != features[:, 1]
    judge = fit_judge(features, right, rng)
    odds = hidden_layer(features, judge["hidden"], judge["bias"]) @ judge["output"]
    assert ((odds > 0) == right).all()


def test_little_text_gives_no_judges():
    runs = word_runs([read_corpus([str(DATA / "train.tsv")]).tokens()])
    assert set(train_segmenter(runs, [], Settings(iterations=1)).parts) == {"scratch", "repair"}
