import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import run_here
from urdutools.formats.entities import entities_of
from urdutools.formats.jsonentities import entity_items
from urdutools.tokens import Annotation, Tokens

TEXT = "وہ آئے۔ عمران  خان نے لاہور میں تقریر کی۔"
RECORD = json.dumps({"text": TEXT, "entities": {"hashtags": []}}) + "\n"


def labelled(sentences):
    tokens = Tokens.of([[f'w"{place}\\' for place in range(len(labels))] for labels in sentences])
    tokens.annotations = [Annotation.of("NER", [label for labels in sentences for label in labels])]
    return tokens


def plain_entities(labels):
    found = []
    for place, label in enumerate(labels):
        if label.startswith("I") and place and labels[place - 1][2:] == label[2:]:
            found[-1]["text"] += f' w"{place}\\'
            found[-1]["tokens"][1] += 1
        elif label != "O":
            found.append({"text": f'w"{place}\\', "label": label[2:], "tokens": [place, place + 1]})
    return found


@given(st.lists(st.lists(st.sampled_from(["O", "B-A", "I-A", 'B-"', 'I-"']), min_size=1), max_size=6))
def test_the_lists_are_those_of_a_plain_loop(sentences):
    written = [json.loads(b"[%b]" % items) for items in entity_items(labelled(sentences)).list()]
    assert written == list(map(plain_entities, sentences))


@pytest.mark.parametrize(
    ("labels", "spans"),
    [
        ("S-X B-X E-X I-X", [(0, 1, b"X"), (1, 3, b"X"), (3, 4, b"X")]),
        ("B I _ B", [(0, 2, b"entity"), (3, 4, b"entity")]),
        ("LOCATION LOCATION BRAND BRAND O", [(0, 2, b"LOCATION"), (2, 4, b"BRAND")]),
    ],
)
def test_other_schemes(labels, spans):
    found = entities_of(labelled([labels.split()]))
    assert list(zip(found.starts, found.ends, found.classes.pieces().list(), strict=True)) == spans


def entities(jsonl):
    return [sentence["entities"] for line in jsonl.splitlines() for sentence in json.loads(line)["sentences"]]


@pytest.fixture(scope="module")
def tagged():
    return run_here("tag", "-m", "ner", "--offsets", stdin=RECORD)


def test_characters_are_those_of_the_text_as_it_came(tagged):
    none, (person, place) = entities(tagged)
    assert none == []
    assert (person["text"], person["label"], person["tokens"]) == ("عمران خان", "PERSON", [0, 2])
    assert [TEXT[slice(*each["characters"])] for each in (person, place)] == ["عمران  خان", "لاہور"]
    assert json.loads(tagged)["entities"] == {"hashtags": []}


def test_conversion_reads_the_labels_and_makes_the_list_anew(tagged):
    conllu = run_here("convert", "--to", "conllu", stdin=tagged)
    assert "NER=B-PERSON" in conllu
    assert "label" not in conllu
    assert entities(run_here("convert", "--to", "jsonl", stdin=conllu)) == entities(tagged)


def test_tagging_again_follows_the_labels_and_offsets_that_are_kept(tagged):
    assert entities(run_here("tag", "-m", "ner", stdin=tagged)) == entities(tagged)
    corrected = tagged.replace("B-LOCATION", "O")
    assert entities(run_here("tag", "-m", "upos", stdin=corrected)) == [[], entities(tagged)[1][:1]]


def test_a_list_of_the_users_own_is_not_replaced():
    record = {"text": "لاہور", "sentences": [{"tokens": ["لاہور"], "entities": ["Q11739"]}]}
    assert "rename" in run_here("tag", "-m", "ner", stdin=json.dumps(record), status=1)
