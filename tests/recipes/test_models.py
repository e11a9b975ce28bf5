import re
import shutil
import subprocess
from importlib.util import find_spec

import pytest

from recipes.models import bundle
from tests.helpers import CORPORA, ENV, ROOT, needs_corpora
from urdutools.models.file import load_model, to_bytes

SOURCES = [
    *(
        f"raw/{name}.txt"
        for name in ("makhzan", "headlines", "news", "tweets", "voice", "verse", "stories", "wikipedia", "il-ner")
    ),
    "propbank/propbank.tar.xz",
    "everyday/train.tsv",
    "entities/train.tsv",
    *("udtb-upos/train.tsv", "mmpost/train.tsv", "udtb/dev.conllu", "uner/uner.txt", "zia/data_diacritized.txt"),
]


@needs_corpora
def test_only_a_model_that_reaches_its_floors_is_bundled(tmp_path, monkeypatch):
    monkeypatch.setattr(bundle, "BUNDLED", tmp_path)
    target = tmp_path / "upos.model"
    target.write_bytes(b"old")
    with pytest.raises(SystemExit, match="below its floor"):
        bundle.install(CORPORA, load_model("cle"), "upos")
    assert target.read_bytes() == b"old"
    bundle.install(CORPORA, load_model("upos"), "upos")
    assert target.read_bytes() == to_bytes(load_model("upos"))


def test_make_rebuilds_only_stale_models(tmp_path):
    shutil.copy(ROOT / "Makefile", tmp_path)
    shutil.copytree(ROOT / "recipes", tmp_path / "recipes")
    (tmp_path / "urdutools").symlink_to(ROOT / "urdutools")
    for name in SOURCES:
        (tmp_path / "corpora" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "corpora" / name).touch()
    (tmp_path / "build/models").mkdir(parents=True)

    def make(*flags):
        """Runs no step: -n lists them and -t marks them done."""
        command = ["make", "models", "CORPORA=corpora", "VENV=v", "-o", "v/.dev", "-o", "v/.teacher", *flags]
        printed = subprocess.check_output(command, cwd=tmp_path, env=ENV | {"MAKEFLAGS": ""}, text=True)
        return set(re.findall(r"-m recipes\.models\.(\w+)", printed))

    steps = make("-n")
    assert steps > {"heh_words", "teacher", "upos_large", "cle", "lexicon"}
    assert all(find_spec(f"recipes.models.{step}") for step in steps)
    make("-t")
    assert make("-n") == set()
    assert make("-n", "-W", "recipes/models/ner.py") == {"ner"}
    assert make("-n", "-W", "recipes/models/upos.py") == {"upos", "upos_large", "tweets"}
