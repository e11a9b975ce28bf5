import numpy as np
import pytest

from tests.helpers import DATA
from urdutools.models.describe import describe
from urdutools.models.file import bundled_names, from_bytes, load_model, to_bytes
from urdutools.models.migration import from_format_1
from urdutools.models.sources import MMPOST, OPEN_TEXT, PROPBANK, UDTB, Source
from urdutools.training.distillation import ensemble
from urdutools.training.outside import BUNDLED_CLASSES
from urdutools.training.segmenter import train_segmenter, word_runs
from urdutools.training.settings import Settings
from urdutools.training.train import train


@pytest.mark.parametrize("learner", ["crf", "svm", "hmm", "lstm"])
def test_defaults_take_no_labels_from_another_corpus(toy, learner):
    model = from_bytes(to_bytes(train(toy, Settings.of(learner, iterations=1, terms="CC0"))))
    assert model.header.sources == [Source("train.tsv", "CC0"), OPEN_TEXT]
    assert not any(source.noncommercial for source in model.header.sources)
    assert not {"words.upos", "words.cle"} & set(model.arrays)
    assert np.any(
        [model.arrays.get(f"words.{name}", 0 * model.arrays["words.count"]) for name in ("count", "class64", "use")],
        axis=0,
    ).all()


def test_an_ensemble_has_the_sources_of_all_its_members(toy):
    plain = train(toy, Settings.of("svm", classes=None))
    borrowing = train(toy, Settings.of("svm", "other-tags"))
    assert plain.header.sources == [Source("train.tsv")]
    both = ensemble({"plain": (plain, 0.5), "borrowing": (borrowing, 0.5)})
    assert set(both.header.sources) == {Source("train.tsv"), OPEN_TEXT, MMPOST}


def test_a_segmenter_records_its_classes(toy):
    assert train_segmenter(word_runs([toy.tokens()]), [], Settings(iterations=1)).header.sources == [OPEN_TEXT]


@pytest.mark.parametrize("name", [*bundled_names(), BUNDLED_CLASSES])
def test_bundled_files_show_their_terms(name):
    model = load_model(name)
    assert {UDTB, PROPBANK} & set(model.header.sources)
    assert "ShareAlike" in describe(model)


def test_format_1_keeps_a_users_terms_and_owns_up_to_classes():
    assert load_model(DATA / "format-1/svm.model").header.sources == [Source("train.tsv")]
    header = {"task": "segment", "terms": "CC0", "data": {"files": ["a.txt"]}}
    own, classes = from_format_1(header, {"usage.classes": np.ones((2, 3))})["sources"]
    assert own == Source("a.txt", "CC0")
    assert "non-commercial" in classes.terms
    assert from_format_1({"task": "tag", "learner": "crf", "fold": "none"}, {})["stages"] == []
