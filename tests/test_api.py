import pickle

import pytest

from tests.helpers import NEWS
from urdutools import InputError, Pipeline, Tagger, normalize, tokenize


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


def test_a_string_is_not_a_list_of_words():
    with pytest.raises(InputError, match="list of words"):
        Tagger().tag("بارش ہوئی")


def test_a_pickled_pipeline_is_small_and_loads_its_models_once():
    pipeline = Pipeline(lexicon={"بارش": "X"})
    data = pickle.dumps(pipeline)
    first, second = pickle.loads(data), pickle.loads(data)
    assert len(data) < 1000
    assert first(NEWS) == pipeline(NEWS)
    assert first._job is second._job
