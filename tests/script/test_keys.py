"""Saved models hold hashes of keys, shapes and letters, so these must never change within a folding version."""

import hashlib
import shutil
import subprocess
import sys

from tests.helpers import ENV, ROOT
from urdutools.script.keys import FOLDING_VERSION, fold
from urdutools.script.shapes import shape_of
from urdutools.stages.segment.letters import Letters

CHARACTERS = list(map(chr, (*range(0x20, 0x100), *range(0x621, 0x700), *range(0x2000, 0x2060), *range(0xFE70, 0xFF00))))
FORMS = [pattern.format(character) for character in CHARACTERS for pattern in ("{}", "ب{}ت", "{}ا", "کا{}")]


def digest(values):
    return hashlib.sha256(ascii(values).encode()).hexdigest()[:16]


def test_keys_shapes_and_letters_are_those_of_their_version():
    tables = [path.read_bytes() for path in sorted((ROOT / "urdutools/data/folding").glob("urdu-1.*"))]
    found = [
        digest(each) for each in (fold(FORMS), list(map(shape_of, FORMS)), Letters.of(FORMS).codes.tolist(), tables)
    ]
    assert (FOLDING_VERSION, found) == (
        1,
        ["22fa12c7e67333b4", "92983bf21f184024", "da5ad19f1f2cb8c2", "db3ed58861dcb6ff"],
    )


def test_a_new_heh_list_changes_normalize_and_no_key(tmp_path):
    shutil.copytree(ROOT / "urdutools", tmp_path / "urdutools", ignore=shutil.ignore_patterns("*.model", "*.classes"))
    (tmp_path / "urdutools/data/heh-words.txt").write_text("")
    typed = "بہن".replace("ہ", "\N{ARABIC LETTER HEH}")
    script = (
        f"import urdutools, urdutools.script.keys as k; print(urdutools.normalize({typed!a}), *k.fold([{typed!a}]))"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, env=ENV | {"PYTHONPATH": ""}, capture_output=True
    )
    assert done.stdout.decode().split() == ["بھن", "بہن"]
