import json
from importlib.resources import files

import numpy as np
import pytest
from hypothesis import given

from tests.helpers import texts
from urdutools import InputError, analyse
from urdutools.grammar import tables
from urdutools.grammar.analyser import analyser
from urdutools.grammar.features import UPOS, parse_features
from urdutools.grammar.readings import lemma_of
from urdutools.models.morph.chooser import VOICES
from urdutools.script.keys import fold


def test_every_form_of_the_lexicon_is_analysed_back():
    rng = np.random.default_rng(0)
    entries = [
        entry
        for group in tables.lexicon()
        for lemma in rng.permutation(group.lemmas)[:5].tolist()
        for entry in group.inflect(lemma)
    ]
    # A few forms share their key with another word, as بہی with بھی, and are read as that one.
    own_keys = [
        entry for entry, key in zip(entries, fold([each.form for each in entries]), strict=True) if entry.form == key
    ]
    assert len(own_keys) > 0.995 * len(entries)
    entries = own_keys
    grammar = analyser()
    keys = grammar.keys([entry.form for entry in entries])
    found = set()
    for word, upos, features, edit, _ in grammar.listed(keys).tolist():
        key = entries[word].form
        found.add((word, lemma_of(key, key, grammar.edits.values[edit]), upos, grammar.bundles.values[features]))
    lemmas = fold([entry.lemma for entry in entries])
    missed = [each for n, each in enumerate(entries) if (n, lemmas[n], each.upos, each.features) not in found]
    assert len(entries) > 10_000
    assert missed == []


def test_the_ud_validator_allows_every_bundle():
    permitted = json.loads((files("udtools") / "data/feats.json").read_text("utf-8"))["features"]["ur"]
    paradigms = [(each, each.upos) for each in tables.paradigms().values()]
    paradigms += [(group.paradigm, group.upos) for group in tables.lexicon()]
    bundles = {(upos, each.features) for paradigm, upos in paradigms for each in paradigm.inflections}
    bundles |= {(entry.upos, entry.features) for entry in tables.listed_words()}
    written = {(upos, bundle) for bits, bundle in bundles for n, upos in enumerate(UPOS) if bits >> n & 1}
    written |= {(upos, voice) for upos in ("VERB", "AUX") for voice in VOICES}
    refused = {
        (upos, name, value)
        for upos, bundle in written
        for name, values in parse_features(bundle).items()
        for value in values.split(",")
        if not permitted.get(name, {}).get("byupos", {}).get(upos, {}).get(value)
    }
    assert refused == set()


@pytest.mark.parametrize(
    ("word", "lemma", "upos", "feature"),
    [
        ("لڑکیوں", "لڑکی", "NOUN", "Number=Plur"),
        ("كتابيں", "کتاب", "NOUN", "Gender=Fem"),
        ("رسائل", "رسالہ", "NOUN", "Number=Plur"),
        ("صدائے", "صدا", "NOUN", "Number=Sing"),
        ("سرمائے", "سرمایہ", "NOUN", "Case=Acc"),
        ("سائے", "سایہ", "NOUN", "Number=Plur"),
        ("دریاے", "دریا", "NOUN", "Number=Sing"),
        ("خالاؤں", "خالہ", "NOUN", "Gender=Fem"),
        ("جھگڑوں", "جھگڑا", "NOUN", "Number=Plur"),
        ("بیچاری", "بیچارہ", "ADJ", "Gender=Fem"),
        ("انٹرویوز", "انٹرویو", "NOUN", "Number=Plur"),
        ("تجھے", "تو", "PRON", "Person=2"),
        ("کرینگے", "کرنا", "VERB", "Tense=Fut"),
        ("ہوگیا", "ہونا", "VERB", "Aspect=Perf"),
        ("لکھو", "لکھنا", "VERB", "Mood=Imp"),
    ],
)
def test_readings(word, lemma, upos, feature):
    assert any(each[:2] == (lemma, upos) and feature in each.feats and not each.guessed for each in analyse(word))


@pytest.mark.parametrize("word", ["دریاؤں", "دعاؤں", "دریائے"])
def test_an_ending_after_a_vowel_makes_no_lemma_of_its_own(word):
    assert word not in {reading.lemma for reading in analyse(word)}


def test_an_unknown_word_is_guessed_by_its_ending():
    readings = analyse("ژمبرٹیاں")
    assert all(reading.guessed for reading in readings)
    assert readings[0][:2] == ("ژمبرٹی", "NOUN")


@pytest.mark.parametrize("singular, ending", [("ژمبولر", "ز"), ("ژمبولٹ", "س"), ("ژمبولنگ", "ز")])
def test_an_unknown_english_plural_has_its_singular_as_lemma(singular, ending):
    assert analyse(singular + ending)[0][:2] == (singular, "NOUN")


@given(texts)
def test_any_word_has_a_reading_with_a_lemma(text):
    for word in text.split()[:2]:
        readings = analyse(word)
        assert readings
        assert all(reading.lemma for reading in readings)


@pytest.mark.parametrize("word", ["", "دو لفظ", None, "\ud800"])
def test_analyse_takes_one_word(word):
    with pytest.raises(InputError):
        analyse(word)
