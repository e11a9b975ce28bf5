from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.helpers import texts
from urdutools import Pipeline, Tagger
from urdutools.corpus.corpus import Corpus
from urdutools.evaluation.accuracy import entity_f1, predict
from urdutools.models.decoding.spans import HMM_PRUNING, marks_spans
from urdutools.models.file import save_model, to_bytes
from urdutools.models.migration import from_format_1
from urdutools.training.adaptation.adapt import adapt
from urdutools.training.settings import Settings
from urdutools.training.train import train

SENTENCES = [
    [("علی", "B-PER"), ("خان", "I-PER"), ("نئی", "B-LOC"), ("دہلی", "I-LOC"), ("گیا", "O")],
    [("وہ", "O"), ("لاہور", "B-LOC"), ("سے", "O"), ("آیا", "O")],
]
CORPUS = Corpus.of(SENTENCES * 20)
# Only a span that follows one of its class opens with B-, so no person does.
IOB1 = Corpus.of([[(form, label.replace("B-", "I-")) for form, label in sentence] for sentence in SENTENCES] * 20)
ADJACENT = Corpus.of([[("لاہور", "I-LOC"), ("کراچی", "B-LOC")]])
WORDS = sorted(set(CORPUS.forms))
NER = Pipeline("ner")


def is_well_formed(labels):
    return all(later[0] != "I" or earlier[1:] == later[1:] for earlier, later in pairwise(["O", *labels]))


@pytest.fixture(scope="module", params=["crf", "svm", "hmm", "lstm"])
def taggers(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("spans") / "model"
    save_model(train(CORPUS, Settings.of(request.param, classes=None)), path)
    return Tagger(path), Tagger(path, lexicon={"سے": ["I-PER"]})


@settings(max_examples=30)
@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=8))
def test_a_users_model_gives_whole_spans(taggers, words):
    for tagger in taggers:
        assert is_well_formed(tagger.tag(words))


@settings(max_examples=40)
@given(texts)
def test_the_bundled_model_gives_whole_spans(text):
    for sentence in NER(f"کورٹ شریف آباد {text} سپریم کورٹ"):
        assert is_well_formed(sentence.tags["NER"])


def test_pruning_loses_nothing_on_dev():
    corpus = CORPUS + Corpus.of([[("سپریم", "B-ORG"), ("کورٹ", "I-ORG")]] * 20)
    model = train(corpus, Settings(classes=None, dev=corpus))
    assert model.header.pruning.width < len(model.header.labels)
    assert entity_f1(model, corpus) == 100


def test_a_model_of_few_labels_weighs_them_all():
    assert train(CORPUS, Settings(classes=None)).header.pruning is None


@pytest.mark.parametrize("labels", [["O", "I-X"], ["O", "B-X", "I-X", "E-X"], ["NN", "IN"]])
def test_other_schemes_are_left_alone(labels):
    assert not marks_spans(labels)


def test_an_hmm_of_spans_weighs_many_states_but_not_all():
    assert train(CORPUS, Settings.of("hmm", classes=None)).header.pruning == HMM_PRUNING
    released = {"task": "tag", "learner": "hmm", "labels": ["B-PER", "I-PER", "O"], "pruning": [3, 7.0]}
    assert from_format_1(released, {})["pruning"] == list(HMM_PRUNING)


def test_iob1_is_learnt_as_bio():
    model = train(IOB1 + ADJACENT, Settings(classes=None, dev=IOB1))
    assert predict(model, CORPUS) == CORPUS.labels
    assert model.header.scores["dev accuracy"] == 100


def test_adapting_to_iob1_equals_adapting_to_bio():
    base = train(CORPUS, Settings(classes=None))
    assert to_bytes(adapt(base, IOB1, Settings())) == to_bytes(adapt(base, CORPUS, Settings()))


def test_a_dev_set_with_no_entity_found_does_not_choose_the_pruning():
    dev = Corpus.of([[("وہ", "O"), ("آیا", "B-PER")]])
    with_dev = train(CORPUS, Settings(classes=None, dev=dev))
    assert with_dev.header.pruning == train(CORPUS, Settings(classes=None)).header.pruning
