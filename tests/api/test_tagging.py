import os
import pickle
import shutil
import signal
import threading

import pytest

import urdutools
from tests.helpers import NEWS
from urdutools import InputError, Pipeline, Tagger, UrduToolsError, normalize, segment, tokenize
from urdutools.arrays.vocabulary import Growing
from urdutools.pipeline import Job


def test_many_texts_give_what_each_gives_alone():
    pipeline = Pipeline()
    documents = ["", *NEWS.split("\n"), NEWS.replace("\n", "\r\n"), " "]
    assert list(pipeline.many(documents)) == list(map(pipeline, documents))
    assert pipeline(NEWS)[0].text == "لاہور میں آج صبح تیز بارش ہوئی۔"


def test_tagger_agrees_with_the_pipeline():
    sentences = tokenize(normalize(NEWS))
    expected = [sentence.tags["xpos"] for sentence in Pipeline("cle")(NEWS)]
    tagger = Tagger("cle")
    assert list(tagger.tag_many([[], *sentences])) == [[], *expected]
    assert list(map(tagger.tag, sentences)) == expected


def test_a_pipeline_takes_a_tagger_for_a_model(toy_model):
    pipeline = Pipeline([Tagger(toy_model), "cle"])
    expected = Pipeline([toy_model, "cle"])(NEWS)
    assert pipeline(NEWS) == expected
    assert pickle.loads(pickle.dumps(pipeline))(NEWS) == expected


def test_names_are_listed_before_they_are_imported(monkeypatch):
    monkeypatch.delitem(vars(urdutools), "Tagger")
    assert "Tagger" in dir(urdutools)


def test_a_string_is_not_a_list_of_words():
    with pytest.raises(InputError, match="list of words"):
        Tagger().tag("بارش ہوئی")


def test_a_pickled_pipeline_is_small_and_loads_its_models_once():
    pipeline = Pipeline(lexicon={"بارش": "X"})
    data = pickle.dumps(pipeline)
    first, second = pickle.loads(data), pickle.loads(data)
    assert len(data) < 1000
    assert first(NEWS) == pipeline(NEWS)
    assert first._runner is second._runner


@pytest.mark.parametrize(
    "call",
    [
        lambda: normalize(None),
        lambda: tokenize(b"text"),
        lambda: segment("گھر", words="گھر"),
        lambda: segment("گھر", model=None),
        lambda: Tagger(["upos"]),
        lambda: Tagger(lexicon="words.tsv"),
        lambda: Tagger(lexicon={"گھر": None}),
        lambda: Tagger().tag(["گھر", 1]),
        lambda: Tagger().tag(["\ud800"]),
        lambda: list(Tagger().tag_many(["گھر"])),
        lambda: Tagger(""),
        lambda: Pipeline(None),
        lambda: Pipeline(Tagger(lexicon={"گھر": "X"})),
        lambda: Pipeline([]).conllu("گھر", first_line=-3),
        lambda: Pipeline([]).conllu("گھر", first_line="3"),
        lambda: Pipeline(["upos", "upos"]),
        lambda: Pipeline("upos")(["گھر"]),
        lambda: list(Pipeline("upos").many("گھر")),
        lambda: list(Pipeline("upos").many(["گھر", float("nan")])),
    ],
)
def test_a_wrong_argument_raises_our_own_error(call):
    with pytest.raises(UrduToolsError):
        call()


@pytest.mark.parametrize("survived", [0, 3, 8, 15])
def test_an_interrupted_call_leaves_the_pipeline_right(survived, toy_model, tmp_path, monkeypatch):
    expected = Pipeline(toy_model).conllu(NEWS)
    pipeline = Pipeline(shutil.copy(toy_model, tmp_path / "model"))
    (tmp_path / "model").unlink()
    pipeline("وہ گیا۔")
    grow = Growing.grow
    allowed = iter(range(survived))

    def interrupted(self, rows):
        if next(allowed, None) is None:
            raise KeyboardInterrupt
        return grow(self, rows)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Growing, "grow", interrupted)
        pipeline.conllu(NEWS)
    assert pipeline.conllu(NEWS) == expected


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_process_forked_during_a_call_can_call_too(monkeypatch):
    expected = normalize(NEWS)
    inside = threading.Event()
    forked = threading.Event()
    with monkeypatch.context() as patch:
        patch.setattr(Job, "rewrite", lambda job, text: (inside.set(), forked.wait(), text)[-1])
        thread = threading.Thread(target=normalize, args=(NEWS,))
        thread.start()
        inside.wait()
    child = os.fork()
    if not child:
        signal.alarm(10)
        try:
            os._exit(normalize(NEWS) != expected)
        finally:
            os._exit(1)
    forked.set()
    thread.join()
    assert os.waitpid(child, 0)[1] == 0
