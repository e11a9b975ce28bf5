import inspect
import re
import shlex
import shutil
import subprocess
import sys
from importlib import import_module
from typing import NamedTuple

import pytest

from recipes import man
from tests.helpers import DATA, ENV, ROOT, installed_path, run

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PAGE_BREAK = "\f"  # Printed after each example, to tell their outputs apart.


class Example(NamedTuple):
    code: str
    shown: str  # The `text` block straight after it, if there is one.


def examples(page, language):
    pattern = rf"```{language}\n(.*?)```\n(?:\n```text\n(.*?)```)?"
    return [Example(*found) for found in re.findall(pattern, page.read_text("utf-8"), re.S)]


def assert_prints_what_is_shown(page_examples, printed):
    outputs = printed.replace("\N{BYTE ORDER MARK}", "").split(PAGE_BREAK)[:-1]
    for example, output in zip(page_examples, outputs, strict=True):
        if example.shown:
            assert output.rstrip("\n") == example.shown.rstrip("\n"), example.code


def run_in_copy(command, tmp_path):
    shutil.copytree(DATA, tmp_path, dirs_exist_ok=True)
    env = ENV | {"PATH": installed_path(), "PYTHONPATH": str(ROOT), "URDUTOOLS": str(ROOT)}
    done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page, "sh")], ids=lambda page: page.name)
def test_shell_examples_print_what_is_shown(page, tmp_path):
    page_examples = examples(page, "sh")
    script = "".join(f"{example.code}printf '{PAGE_BREAK}'\n" for example in page_examples)
    # The set-up commands would run these very tests, so make only plans them. test_install covers pip.
    script = re.sub(r"(?m)^make (?=\w)", f"make -n -C {shlex.quote(str(ROOT))} ", script)
    script = re.sub(r"(?m)^pip .*", "", script)
    assert_prints_what_is_shown(page_examples, run_in_copy(["bash", "-euo", "pipefail", "-c", script], tmp_path))


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page, "python")], ids=lambda page: page.name)
def test_python_examples_print_what_is_shown(page, tmp_path):
    page_examples = examples(page, "python")
    script = "".join(f"{example.code}print(end={PAGE_BREAK!r})\n" for example in page_examples)
    assert_prints_what_is_shown(page_examples, run_in_copy([sys.executable, "-c", script], tmp_path))


def test_the_page_of_tags_lists_every_tag_and_feature():
    page = (ROOT / "docs/tags.md").read_text("utf-8")
    listed = set(re.findall(r"(?m)^\| `(.+?)`", page))
    for tagset in ("upos", "cle"):
        assert {line.split()[0] for line in run("models", "--tagset", tagset).splitlines()} <= listed
    grammar = "".join(table.read_text("utf-8") for table in ROOT.glob("urdutools/data/grammar/*.tsv"))
    for name, values in re.findall(r"(\w+)=([A-Z\d][\w,/]*)", re.sub(r"#.*", "", grammar)):
        assert {f"{name}={value}" for value in values.split("/")} <= listed


@pytest.mark.parametrize("module", man.MODULES.values())
def test_man_page_examples_run(module, tmp_path):
    script = import_module(f"urdutools.cli.{module}").command.epilog.partition("Examples:")[2]
    run_in_copy(["bash", "-euo", "pipefail", "-c", inspect.cleandoc(script)], tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text("utf-8")):
        target = (page.parent / path if path else page).read_bytes()  # It may be a picture.
        titles = re.findall(r"(?m)^#+ (.*)", target.decode() if anchor else "")
        assert anchor in ["", *(re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles)]
