from itertools import product

import pytest

from tests.helpers import CORPORA, needs_corpora
from urdutools.corpus.corpus import Corpus, read_corpus
from urdutools.evaluation.accuracy import model_accuracy, predict
from urdutools.models.tagger import BlockTagger
from urdutools.tokens import Tokens
from urdutools.training.settings import Settings
from urdutools.training.train import train

STEMS = ["".join(letters) for letters in product("bcdfg", repeat=3)]


def words(shapes, stems):
    """One-word sentences, so that only a guesser can tell the tags."""
    return Corpus.of([(shape.format(*stem), tag)] for stem in stems for tag, shape in shapes.items())


@pytest.mark.parametrize(
    ("guesser", "shapes", "blind"),
    [
        ("suffix", {"A": "{}{}{}os", "B": "{}{}{}um"}, "prefix"),
        ("prefix", {"A": "un{}{}{}", "B": "re{}{}{}"}, "suffix"),
        ("pattern", {"A": "{0}{1}{2}a{0}{1}{2}{0}", "B": "{0}{1}{2}{2}a{1}{2}{0}"}, "suffix"),
    ],
)
def test_each_guesser_sees_its_own_clue(guesser, shapes, blind):
    training, test = words(shapes, STEMS[:100]), words(shapes, STEMS[100:])
    scores = [
        model_accuracy(train(training, Settings.of("hmm", guesser=names, augmented="a", mixing="linear")), test)
        for names in ([guesser], [guesser, blind], [blind])
    ]
    assert scores[:2] == [100, 100]
    assert scores[2] < 80


def test_interpolation_weights_favour_the_guesser_that_knows():
    training = words({"A": "{}{}{}os", "B": "{}{}{}um"}, STEMS)
    weights = train(training, Settings.of("hmm", guesser=["suffix", "prefix"], mixing="linear")).header.settings[
        "guesser"
    ]
    assert weights["suffix"] > 0.9
    assert sum(weights.values()) == pytest.approx(1, abs=0.011)


def test_the_analyser_narrows_the_guess():
    training = Corpus.of([(stem + "os", "A" if number % 5 else "B")] for number, stem in enumerate(STEMS))
    test = Corpus.of([[("zzos", "B")], [("yyos", "A")]])
    assert predict(train(training, Settings.of("hmm")), test) == ["A", "A"]
    for weights in ("uniform", "proportional"):
        assert (
            model_accuracy(
                train(training, Settings.of("hmm", analyser={"zzos": ["B"]}, analyser_weights=weights)), test
            )
            == 100
        )


def test_other_languages_keep_their_letters_apart():
    pairs = [
        ("\u0639\u0644\u0649", "P"),
        ("\u0639\u0644\u064a", "N"),
        ("\u0645\u0650\u0646", "P"),
        ("\u0645\u064e\u0646", "R"),
    ]
    corpus = Corpus.of([pair] for pair in pairs * 5)
    assert model_accuracy(train(corpus, Settings.of("hmm")), corpus) == 100


@needs_corpora
@pytest.mark.parametrize(
    ("name", "column", "least"), [("mmpost", None, 96.7), ("quranic", "2", 96), ("quranic", "2,3", 91.5)]
)
def test_defaults_on_dev(name, column, least):
    training, dev = (read_corpus([str(CORPORA / f"{name}/{split}.tsv")], column) for split in ("train", "dev"))
    assert model_accuracy(train(training, Settings.of("hmm")), dev) > least


def test_confidence_counts_only_the_states_that_a_word_can_have():
    # "a" and "b" get states of their own. Those of "a" would make its X likely after any word.
    corpus = Corpus.of(
        [[("s", "S"), ("a", "X")]] * 900
        + [[("s", "S"), ("b", "X")], [("s", "S"), ("b", "Y")], [("s", "S"), ("b", "Y")]] * 30
    )
    tags, chances = BlockTagger([train(corpus, Settings.of("hmm"))], confidence=True)(Tokens.of([["s", "b"]]))
    assert (tags.strings()[1], float(chances.strings()[1])) == ("Y", pytest.approx(2 / 3, abs=0.05))
