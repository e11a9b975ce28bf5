import gzip
import json
import lzma
import os
import re
import subprocess

import pytest

from tests.helpers import ENV, NEWS, ROOT, installed_path, rows


def test_the_example_build_redoes_only_what_is_missing(tmp_path):
    (tmp_path / "raw/sub").mkdir(parents=True)
    (tmp_path / "raw/a.txt").write_text(NEWS, "utf-8")
    (tmp_path / "raw/sub/a.txt.gz").write_bytes(gzip.compress(NEWS.encode())[:-20])

    def make():
        command = ["make", "-k", "-j2", "-f", ROOT / "recipes/corpus.mk"]
        return subprocess.run(
            command, cwd=tmp_path, env=ENV | {"PATH": installed_path(), "MAKEFLAGS": ""}, capture_output=True, text=True
        )

    assert make().returncode
    assert not os.listdir(tmp_path / "tagged/sub")
    (tmp_path / "raw/sub/a.txt.gz").write_bytes(gzip.compress(NEWS.encode()))
    again = make()
    assert (again.returncode, again.stdout.count("urdu-tag")) == (0, 1)
    ids = [
        name
        for path in tmp_path.glob("tagged/**/*.gz")
        for name in re.findall(b"sent_id.*", gzip.decompress(path.read_bytes()))
    ]
    assert len(ids) == len(set(ids)) > 10
    (tmp_path / "raw/it's.txt").touch()
    assert "rename it" in make().stderr


@pytest.mark.parametrize(("raw", "out"), [("raw/", "tagged/"), ("./raw", "raw/tagged"), (".", "tagged")])
def test_the_example_build_takes_records_and_compressed_files(tmp_path, raw, out):
    (tmp_path / "raw").mkdir()
    (tmp_path / "raw/a.txt.xz").write_bytes(lzma.compress(NEWS.encode()))
    (tmp_path / "raw/b.jsonl").write_text(json.dumps({"body": NEWS}))
    (tmp_path / "raw/c.pdf").touch()
    command = [
        "make",
        "-j2",
        "-f",
        ROOT / "recipes/corpus.mk",
        f"RAW={raw}",
        f"OUT={out}",
        "FIELD=body",
        "FLAGS=-m upos",
    ]
    env = ENV | {"PATH": installed_path(), "MAKEFLAGS": ""}
    for runs in (2, 0):
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
        assert (done.returncode, done.stdout.count("urdu-tag")) == (0, runs), done.stderr
        assert "passing over 1 files" in done.stderr
    text, records = (rows(gzip.decompress(path.read_bytes()).decode()) for path in (tmp_path / out).rglob("*.gz"))
    assert text == records != []
