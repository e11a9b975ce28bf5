import numpy as np
import pytest

from urdutools.models.file import load_model
from urdutools.script.common import common_words
from urdutools.script.letters import ZWNJ
from urdutools.stages.segment.answers import Answers, ready_answers
from urdutools.stages.segment.counts import WordCounts
from urdutools.stages.segment.gaps import INSIDE, WORD, GapModel
from urdutools.stages.segment.letters import Letters

WORDS = [word.decode() for word in common_words()[::40]]
UNLISTED = [first + second for first, second in zip(WORDS[:100], WORDS[100:], strict=False)]
COMPOUNDS = [word[:2] + ZWNJ + word[2:] for word in WORDS[:200]]


@pytest.fixture(scope="module")
def model():
    whole = load_model("segment")
    counts = WordCounts(whole.arrays)
    return GapModel(whole.part("repair"), counts), counts, whole.part("repair").arrays


@pytest.fixture(scope="module", params=["bundled", "made anew", "none"])
def answers(request, model):
    label, counts, bundled = model
    arrays = ready_answers(label, counts, WORDS) if request.param == "made anew" else bundled
    return Answers(label, counts, None if request.param == "none" else arrays)


def test_cuts_are_the_labellers(model, answers):
    letters = Letters.of(["", *WORDS, *UNLISTED, *COMPOUNDS])
    wanted = np.arange(len(letters.starts)) % 5 > 0
    expected = (model[0](letters) == WORD) & wanted[letters.line_of(np.arange(len(letters)))]
    assert expected.sum() > 50
    assert (answers.cuts(letters, wanted) == expected).all()


def test_a_pair_closes_if_the_labeller_finds_no_boundary(model, answers):
    words = [word for word in (*WORDS, *UNLISTED) if word.isalpha()]
    pairs = [f"{word[:place]} {word[place:]}" for word in words for place in range(1, len(word))]
    letters = Letters.of(pairs)
    letters = letters.take(letters.pure.nonzero()[0])
    labels = model[0](letters)
    expected = [(labels[start:end] == INSIDE).all() for start, end in zip(letters.starts, letters.ends, strict=True)]
    assert 0.1 < np.mean(expected) < 0.9
    assert answers.closes(letters).tolist() == expected


def test_the_bundled_model_spares_the_labeller_nearly_all_common_words(model):
    asked = []

    def label(letters):
        asked.extend(letters.starts)
        return model[0](letters)

    letters = Letters.of(WORDS)
    Answers(label, *model[1:]).cuts(letters, letters.pure)
    assert len(asked) < len(WORDS) / 20
