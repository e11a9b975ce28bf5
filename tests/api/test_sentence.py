import json
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.helpers import NEWS, rows, run, texts
from urdutools import Entity, Pipeline, train

BOM = "\N{ZERO WIDTH NO-BREAK SPACE}"
MESSY = f"{BOM}يه كتاب 😀👍🏽 اچھی ہےاور ﷲ کا نام۔\r\n\r\nعمران خان\r\nنے لاہور میں تقریر کی۔\r\r\n"


@cache
def untagged(**options):
    return Pipeline([], offsets=True, **options)


def typed(text, sentences):
    return [text[start:end] for sentence in sentences for start, end in sentence.offsets]


@pytest.mark.parametrize("wrapped", [False, True])
def test_offsets_lie_in_the_string_that_was_passed(wrapped):
    sentences = untagged(wrapped=wrapped)(MESSY)
    assert sentences[0].tokens[1] == "کتاب"
    assert len(sentences) == (2 if wrapped else 3)
    expected = "يه كتاب 😀 👍🏽 اچھی ہے اور ﷲ کا نام ۔ عمران خان نے لاہور میں تقریر کی ۔"
    assert typed(MESSY, sentences) == expected.split()


@settings(max_examples=50)
@given(st.lists(st.tuples(st.sampled_from(["", BOM, BOM * 2]), texts), max_size=3), st.booleans())
def test_offsets_spell_the_tokens_of_each_text(parts, wrapped):
    documents = [mark + text.replace("\n", "\r\n") for mark, text in parts]
    pipeline = untagged(normalize=False, segment=False, wrapped=wrapped)
    for text, sentences in zip(documents, pipeline.many(documents), strict=True):
        assert typed(text, sentences) == [token for sentence in sentences for token in sentence.tokens]


def test_offsets_go_on_from_block_to_block(monkeypatch):
    expected = untagged()(MESSY * 3)
    monkeypatch.setattr("urdutools.api.runner.BLOCK_BYTES", 50)
    assert list(untagged().many(["", MESSY * 3])) == [[], expected]


@pytest.mark.parametrize("flags", [(), ("offsets", "confidence"), ("offsets", "wrapped")])
def test_to_dict_is_the_jsonl(flags):
    documents = [NEWS, MESSY.lstrip(BOM), ""]
    records = "".join(json.dumps({"text": text}) + "\n" for text in documents)
    arguments = ["--from", "jsonl", "-m", "upos", "-m", "morph", "-m", "ner", *(f"--{flag}" for flag in flags)]
    written = [json.loads(line)["sentences"] for line in run("tag", *arguments, stdin=records).splitlines()]
    pipeline = Pipeline(["upos", "morph", "ner"], **dict.fromkeys(flags, True))
    made = [[sentence.to_dict() for sentence in sentences] for sentences in pipeline.many(documents)]
    assert json.dumps(made) == json.dumps(written)


def test_an_opening_byte_order_mark_is_in_a_range_only_in_jsonl():
    text = f"{BOM}وہ گیا"
    assert untagged()(text)[0].offsets == [(1, 3), (4, 7)]
    record = json.loads(run("tag", "--from", "jsonl", "--offsets", "-m", "upos", stdin=json.dumps({"text": text})))
    assert record["sentences"][0]["TokenRange"] == ["0:3", "4:7"]


def test_entities_have_their_tokens_and_characters(tmp_path):
    labels = ["O", "B-PERSON", "I-PERSON", "O"]
    train([list(zip(["آج", "علی", "کمال", "آیا"], labels, strict=True))] * 5, fold="urdu").save(tmp_path / "ner")
    first, second = Pipeline(tmp_path / "ner", offsets=True)("آج آیا\r\nآج علي  كمال آیا")
    assert first.entities == []
    assert second.entities == [Entity("علی کمال", "PERSON", 1, 3, (11, 20))]


def test_offsets_and_entities_come_only_on_request():
    (sentence,) = Pipeline("upos", confidence=True)("وہ گیا۔")
    assert sentence.offsets is None
    assert sentence.entities == []
    assert list(sentence.tags) == ["upos", "UposConfidence"]
    assert all(0 < confidence <= 1 for confidence in sentence.tags["UposConfidence"])


def test_conllu_has_offsets_too():
    assert "TokenRange=3:6" in rows(untagged().conllu("وہ گیا"))[1][9]
