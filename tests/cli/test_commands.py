import json
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import click
import pytest

from recipes import man
from tests.helpers import CORPORA, DATA, ENV, NEWS, ROOT, argv, rebuilt_texts, rows, run, run_here
from urdutools import Pipeline
from urdutools.cli import COMMANDS

FILTERS = ["normalize", "tokenize", "segment", "tag"]
GOLD = DATA / "test.tsv"


@pytest.mark.parametrize("name", man.MODULES)
def test_man_pages_name_every_flag_and_are_current(name):
    page = (ROOT / f"man/{name}.1").read_text()
    for parameter in import_module(f"urdutools.cli.{man.MODULES[name]}").command.params:
        if isinstance(parameter, click.Option):
            assert all(man.roff(flag) in page for flag in parameter.opts)
    assert page == man.page(name), "run: make man"


@pytest.mark.parametrize("command", COMMANDS)
def test_help_version_and_usage(command):
    assert f"urdu-{command}" in run_here(command, "--help").partition("Examples:")[2]
    assert run_here(command, "--version").startswith("urdutools ")
    assert "--nonsense" in run(command, "--nonsense", status=2)


@pytest.mark.parametrize("command", FILTERS)
def test_empty_and_missing_input(command):
    assert run_here(command) == ""
    assert "nowhere.txt: No such file" in run_here(command, "nowhere.txt", status=1)


def test_the_pipe_the_one_process_and_the_api_agree():
    piped = NEWS
    for command in FILTERS:
        piped = run(command, stdin=piped)
    assert piped == run("tag", DATA / "news.txt", env={"LC_ALL": "C", "PYTHONUTF8": "0"}) == Pipeline().conllu(NEWS)
    assert re.findall("sent_id = (.*)", piped)[:5] == ["1-1", "1-2", "2-1", "2-2", "4-1"]


def test_sentence_ids_name_the_file_when_there_are_several(tmp_path):
    (tmp_path / "d").mkdir()
    for name in ("a b.txt", "d/a.txt"):
        (tmp_path / name).write_text("\nایک دو", "utf-8")
    output = run_here("tokenize", "--id-prefix", "x-", "a b.txt", "d/a.txt", cwd=tmp_path)
    assert re.findall("sent_id = (.*)", output) == ["x-a%20b.txt:2-1", "x-d:a.txt:2-1"]


def test_output_passes_the_ud_validator(tmp_path):
    raw = CORPORA / "unlt/raw-news.txt"
    output = run_here("tag", stdin=NEWS + "ایک  دو\tتین\n" + (raw.read_text("utf-8")[:40_000] if raw.exists() else ""))
    assert all(said == spelt for said, spelt in rebuilt_texts(output))

    def with_head(match):
        return match[1] + ("0\troot" if match[1].startswith("1\t") else "1\tdep")

    (tmp_path / "out.conllu").write_text(re.sub(r"(?m)^(\d+\t(?:[^\t]*\t){5})_\t_", with_head, output), "utf-8")
    validator = [Path(sys.executable).with_name("udvalidate"), "--lang", "ur", "--level", "2", tmp_path / "out.conllu"]
    done = subprocess.run(validator, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[:2000]


def test_train_tag_and_eval(tmp_path):
    model = tmp_path / "my.model"
    run_here("train", "-o", model, "--dev", GOLD, "--terms", "CC0", DATA / "train.tsv")
    tagged = run_here("tag", "-m", model, GOLD)
    scores = json.loads(run_here("eval", "--json", "-m", model, GOLD, "-", stdin=tagged.replace("PUNCT\n", "X\n", 3)))
    assert scores["accuracy"] == pytest.approx(100 - 300 / len(rows(tagged)))
    assert scores["known"]["tokens"] + scores["unknown"]["tokens"] == len(rows(tagged))
    assert re.search(r"CC0.*dev accuracy: 100.*ADJ +adjective", run_here("models", model), re.S)


def test_eval_names_the_first_line_that_differs():
    lines = GOLD.read_text("utf-8").split("\n")
    assert re.search(
        "line 3: has .* line 3 of", run_here("eval", GOLD, "-", stdin="\n".join(lines[:2] + lines[3:]), status=1)
    )
    assert "ends here" in run_here("eval", GOLD, "-", stdin="\n".join(lines[:2]), status=1)


def test_failed_training_leaves_no_file(tmp_path):
    assert "no tagged words" in run_here("train", "-o", tmp_path / "m", status=1)
    assert "--c1 does not apply" in run_here(
        "train", "-o", tmp_path / "m", "--learner", "hmm", "--c1", "1", GOLD, status=2
    )
    assert not list(tmp_path.iterdir())


def test_a_lexicon_file(tmp_path):
    (tmp_path / "lex").write_text("word\ttags\r\nبارش  X  FF\r\n", "utf-16")
    assert "بارش/X/FF" in run_here("tag", "--lexicon", tmp_path / "lex", "--to", "slash", stdin=NEWS)
    assert "no model has" in run_here("tag", "-m", "upos", "--lexicon", tmp_path / "lex", status=2)


def test_two_models_cannot_fill_one_field():
    assert "UPOS" in run_here("tag", "-m", "upos", "-m", "upos", stdin=NEWS, status=2)


def test_a_slow_writer_gets_its_answer():
    with subprocess.Popen(argv("tag"), stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=ENV) as process:
        process.stdin.write("بارش ہوئی۔\n".encode())
        process.stdin.flush()
        assert process.stdout.readline() == b"# sent_id = 1-1\n"


def test_a_closed_pipe_ends_the_command_quietly(tmp_path):
    (tmp_path / "in").write_text(NEWS * 2000, "utf-8")
    with subprocess.Popen(argv("tokenize", tmp_path / "in"), stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_shell_completion():
    env = {"_URDU_TAG_COMPLETE": "bash_complete", "COMP_WORDS": "urdu-tag -m cl", "COMP_CWORD": "2"}
    assert run("tag", env=env) == "plain,cle\n"
