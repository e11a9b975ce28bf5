"""An output that has hard links keeps them."""

import errno
import os
import shutil

import pytest

from tests.helpers import NEWS, run_here
from urdutools import normalize
from urdutools.streams.output import open_output


@pytest.fixture
def linked(tmp_path):
    (tmp_path / "file").write_text(NEWS, "utf-8")
    os.link(tmp_path / "file", tmp_path / "link")
    return tmp_path / "file", tmp_path / "link"


def test_every_link_has_the_output(linked, tmp_path):
    file, link = linked
    run_here("normalize", file, "-o", file)
    assert link.samefile(file)
    assert link.read_text("utf-8") == normalize(NEWS)
    assert sorted(tmp_path.iterdir()) == [file, link]


def test_a_linked_side_file_is_ours_to_replace(linked, tmp_path):
    file, _ = linked
    file.write_bytes(b"")
    (tmp_path / "in").write_bytes(NEWS.encode() + b"\xff\n")
    for _ in range(2):
        run_here("normalize", tmp_path / "in", "--skip-bad", file)


def test_a_failed_copy_leaves_the_whole_output(linked, tmp_path, monkeypatch):
    def fail(*paths):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(shutil, "copyfile", fail)
    with pytest.raises(OSError, match="the whole output is in"), open_output(str(linked[0])) as stream:
        stream.write(b"new")
    assert [path.read_bytes() for path in tmp_path.glob(".*.whole")] == [b"new"]
