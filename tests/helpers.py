"""Paths and helpers that tests share."""

import io
import os
import subprocess
import sys
from contextlib import ExitStack, chdir, contextmanager, redirect_stderr, redirect_stdout
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryFile

import click
import pytest
from hypothesis import strategies as st

ROOT = Path(__file__).parents[1]
DATA = ROOT / "tests/data"
# `make corpora` fills the first, and writes the MM-POST splits once all is downloaded.
_CORPUS_FOLDERS = [ROOT / "corpora", ROOT.parent / "shared/corpora"]
_FILLED = [folder for folder in _CORPUS_FOLDERS if (folder / "mmpost/dev.tsv").exists()]
CORPORA = Path(os.environ.get("CORPORA") or (_FILLED or _CORPUS_FOLDERS)[0])
NEWS = (DATA / "news.txt").read_text("utf-8")
# The first hides faults of buffering. With the second, every command that a test runs compiles the package anew.
_UNSET = ("PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE")
ENV = {name: value for name, value in os.environ.items() if name not in _UNSET}

needs_corpora = pytest.mark.skipif(not (CORPORA / "mmpost/dev.tsv").exists(), reason="no corpora; run: make corpora")
needs_engines = pytest.mark.skipif(not os.environ.get("URDUTOOLS_TEST_ENGINES"), reason="slow; run: make engines")

_PARTS = [
    *"ابپکگہھیےںئء يكهةۀٸﷲﻼﮐﹰﷺـ۔،؟.,?!:)(\"'”“#@_-/|\\%aZ09۱٢😀❤🏽🇵\t\n",
    *map(chr, (0x64E, 0x650, 0x651, 0x653, 0x654, 0x301, 0x200B, 0x200C, 0x200D, 0x200F, 0xFEFF, 0xFE0F, 0xA0)),
    *map(chr, (0x2028, 0x85, 0x1C, 0x20E3, 0xAD)),
    *(" ", " ", "\n\n", "https://", "www.", "a.com", "ہے", "کا", "ایم", "بهت", "آپکا", "کےلیے"),
]
texts = st.lists(st.sampled_from(_PARTS) | st.characters(codec="utf-8", exclude_characters="\0\r"), max_size=40).map(
    "".join
)


def argv(command, *args):
    return [sys.executable, str(ROOT / f"bin/urdu-{command}"), *map(str, args)]


def installed_path():
    """A PATH on which the commands are those of this checkout."""
    return os.pathsep.join((str(ROOT / "bin"), str(Path(sys.executable).parent), os.environ["PATH"]))


def run(command, *args, stdin="", status=0, env=None, **options):
    """Runs a real command. A failure must be one line, and success must be silent but for summaries."""
    data = stdin if isinstance(stdin, bytes) else stdin.encode()
    done = subprocess.run(
        argv(command, *args), input=data, capture_output=True, env=ENV | (env or {}), timeout=200, **options
    )
    errors = done.stderr.decode()
    assert done.returncode == status, errors
    assert "Traceback" not in errors
    assert "Warning" not in errors
    if status:
        assert errors.startswith(f"urdu-{command}: ")
        assert errors.count("\n") == 1
        return errors
    return done.stdout.decode()


def run_here(command, *args, stdin="", status=0, cwd="."):
    """As `run`, but in this process, which saves the start-up. Not for tests of signals, pipes or workers."""
    main = import_module(f"urdutools.cli.{command}").command
    with ExitStack() as stack:
        given = stack.enter_context(_file_as_descriptor(0))
        given.write(stdin if isinstance(stdin, bytes) else stdin.encode())
        given.seek(0)
        written = stack.enter_context(_file_as_descriptor(1))
        text = stack.enter_context(open(1, "w", 1, "utf-8", closefd=False))  # pytest has its own in `sys.stdout`.
        stack.enter_context(redirect_stdout(text))
        errors = stack.enter_context(redirect_stderr(io.StringIO()))
        stack.enter_context(chdir(cwd))
        found = 0
        try:  # Our own `main` would take over the signals.
            click.Command.main(main, list(map(str, args)), f"urdu-{command}", standalone_mode=False)
        except SystemExit as leaving:
            found = leaving.code
        assert found == status, errors.getvalue()
        if status:
            assert errors.getvalue().startswith(f"urdu-{command}: ")
            assert errors.getvalue().count("\n") == 1
            return errors.getvalue()
        written.seek(0)
        return written.read().decode()


@contextmanager
def _file_as_descriptor(descriptor):
    original = os.dup(descriptor)
    with TemporaryFile(buffering=0) as file:
        os.dup2(file.fileno(), descriptor)
        try:
            yield file
        finally:
            os.dup2(original, descriptor)
            os.close(original)


def rows(conllu):
    return [line.split("\t") for line in conllu.split("\n") if line and not line.startswith("# ")]


def rebuilt_texts(conllu):
    """For each sentence: its `# text`, and the text that its forms and MISC spell."""
    for sentence in filter(None, conllu.split("\n\n")):
        (text,) = (line.removeprefix("# text = ") for line in sentence.split("\n") if line.startswith("# text = "))
        spelt = "".join(row[1] + ("" if "SpaceAfter=No" in row[9] else " ") for row in rows(sentence))
        yield " ".join(text.split()), " ".join(spelt.split())
