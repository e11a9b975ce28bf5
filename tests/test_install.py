import os
import shutil
import stat
import subprocess
import sys
import tarfile

import pytest

from tests.helpers import DATA, ENV, ROOT, run


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_install_runs_outside_the_checkout(tmp_path, way):
    source, target = tmp_path / "source", tmp_path / "target"
    ignored = shutil.ignore_patterns(".*", "build", "corpora", "*.egg-info", "__pycache__")
    shutil.copytree(ROOT, source, ignore=ignored)
    pip = [sys.executable, "-m", "pip", "-q"]
    offline = ["--no-deps", "--no-build-isolation", "--no-index"]
    if way == "wheel":
        subprocess.run([*pip, "wheel", *offline, "-w", tmp_path, source], check=True)
        (package,) = tmp_path.glob("*.whl")
    else:
        git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.org"]
        for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "test"]):
            subprocess.run([*git, *step], check=True)
        package = f"git+file://{source}"
    subprocess.run([*pip, "install", *offline, "--target", target, package], check=True)
    shutil.rmtree(source)

    def outside(*command):
        return subprocess.check_output(command, cwd=tmp_path, env=ENV | {"PYTHONPATH": os.fspath(target)}).decode()

    assert outside(sys.executable, "-c", "import urdutools; print(urdutools.__file__)").startswith(str(target))
    assert outside(target / "bin/urdu-tag", DATA / "news.txt") == run("tag", DATA / "news.txt")
    outside(target / "bin/urdutools", "train", "-o", "my.model", DATA / "train.tsv")
    assert (target / "share/man/man1/urdu-tag.1").exists()


def test_the_sdist_holds_the_recipes_and_the_docs(tmp_path):
    source = tmp_path / "source"
    # Without the models, which take seconds to compress.
    ignored = shutil.ignore_patterns(".*", "build", "corpora", "*.egg-info", "__pycache__", "*.model", "*.classes")
    shutil.copytree(ROOT, source, ignore=ignored)
    build = "from setuptools.build_meta import build_sdist; build_sdist('..')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    with tarfile.open(next(tmp_path.glob("*.tar.gz"))) as archive:
        modes = {member.name.partition("/")[2]: member.mode for member in archive}
    assert {"recipes/corpus.mk", "recipes/spark.py", "docs/large-jobs.md", "man/urdu-tag.1"} <= modes.keys()
    assert modes["recipes/parallel.sh"] & stat.S_IXUSR
