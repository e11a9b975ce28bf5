import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from tests.helpers import CORPORA, NEWS, rows, run
from urdutools import OptionError, Pipeline
from urdutools.models.morph.chooser import best, probabilities, probability_of_best

TEXT = "وہ کتابیں پڑھے گی۔"


def conllu(*words):
    """Each word is a form, a lemma, a UPOS and features."""
    lines = (
        f"{n}\t{form}\t{lemma}\t{upos}\t_\t{feats}\t_\t_\t_\t_\n"
        for n, (form, lemma, upos, feats) in enumerate(words, 1)
    )
    return "".join(lines) + "\n"


def test_the_default_fills_lemmas_and_features():
    (sentence,) = Pipeline()(TEXT)
    assert sentence.tags["lemma"] == ["وہ", "کتاب", "پڑھنا", "گا", "۔"]
    assert "Tense=Fut" in sentence.tags["feats"][3]
    assert run("tag", stdin=TEXT) == Pipeline().conllu(TEXT)
    (written,) = json.loads(run("tag", stdin=json.dumps({"text": TEXT})))["sentences"]
    assert written == {"tokens": sentence.tokens, **sentence.tags}


@pytest.mark.parametrize("to", ["columns", "slash"])
def test_the_default_adds_no_unnamed_column(to):
    assert run("tag", "--to", to, stdin=TEXT) == run("tag", "-m", "upos", "-m", "cle", "--to", to, stdin=TEXT)


def test_corrected_tags_give_corrected_lemmas():
    tagged = run("tag", "-m", "morph", stdin=conllu(("کی", "_", "VERB", "_"), ("کی", "_", "ADP", "_")))
    assert [row[2] for row in rows(tagged)] == ["کرنا", "کا"]
    tagged = run("tag", "-m", "morph", stdin="کی\tVERB\nکی\tADP\n")
    assert [row[-1] for row in rows(tagged)] == ["کرنا", "کا"]


def test_a_foreign_word_is_its_own_lemma():
    tagged = run("tag", "-m", "morph", stdin=conllu(("انا", "_", "X", "_"), ("انا", "_", "VERB", "_")))
    assert [row[2] for row in rows(tagged)] == ["انا", "آنا"]


def first_verb(tagged):
    """The lemma and features of the first VERB in a clause of `word/UPOS`."""
    given = conllu(*((form, "_", upos, "_") for form, upos in (word.split("/") for word in tagged.split())))
    return next((row[2], row[5]) for row in rows(run("tag", "-m", "morph", stdin=given)) if row[3] == "VERB")


@pytest.mark.parametrize(
    ("clause", "lemma"),
    [
        ("گرا/VERB دی/AUX", "گرانا"),
        ("گرا/VERB تھا/AUX", "گرنا"),
        ("سنا/VERB نہیں/PART سکتا/AUX", "سنانا"),
        ("سنا/VERB جا/AUX سکتا/AUX", "سننا"),
        ("چلا/VERB جائے/AUX گا/AUX", "چلنا"),
        ("چلا/VERB کر/AUX", "چلانا"),
    ],
)
def test_the_auxiliary_tells_a_causative_stem_from_a_participle(clause, lemma):
    assert first_verb(clause)[0] == lemma


@pytest.mark.parametrize(
    ("clause", "is_passive"),
    [
        ("توڑا/VERB گیا/AUX", True),
        ("توڑا/VERB نہیں/PART جاتا/AUX", True),
        ("توڑ/VERB دی/AUX گئی/AUX", True),
        ("ٹوٹ/VERB گیا/AUX", False),
        ("بڑھتا/VERB ہی/PART گیا/AUX", False),
        ("چلے/VERB گئے/AUX", False),
        ("توڑ/VERB کر/AUX گیا/AUX", False),
        ("دیکھتا/VERB رہ/AUX گیا/AUX", False),
        ("سنا/VERB گئی/AUX", False),
        ("توڑنا/VERB چاہیے/AUX", False),
    ],
)
def test_only_a_perfective_before_jana_makes_a_passive(clause, is_passive):
    assert ("Voice=Pass" in first_verb(clause)[1]) == is_passive


def test_an_ergative_subject_gives_no_command():
    tagged = rows(run("tag", "-m", "morph", stdin="ماں\tNOUN\nنے\tADP\nچابیاں\tNOUN\nرکھ\tVERB\nدیں\tAUX\n"))
    assert "Aspect=Perf" in tagged[-1][2]


def test_a_possessive_is_oblique_with_its_noun():
    tagged = rows(run("tag", "-m", "morph", stdin="تیرے\tPRON\nگھر\tNOUN\nمیں\tADP\n"))
    assert "Case=Acc" in tagged[0][2]


def test_only_a_named_morph_replaces_what_the_input_has():
    given = conllu(("کتابیں", "پستک", "_", "Foreign=Yes"), ("لڑکیاں", "_", "_", "_"))
    first, second = rows(run("tag", "--confidence", stdin=given))
    assert (first[2], first[5], second[2]) == ("پستک", "Foreign=Yes", "لڑکی")
    assert "FeatsConfidence" not in first[9]
    assert "FeatsConfidence" in second[9]
    assert rows(run("tag", "-m", "morph", stdin=given))[0][2] == "کتاب"


def test_jsonl_keeps_its_lemmas_and_lends_its_tags():
    sentence = {"tokens": ["کی", "کتابیں"], "upos": ["VERB", "NOUN"], "lemma": [None, "پستک"]}
    records = [{"text": "لڑکیاں\nآئیں"}, {"text": ""}, {"text": "کی کتابیں", "sentences": [sentence]}]
    jsonl = "".join(json.dumps(record) + "\n" for record in records)

    def lemmas(*flags):
        return json.loads(run("tag", *flags, stdin=jsonl).splitlines()[-1])["sentences"][0]["lemma"]

    assert lemmas() == ["کا", "پستک"]
    assert lemmas("-m", "morph") == ["کرنا", "کتاب"]
    changed = json.dumps({"text": "کتابیں", "sentences": [sentence]})
    assert "lose their lemma" in run("tag", stdin=changed, status=1)


def test_a_lexicon_gives_lemma_and_features(tmp_path):
    (tmp_path / "lexicon").write_text("کتابیں\tNOUN\tپستک\tCase=Acc,Dat|Gender=Masc\n", "utf-8")
    row = rows(run("tag", "--lexicon", tmp_path / "lexicon", stdin=TEXT))[1]
    assert (row[2], row[5]) == ("پستک", "Case=Acc,Dat|Gender=Masc|Number=Plur|Person=3")
    assert Pipeline(lexicon={"کتابیں": ["lemma=book"]})(TEXT)[0].tags["lemma"][1] == "book"


def test_odd_tokens_and_none():
    pipeline = Pipeline("morph", normalize=False, confidence=True)
    assert pipeline("") == []
    for sentence in pipeline("_ # ے ں \N{ARABIC FATHA} 😀 a|b 1,2 ۓ وں ئیں گا"):
        assert all(sentence.tags["lemma"] + sentence.tags["feats"])
        assert all(0 < float(value) <= 1 for value in sentence.tags["FeatsConfidence"])


def test_choosing_by_rank_is_choosing_token_by_token():
    rng = np.random.default_rng(0)
    counts = np.sort(rng.integers(1, 6, 50))[::-1]
    tokens = [rng.integers(3, size=count).astype(np.float32) for count in counts]
    by_rank = [np.array([scores[rank] for scores in tokens if len(scores) > rank]) for rank in range(counts[0])]
    ranks, highest = best(by_rank)
    assert ranks.tolist() == [scores.argmax() for scores in tokens]
    expected = probabilities(np.concatenate(tokens), counts)[counts.cumsum() - counts + ranks]
    assert probability_of_best(by_rank, highest) == pytest.approx(expected, abs=1e-6)


def test_pipeline_takes_a_segmenter_and_words():
    assert Pipeline("upos", segmenter="segment")("وہ آیا ہےاور")[0].tokens[-1] == "اور"
    assert Pipeline("upos", words=["ہےاور"])("وہ آیا ہےاور")[0].tokens[-1] == "ہےاور"
    with pytest.raises(OptionError, match="segment=False"):
        Pipeline(segment=False, words=["ہےاور"])


def test_the_ud_validator_finds_no_error_in_features(tmp_path):
    raw = CORPORA / "unlt/raw-news.txt"
    output = Pipeline().conllu(raw.read_text("utf-8") if raw.exists() else NEWS)
    # It judges a word's features by its UPOS alone, so a sentence for each distinct pair says all, and quickly.
    pairs = sorted({(row[3], row[5]) for row in rows(output)} | {("NOUN", "Gender=Neut")})
    sentences = (
        f"# sent_id = {n}\n# text = لفظ\n1\tلفظ\tلفظ\t{upos}\t_\t{feats}\t0\troot\t_\t_\n\n"
        for n, (upos, feats) in enumerate(pairs)
    )
    (tmp_path / "out.conllu").write_text("".join(sentences), "utf-8")
    validator = [Path(sys.executable).with_name("udvalidate"), "--lang", "ur", "--level", "4", "--max-err", "0"]
    done = subprocess.run([*validator, tmp_path / "out.conllu"], capture_output=True, text=True)
    (planted,) = re.findall(r"L[1-4] MORPHO.*", done.stdout + done.stderr)
    assert "Neut" in planted


def test_jsonl_gives_no_confidence_to_the_features_that_it_keeps():
    record = {"text": "نئی کتابیں", "sentences": [{"tokens": ["نئی", "کتابیں"], "feats": ["Foreign=Yes", "_"]}]}
    (sentence,) = json.loads(run("tag", "--confidence", stdin=json.dumps(record)))["sentences"]
    assert sentence["FeatsConfidence"][0] is None
    assert 0 < sentence["FeatsConfidence"][1] <= 1
