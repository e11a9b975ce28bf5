from dataclasses import replace

import numpy as np
import pytest

from tests.helpers import DATA
from urdutools import InputError
from urdutools.corpus.corpus import Corpus
from urdutools.evaluation.accuracy import accuracy, predict
from urdutools.models.file import from_bytes, to_bytes
from urdutools.training.adaptation.adapt import adapt, load_base
from urdutools.training.settings import Settings
from urdutools.training.train import train

OLD_MODELS = DATA / "format-1"
TODAY = "آج"
SENTENCES = (
    "آج موسم اچھا ہے ۔",
    "وہ آج لاہور گئے ۔",
    "ہم نے آج کتاب پڑھی ۔",
    "بچے آج اسکول نہیں گئے ۔",
    "آج بازار بند رہے گا ۔",
    "حکومت نے آج اعلان کیا ۔",
)


def untagged(*sentences):
    return Corpus.of([(word, "_") for word in sentence.split()] for sentence in sentences)


def corrected(model, word, tag, sentences=SENTENCES):
    """The model's own tags, but for one word."""
    text = untagged(*sentences)
    guesses = zip(text.forms, predict(model, text), strict=True)
    return replace(text, labels=[tag if form == word else guess for form, guess in guesses])


def tag_of(model, word):
    return predict(model, untagged(f"میری بہن {word} گھر آئی ۔"))[2]


def adapted(base, corpus, **settings):
    return from_bytes(to_bytes(adapt(base, corpus, Settings(**settings))))


@pytest.mark.parametrize(("name", "tag"), [("upos", "ADV"), ("upos-large", "ADV"), ("cle", "RB"), ("ner", "B-DAY")])
def test_a_bundled_model_takes_up_a_convention_and_keeps_the_rest(name, tag, toy):
    base = load_base(name)
    model = adapted(base, corrected(base, TODAY, tag, SENTENCES * 3))
    assert tag_of(base, TODAY) != tag
    assert tag_of(model, TODAY) == tag
    assert accuracy(predict(base, toy), predict(model, toy)) > 97
    for inherited in ("kind", "sources", "field", "stages", "lexicon"):
        assert getattr(model.header, inherited) == getattr(base.header, inherited)


@pytest.mark.parametrize("name", ["crf", "svm", "hmm", "lstm", "lstm-crf", "ensemble"])
def test_every_kind_can_be_adapted_twice_and_the_base_stays(name):
    base = load_base(str(OLD_MODELS / f"{name}.model"))
    before = to_bytes(base)
    first_tag = "PUNCT" if name == "hmm" else "NEW"
    once = adapted(base, corrected(base, TODAY, first_tag, SENTENCES * 3))
    other = "کل"
    twice = adapted(once, corrected(once, other, "ADP", [each.replace(TODAY, other) for each in SENTENCES * 3]))
    assert tag_of(twice, TODAY) == first_tag
    assert tag_of(twice, other) == "ADP"
    assert twice.parts.keys() == once.parts.keys()
    assert to_bytes(base) == before


def test_a_correction_outranks_the_base_lexicon_and_a_new_lexicon_outranks_both():
    base = load_base("upos")
    corpus = corrected(base, "meeting", "NOUN", ["کل meeting ہوئی ۔", "ہماری meeting ختم ہو گئی ۔"] * 2)
    model = adapted(base, corpus)
    assert tag_of(model, "meeting") == "NOUN"
    assert tag_of(model, "the") == "X"
    assert tag_of(adapted(base, corpus, lexicon={"meeting": ["SYM"]}), "meeting") == "SYM"


def test_lemma_rules_stay_and_the_dev_set_needs_no_lemmas(toy):
    base = train(replace(toy, lemmas=toy.forms), Settings(classes=None, iterations=5))
    model = adapted(base, corrected(base, TODAY, "NEW"), dev=toy)
    assert model.header.lemmas.words == base.header.lemmas.words
    assert list(model.header.scores) == ["dev accuracy"]


def test_a_model_that_reads_a_column_needs_it(tmp_path):
    templates = tmp_path / "templates"
    templates.write_text("U1:%x[0,1]\n")
    corpus = Corpus.of([[("a", "NOUN", "A"), ("b", "VERB", "B"), ("c", "NOUN", "A")]] * 5)
    base = train(corpus, Settings(features=str(templates)))
    changed = replace(corpus, labels=list("ABB" * 5))
    assert predict(adapted(base, changed), changed) == changed.labels
    with pytest.raises(InputError, match="lacks UPOS"):
        adapt(base, Corpus.of([[("a", "A")]]), Settings())


@pytest.mark.parametrize("name", ["morph", "segment", str(OLD_MODELS / "decomposed.model")])
def test_what_cannot_be_adapted_is_refused(name):
    with pytest.raises(InputError, match="--base"):
        load_base(name)


def test_unfit_tags_are_refused(toy):
    with pytest.raises(InputError, match="another tagset"):
        adapt(load_base("cle"), toy, Settings())
    hmm = load_base(str(OLD_MODELS / "hmm.model"))
    with pytest.raises(InputError, match="new tag NEW"):
        adapt(hmm, corrected(hmm, TODAY, "NEW"), Settings())


def test_silver_text_may_have_tags_that_a_small_corpus_lacks(toy):
    small = replace(toy, labels=["NOUN" if label == "ADJ" else label for label in toy.labels]).select(np.arange(2))
    settings = Settings("lstm", classes=None, iterations=1, silver=toy)
    assert set(train(small, settings).header.labels) == set(toy.labels)
    foreign = replace(toy, labels=[label.lower() for label in toy.labels])
    with pytest.raises(InputError, match="which the corpus lacks"):
        train(small, replace(settings, silver=foreign))
