from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from tests.helpers import CORPORA, DATA, needs_corpora
from urdutools import InputError
from urdutools.corpus.corpus import Corpus, read_corpus
from urdutools.evaluation.accuracy import model_accuracy, predict
from urdutools.models.file import to_bytes
from urdutools.models.tagger import BlockTagger
from urdutools.models.templates import parse_templates
from urdutools.training.classes import train_classes
from urdutools.training.examples import Examples
from urdutools.training.features import find_features, preset_names
from urdutools.training.learners import LEARNERS, crf
from urdutools.training.learners.crf import ALGORITHMS
from urdutools.training.settings import Settings
from urdutools.training.train import train

TEST = read_corpus([str(DATA / "test.tsv")])


@pytest.mark.parametrize(
    "settings",
    [
        *(Settings.of(learner) for learner in LEARNERS),
        *(Settings.of(features=name) for name in preset_names()),
        *(Settings.of(algorithm=name) for name in ALGORITHMS),
        Settings.of("hmm", order=2),
    ],
    ids=lambda settings: f"{settings.learner}-{settings.features}-{settings.options}",
)
def test_each_learner_learns_the_toy_grammar(toy, settings):
    assert model_accuracy(train(toy, settings), TEST) > (
        97 if settings.options.get("algorithm", "lbfgs") == "lbfgs" else 93
    )


@pytest.mark.parametrize("learner", LEARNERS)
def test_the_same_data_gives_the_same_bytes(toy, learner):
    assert to_bytes(train(toy, Settings.of(learner))) == to_bytes(train(toy, Settings.of(learner)))


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("rows", [[("a", "X")], [("a\0b", "é:1"), ("\\", "|"), ("_", "b c")]])
def test_tiny_and_odd_corpora(learner, rows):
    corpus = Corpus.of([rows] * 30)
    assert predict(train(corpus, Settings.of(learner)), corpus) == corpus.labels


def agrees_with_crfsuite(corpus, features):
    settings = Settings.of(features=features, iterations=8, classes=None)
    labels = sorted(set(corpus.labels))
    examples = Examples(corpus, labels, "urdu", settings)
    found = find_features(examples)
    tags, chances = [], []
    with crf.crfsuite_tagger(replace(found), examples.gold, corpus.bounds, settings) as tagger:
        for start, end in pairwise(corpus.bounds):
            best = tagger.tag(found.ids[start:end].astype(str).tolist())
            tags += [labels[int(label)] for label in best]
            chances += [tagger.marginal(label, index) for index, label in enumerate(best)]
    ours, confidence = BlockTagger([train(corpus, settings)], exact=True, confidence=True)(corpus.tokens())
    assert tags != corpus.labels  # An unfinished model makes close calls.
    assert ours.strings() == tags
    assert list(map(float, confidence.strings())) == pytest.approx(chances, abs=0.001)


@pytest.mark.parametrize("features", ["ali2024", "khan2019"])
def test_exact_decoding_agrees_with_crfsuite(toy, features):
    rng = np.random.default_rng(0)
    noisy = [str(rng.choice(toy.labels)) if rng.random() < 0.3 else label for label in toy.labels]
    agrees_with_crfsuite(replace(toy, labels=noisy), features)


@needs_corpora
def test_exact_decoding_agrees_with_crfsuite_on_real_text():
    agrees_with_crfsuite(read_corpus([str(CORPORA / "mmpost/dev.tsv")]), "khan2019")


def test_templates_read_other_columns(tmp_path):
    (tmp_path / "t").write_text("# the label is the next row's second column\nU1:%x[1,1]\nU2:%x[0,0]/%x[0,1]\nB\n")
    hints = np.random.default_rng(0).choice(["A", "B"], (60, 4)).tolist()
    corpus = Corpus.of([[("w", a, b) for a, b in pairwise([*row, "end"])] for row in hints])
    model = train(corpus.select(np.arange(40)), Settings.of(features=str(tmp_path / "t")))
    assert model_accuracy(model, corpus.select(np.arange(40, 60))) == 100
    with pytest.raises(InputError, match="reads XPOS"):
        predict(model, replace(corpus, columns=corpus.columns[:1]))


@pytest.mark.parametrize("line", ["U1:%x[0]", "X:%x[0,0]", "B1:%x[0,0]", "U1:%x[99,0]"])
def test_a_bad_template_is_named(line):
    with pytest.raises(InputError, match="file: line 2"):
        parse_templates([(1, "U0:%x[0,0]"), (2, line)], "file")


def test_bundled_tags_of_the_same_tagset_are_not_features(toy):
    texts = " ".join(train(toy, Settings(features="other-tags")).header.templates)
    assert "%cle" in texts
    assert "%upos" not in texts


def test_own_classes_are_used(toy):
    classes = train_classes([toy.tokens()], "toy", Settings())
    model = train(toy, Settings.of(classes=classes))
    assert [source.credit for source in model.header.sources] == ["train.tsv", "word classes from toy"]
    assert model.arrays["words.class64"].any()


@pytest.mark.parametrize("learner", ["svm", "lstm"])
def test_silver_text_teaches_new_words_but_yields_to_the_corpus(toy, learner):
    silver = Corpus.of([[("zzz", "ADP")], [("qqq", "VERB")]] * 1500 + [[("ہم", "NOUN"), ("نے", "ADP")]] * 20)
    model = train(toy, Settings.of(learner, silver=silver, iterations=4 if learner == "lstm" else None))
    assert predict(model, Corpus.of([[("zzz", "")], [("qqq", "")], [("ہم", ""), ("نے", "")]])) == [
        "ADP",
        "VERB",
        "PRON",
        "ADP",
    ]
    with pytest.raises(InputError, match="which the corpus lacks"):
        train(toy, Settings.of(learner, silver=Corpus.of([[("a", "NEW")]])))
