import os
import shutil
import subprocess
from importlib import import_module
from pathlib import Path

import pytest

from tests.helpers import DATA, NEWS, argv, run, run_here
from urdutools.cli import COMMANDS
from urdutools.cli.common.guard import Guard, Written
from urdutools.errors import OptionError
from urdutools.streams.output import open_output


def command_named(name):
    return import_module(f"urdutools.cli.{name}").command


def attempt(line, written=None):
    """Takes a command line past the guard, and writes a file in the command's stead."""
    name, *words = line.split()
    with command_named(name).make_context(name, list(words)) as ctx, Guard(ctx, words).watching():
        if written:
            with open_output(written) as stream:
                stream.write(b"written\n")


def contents(folder="."):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a.txt", "b.txt", "c.txt", "own", "own.png", "upos"):
        Path(name).write_text(NEWS, "utf-8")
    os.symlink("own", "soft")
    os.link("own", "hard")


@pytest.mark.parametrize(
    "line",
    [
        "tag -m own a.txt -o own",
        "tag -m own a.txt -o soft",
        "tag -m hard a.txt -o own",
        "tag -m ./upos a.txt -o upos",
        "tag --lexicon own own -o own",
        "tag a.txt b.txt -o a.txt",
        "tag -o a.txt b.txt c.txt",
        "tag --skip-bad a.txt b.txt",
        "tag a.txt --skip-bad new -o ./new",
        "tag a.txt --skip-bad -",
        "tag . -o new",
        "clean --dropped a.txt b.txt",
        "clean a.txt --dropped new --skip-bad new",
        "segment --words own a.txt -o own",
        "convert --map own a.txt -o own",
        "models own -o own",
        "eval own a.txt -o own",
        "eval a.txt b.txt --compare own.png --plot-tags own.png",
        "eval a.txt b.txt --plot-confusion new.png --plot-tags new.png",
        "crossval own -o own",
        "crossval a.txt --plot new.png -o new.png",
        "train own -o hard",
        *(f"train a.txt --{flag} own -o own" for flag in ("features", "classes", "lexicon", "silver", "dev", "raw")),
    ],
)
def test_an_output_that_would_destroy_a_file_is_refused(line):
    with pytest.raises(OptionError, match=r"would|same file"):
        attempt(line)


@pytest.mark.parametrize(
    "line",
    [
        "normalize a.txt -o a.txt",
        "normalize -o soft own",
        "convert own -o own",
        "tag b.txt c.txt -o a.txt",
        "tag -o a.txt b.txt",
        "tag -o c.txt a.txt b.txt",
        "tag -m upos a.txt -o upos",
        "clean a.txt --dropped /dev/null --skip-bad /dev/null -o /dev/null",
    ],
)
def test_a_deliberate_output_is_allowed(line):
    attempt(line)


@pytest.mark.parametrize("flag", ["-o", "--skip-bad", "--dropped"])
def test_a_rerun_replaces_its_own_file_until_that_is_edited(flag):
    line = f"clean {flag} 0.txt a.txt b.txt c.txt"
    attempt(line, "0.txt")
    attempt(line, "0.txt")
    Path("0.txt").write_text("edited\n")
    with pytest.raises(OptionError, match="would replace"):
        attempt(line)


def test_the_records_skipped_in_place_are_never_replaced():
    line = "normalize a.txt -o a.txt --skip-bad bad"
    attempt(line, "bad")
    with pytest.raises(OptionError, match="remove this one"):
        attempt(line)


def test_a_filter_writes_no_workbook():
    assert "urdu-convert" in run_here("normalize", "a.txt", "-o", "a.xlsx", status=2)


def test_a_side_file_does_not_replace_an_earlier_output():
    attempt("normalize a.txt -o new", "new")
    with pytest.raises(OptionError, match="only copy"):
        attempt("tag --skip-bad new a.txt")


@pytest.mark.parametrize("name", COMMANDS)
def test_every_flag_that_writes_a_file_has_the_type_for_it(name):
    for parameter in command_named(name).params:
        writes = parameter.name == "output" or (getattr(parameter, "help", None) and "Draw" in parameter.help)
        if writes and parameter.metavar == "FILE":
            assert isinstance(parameter.type, Written)


def test_standard_input_and_output_are_guarded():
    before = contents()
    with open("own", "ab") as appended, open("own", "rb") as read:
        for words, streams in (
            (("normalize", "a.txt", "own"), {"stdout": appended}),
            (("normalize",), {"stdin": read, "stdout": appended}),
            (("eval", "a.txt", "-", "-o", "own"), {"stdin": read}),
            (("normalize", "-o", "own"), {"stdin": subprocess.DEVNULL}),
        ):
            done = subprocess.run(argv(*words), stderr=subprocess.PIPE, **streams)
            assert (done.returncode, b"would" in done.stderr) == (2, True)
    assert contents() == before


def test_split_replaces_and_removes_only_its_own_parts():
    corpus = DATA / "train.tsv"
    run_here("split", corpus, "-o", "parts")
    shutil.copytree("parts", "copy", copy_function=shutil.copy)
    run_here("split", corpus, "-o", "copy")
    run_here("split", corpus, "--ratios", "9,1", "-o", "parts")
    assert sorted(contents("parts")) == ["test.tsv", "train.tsv"]
    Path("parts/test.tsv").write_text("corrected\n")
    before = contents("parts")
    assert "test.tsv is not a part" in run_here("split", corpus, "-o", "parts", status=2)
    assert contents("parts") == before


@pytest.mark.skipif(os.geteuid() != 0, reason="only root may give a file away")
def test_a_replaced_file_keeps_its_owner_and_mode():
    os.chown("a.txt", 1234, 4321)
    os.chmod("a.txt", 0o640)
    attempt("normalize a.txt -o a.txt", "a.txt")
    status = os.stat("a.txt")
    assert (status.st_uid, status.st_gid, status.st_mode & 0o777) == (1234, 4321, 0o640)


def test_a_full_disk_under_a_workbook_is_one_line():
    assert "No space" in run("convert", DATA / "train.tsv", "--to", "xlsx", "-o", "/dev/full", status=1)
