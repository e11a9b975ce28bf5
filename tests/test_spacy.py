import pickle
import subprocess
import sys

import pytest

from tests.helpers import ROOT
from tests.test_docs import examples
from urdutools import OptionError, Pipeline, train

spacy = pytest.importorskip("spacy")
pytest.importorskip("urdutools.spacy")  # Registers the component, as the entry point does once it is installed.

TEXT = "بچے گھر پر رہے۔ لاہور میں بارش ہوئی۔"


def urdu(**config):
    nlp = spacy.blank("ur")
    nlp.add_pipe("urdutools", config=config)
    return nlp


@pytest.fixture(scope="module")
def nlp():
    return urdu()


def fields(tokens):
    return [(token.text, token.pos_, token.tag_, token.lemma_, str(token.morph) or "_") for token in tokens]


def test_tokens_get_what_the_pipeline_gives(nlp):
    expected = [
        list(zip(sentence.tokens, *map(sentence.tags.get, ("upos", "xpos", "lemma", "feats")), strict=True))
        for sentence in Pipeline()(TEXT)
    ]
    assert list(map(fields, nlp(TEXT).sents)) == expected
    assert not nlp(TEXT).has_annotation("ENT_IOB")


def test_batches_give_what_single_calls_give(nlp):
    texts = [TEXT, "", " \r\n", "گھر", f"\n😀  {TEXT}\r\n\r\nيه كتاب"]
    docs = list(nlp.pipe(texts, batch_size=3))
    assert [doc.text for doc in docs] == texts
    assert list(map(fields, docs)) == [fields(nlp(text)) for text in texts]
    assert {token.pos_ for token in docs[-1] if token.is_space} == {"SPACE"}
    assert len(list(docs[-1].sents)) == 3


def test_earlier_sentences_stay(nlp):
    doc = spacy.tokens.Doc(nlp.vocab, ["وہ", "گھر", "گیا"], sent_starts=[True, False, True])
    assert list(map(len, nlp(doc).sents)) == [2, 1]


def test_entities_leave_earlier_ones_alone(tmp_path):
    pairs = [("آج", "O"), ("علی", "B-PERSON"), ("کمال", "I-PERSON"), ("آیا", "O")]
    train([pairs] * 5, classes="none").save(tmp_path / "ner")
    nlp = urdu(models=[str(tmp_path / "ner")])
    docs = nlp.pipe(["آج آیا", " آج علی  کمال آیا"])
    assert [[(each.text, each.label_) for each in doc.ents] for doc in docs] == [[], [("علی  کمال", "PERSON")]]
    nlp.add_pipe("entity_ruler", first=True).add_patterns([{"label": "OWN", "pattern": "کمال"}])
    assert [each.label_ for each in nlp("آج علی کمال آیا").ents] == ["OWN"]


def test_entities_come_on_request():
    text = "عمران خان نے لاہور میں تقریر کی۔"
    expected = [(each.start, each.end, each.label) for each in Pipeline("ner")(text)[0].entities]
    assert expected
    assert [(each.start, each.end, each.label_) for each in urdu(entities=True)(text).ents] == expected


def test_blocked_tokens_stay_out_of_entities():
    nlp = urdu(models=["ner"])
    doc = nlp.make_doc("عمران خان نے لاہور میں تقریر کی۔")
    doc.set_ents([], blocked=[doc[:2]], default="unmodified")
    assert [each.text for each in nlp(nlp(doc)).ents] == ["لاہور"]


def test_a_model_whose_tags_would_be_lost_is_refused(tmp_path):
    train([[("وہ", "a"), ("گیا", "b")]], learner="hmm", field="Own").save(tmp_path / "own")
    with pytest.raises(OptionError, match="fills Own"):
        urdu(models=[str(tmp_path / "own")])


def test_the_manuals_examples_print_what_is_shown(capsys):
    # They are marked `py`, so that the test of all pages does not need spaCy.
    page_examples = examples(ROOT / "docs/python.md", "py")
    assert page_examples
    names = {}
    for example in page_examples:
        exec(example.code, names)
        assert capsys.readouterr().out == example.shown


def test_a_pipeline_can_be_pickled_and_saved(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    assert fields(spacy.load(tmp_path)(TEXT)) == fields(nlp(TEXT))
    assert fields(pickle.loads(pickle.dumps(nlp))(TEXT)) == fields(nlp(TEXT))


def test_the_entry_point_needs_no_import(tmp_path):
    subprocess.run([sys.executable, "setup.py", "-q", "egg_info", "-e", tmp_path], cwd=ROOT, check=True)
    script = f"""
import sys
sys.path.insert(0, {str(tmp_path)!r})
import spacy
nlp = spacy.blank("ur")
assert "urdutools.api" not in sys.modules
nlp.add_pipe("urdutools", config={{"models": ["upos"]}})
assert nlp("گھر")[0].pos_
"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)
