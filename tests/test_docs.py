import inspect
import re
import shlex
import shutil
import subprocess
import sys
from importlib import import_module

import pytest

from recipes import man
from tests.helpers import DATA, ENV, ROOT, installed_path

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.S))


def run_in_copy(command, tmp_path):
    shutil.copytree(DATA, tmp_path, dirs_exist_ok=True)
    env = ENV | {"PATH": installed_path(), "PYTHONPATH": str(ROOT), "URDUTOOLS": str(ROOT)}
    done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh")], ids=lambda page: page.name)
def test_shell_examples_run(page, tmp_path):
    # The set-up commands would run these very tests, so make only plans them. test_install covers pip.
    script = re.sub(r"(?m)^make (?=\w)", f"make -n -C {shlex.quote(str(ROOT))} ", blocks(page, "sh"))
    run_in_copy(["bash", "-euo", "pipefail", "-c", re.sub(r"(?m)^pip .*", "", script)], tmp_path)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name)
def test_python_examples_run(page, tmp_path):
    run_in_copy([sys.executable, "-c", blocks(page, "python")], tmp_path)


@pytest.mark.parametrize("module", man.MODULES.values())
def test_man_page_examples_run(module, tmp_path):
    examples = import_module(f"urdutools.cli.{module}").command.epilog.partition("Examples:")[2]
    run_in_copy(["bash", "-euo", "pipefail", "-c", inspect.cleandoc(examples)], tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text("utf-8")):
        target = (page.parent / path if path else page).read_bytes()  # It may be a picture.
        titles = re.findall(r"(?m)^#+ (.*)", target.decode() if anchor else "")
        assert anchor in ["", *(re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles)]
