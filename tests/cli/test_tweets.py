import json
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import DATA, NEWS, run_here
from urdutools import Pipeline, tokenize
from urdutools.corpus.clean import Seen
from urdutools.corpus.corpus import read_corpus
from urdutools.script.keys import fold

POSTS = [
    ("", "آج لاہور میں بہت بارش ہوئی ہے"),
    ("duplicate", "RT @name: آج لاهور ميں بہت بارش ہوئی ھے!! 😂 https://example.org/a"),
    ("", "لاہور میں آج بہت بارش ہوئی ہے"),
    ("short", "@a @b بہت خوب 😂 #بارش"),
    ("sindhi", "اڄ موسم ڏاڍي سٺي آهي"),
    ("pashto", "زه نن ښار ته ځم"),
    ("punjabi", "تسی مینوں گھر وچ نئیں ملے"),
    ("arabic", "ذهب الولد إلى المدرسة في الصباح"),
    ("hindi", "आज दिल्ली में बहुत बारिश हुई"),
    ("other", "Сегодня в городе идёт дождь"),
    ("latin", "Il a été très déçu hier"),
    ("latin", "aaj mausam bohat acha hai یار"),
    ("", "نئی فلم The Lord of the Rings آ گئی"),
    ("", "اس نے کہا کہ تسی آؤ اور ہم چل دیے"),
]


@pytest.mark.parametrize("wrap", [str, lambda text: json.dumps({"n": 1.0, "text": text.replace(" ", "\n", 1)})])
def test_clean_keeps_posts_unchanged_and_saves_the_rest(tmp_path, wrap):
    output = run_here("clean", "--dropped", tmp_path / "d", stdin="\n\n".join(wrap(text) for _, text in POSTS))
    assert output.splitlines() == [wrap(text) for reason, text in POSTS if not reason]
    assert (tmp_path / "d").read_text("utf-8").splitlines() == [f"{r}\t{wrap(text)}" for r, text in POSTS if r]


def test_clean_keeps_the_languages_that_are_named_but_not_their_duplicates():
    output = run_here("clean", "--keep", "latin", "--keep", "hindi", stdin="\n".join(text for _, text in POSTS * 2))
    assert output.splitlines() == [text for reason, text in POSTS if reason in ("", "latin", "hindi")]


@given(st.lists(st.lists(st.integers(0, 40), max_size=12), max_size=12))
def test_seen_is_a_set(batches):
    seen, flat = Seen(), [value for batch in batches for value in batch]
    found = [repeated for batch in batches for repeated in seen.add(np.array(batch, np.uint64))]
    assert found == [value in flat[:index] for index, value in enumerate(flat)]


def test_markers_and_runs():
    text = "RT@a_1: واہ؟؟؟؟ RP @b: ART @c :) RT@mail.com"
    assert tokenize(text, lines=True) == [["RT@a_1:", "واہ", "؟؟؟؟", "RP @b:", "ART", "@c", ":)", "RT@mail.com"]]


def test_social_spellings_share_a_key():
    assert fold("ھے نھی کوئ واااہ بلکل ہاہاہاہا".split()) == "ہے نہیں کوئی واہ بالکل ہاہا".split()


def test_shapes_get_their_untpos_tags():
    (sentence,) = Pipeline("tweets", lines=True)("RT @a: RP @b: @c #بارش https://example.org 😂 :) 👍 نہیں")
    assert sentence.tags["xpos"] == "RET REP PROPN HASH LINK INTJE INTJE ICO NEG".split()


@pytest.fixture
def loop(tmp_path):
    run_here(
        "bootstrap",
        "start",
        tmp_path,
        "--train",
        DATA / "train.tsv",
        "--dev",
        DATA / "test.tsv",
        "--raw",
        "-",
        stdin=NEWS + '@a نے "=" کہا',
    )
    run_here("bootstrap", "train", tmp_path, "--learner", "hmm")
    return tmp_path


def test_rounds_add_up_and_can_be_run_again(loop):
    for number in (1, 2):
        run_here("bootstrap", "pick", loop, "--size", 4, "--choose", "random")
        todo = loop / f"round-{number}.todo.tsv"
        corrected = todo.read_text("utf-8").replace("\tNOUN", "\tADJ", 1)
        todo.write_text(corrected, "utf-8")
        run_here("bootstrap", "pick", loop)
        assert todo.read_text("utf-8") == corrected
        assert "is missing" in run_here("bootstrap", "add", loop, status=1)
        (loop / f"round-{number}.corrected.tsv").write_text(corrected.replace("\t", "  "), "utf-16")
        for step in ("add", "add", "train", "train"):
            run_here("bootstrap", step, loop)
    log = [line.split("\t") for line in (loop / "log.tsv").read_text().splitlines()[1:]]
    assert [(row[0], int(row[1]) - int(log[0][1]), row[4]) for row in log] == [
        ("0", 0, "0"),
        ("1", 4, "1"),
        ("2", 8, "2"),
    ]
    picked = [s for n in (1, 2) for s in read_corpus([str(loop / f"round-{n}.added.tsv")]).sentences()]
    assert len({tuple(form for form, _ in sentence) for sentence in picked}) == 8


@pytest.mark.parametrize(
    ("edit", "fault"),
    [
        (lambda line: line.split("\t")[0] + "\tNUON\n", "line 3: the tag 'NUON' is not in tags.txt; is it NOUN?"),
        (lambda line: "x" + line, "line 3: .* was changed"),
        (lambda line: "", "line 3: .* is lost"),
    ],
)
def test_faults_are_named_and_nothing_is_added(loop, edit, fault):
    run_here("bootstrap", "pick", loop)
    lines = (loop / "round-1.todo.tsv").read_text("utf-8").splitlines(keepends=True)
    assert any(line.endswith("\t?\n") for line in lines)
    (loop / "round-1.corrected.tsv").write_text("".join([*lines[:2], edit(lines[2]), *lines[3:]]), "utf-8")
    assert re.search(fault, run_here("bootstrap", "add", loop, status=1))
    assert not (loop / "round-1.added.tsv").exists()
