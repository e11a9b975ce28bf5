import bz2
import gzip
import json
import lzma
import os
import signal
import subprocess
import threading
import time
from pathlib import Path

import pytest
from hypothesis import given, settings

from tests.helpers import DATA, ENV, NEWS, argv, rows, run, run_here, texts
from urdutools import normalize
from urdutools.pipeline import Job, Plan
from urdutools.script.spelling import Spelling
from urdutools.stages.segment.options import Segmenting
from urdutools.streams.blocks import Block, Layout
from urdutools.streams.reader import MAX_RECORD_BYTES

RECORDS = (
    '{"id": 1e5, "text": "كتاب \\"ہےاور\\"\\nدو", "z": [{"text": 1.10}]}\n\n{"text": ""}\n{"id":"a b","text":"تین"}\n'
)
OFFSETS = Job(Plan(Spelling(), tokenize=True, segmenting=Segmenting(), offsets=True))
linux = pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="needs /proc")


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    path = tmp_path_factory.mktemp("large") / "large.txt"
    path.write_text("".join(f"{number} {NEWS}" for number in range(6000)), "utf-8")
    return path


def test_any_number_of_jobs_gives_the_same_bytes(large):
    assert run("tag", "-j", 1, large) == run("tag", "-j", 3, large) == run("tag", "-j", 2, stdin=large.read_bytes())


def test_an_error_in_a_worker_names_its_line(large):
    lines = large.read_bytes().count(b"\n")
    assert f"line {lines + 1}: byte 0xFF" in run("normalize", "-j", 2, stdin=large.read_bytes() + b"\xff\n", status=1)


def started(large, target):
    """A command in mid-write, held there by a pipe that stays open, and its workers."""
    command = argv("tokenize", "-j", 2, "-o", target)
    process = subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=ENV,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # A background job inherits it as ignored.
    )
    process.stdin.write(large.read_bytes())
    process.stdin.flush()
    workers = list(map(int, Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()))
    assert len(workers) == 2
    return process, workers


def alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@linux
@pytest.mark.parametrize("victim", ["worker", "command", "terminate", "interrupt"])
def test_a_killed_run_fails_and_leaves_the_old_output(large, tmp_path, victim):
    target = tmp_path / "out"
    target.write_text("earlier")
    process, workers = started(large, target)
    pid, number = {
        "worker": (workers[0], signal.SIGKILL),
        "command": (process.pid, signal.SIGKILL),
        "terminate": (process.pid, signal.SIGTERM),
        "interrupt": (-process.pid, signal.SIGINT),
    }[victim]
    os.kill(pid, number)
    errors = process.communicate(large.read_bytes(), timeout=60)[1].decode()
    assert process.returncode != 0
    assert ("worker process died" in errors) if victim == "worker" else not errors
    assert target.read_text() == "earlier"
    assert victim == "command" or list(tmp_path.iterdir()) == [target]
    deadline = time.monotonic() + 20
    while any(map(alive, workers)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not any(map(alive, workers))


@pytest.mark.parametrize(("ending", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed_files(tmp_path, ending, module):
    source, target = tmp_path / f"in.txt.{ending}", tmp_path / f"out.{ending}"
    source.write_bytes(module.compress(NEWS.encode()))
    run_here("normalize", source, "-o", target)
    assert module.decompress(target.read_bytes()).decode() == normalize(NEWS)
    source.write_bytes(source.read_bytes()[:-12])
    assert f"in.txt.{ending}: line " in run_here("normalize", source, "-o", target, status=1)
    assert module.decompress(target.read_bytes()).decode() == normalize(NEWS)


def test_output_to_the_input_a_link_a_fifo_and_a_device(tmp_path):
    file, link, fifo = tmp_path / "file", tmp_path / "link", tmp_path / "fifo"
    file.write_text(NEWS, "utf-8")
    file.chmod(0o600)
    link.symlink_to(file)
    run("normalize", file, "-o", link)
    assert (link.is_symlink(), file.read_text("utf-8"), file.stat().st_mode & 0o777) == (True, normalize(NEWS), 0o600)
    os.mkfifo(fifo)
    received = []
    reader = threading.Thread(target=lambda: received.append(fifo.read_text("utf-8")), daemon=True)
    reader.start()
    run("normalize", file, "-o", fifo)
    reader.join(20)
    assert received == [run("normalize", file, "-o", "/dev/stdout")] == [normalize(NEWS)]


@linux
def test_a_full_disk():
    assert "/dev/full: No space" in run("normalize", "-o", "/dev/full", stdin=NEWS, status=1)


def test_jsonl_keeps_what_is_not_its_own():
    assert run_here("normalize", stdin=RECORDS) == RECORDS.replace("ك", "ک").replace("\n\n", "\n")
    tagged = run_here("tag", "--confidence", stdin=RECORDS)
    assert tagged.startswith(RECORDS.split("}\n")[0] + ',"sentences":')
    first, empty, _ = (json.loads(line)["sentences"] for line in tagged.splitlines())
    assert [sentence["tokens"] for sentence in first] == [["کتاب", '"', "ہے", "اور", '"'], ["دو"]]
    assert (first[0]["upos"][1], first[0]["UposConfidence"][1], empty) == ("PUNCT", 1, [])
    assert run_here("tag", "--confidence", stdin=tagged) == tagged


def test_jsonl_as_conllu():
    comments = [
        line
        for line in run_here("tokenize", "--to", "conllu", stdin=RECORDS).split("\n")
        if " id" in line or "_id" in line
    ]
    assert comments == [
        "# newdoc id = 1e5",
        "# sent_id = 1-1",
        "# sent_id = 1-2",
        "# newdoc id = a_b",
        "# sent_id = 4-1",
    ]


@pytest.mark.parametrize(
    "bad", ['{"text": "a"', "[1]", '{"body": "a"}', '{"text": 5}', '{"text": "\\ud800"}', "[" * 9999]
)
def test_a_bad_record_is_named(bad):
    assert "line 5: " in run_here("normalize", stdin=RECORDS + bad, status=1)


def test_skipping_saves_and_counts_bad_records(tmp_path):
    good = (DATA / "test.tsv").read_bytes()
    bad = [b"a\tb\tc\n\n", b"a\tX\n\xff\tY\n\n"]
    command = argv("tag", "--skip-bad", tmp_path / "bad")
    done = subprocess.run(command, input=good + bad[0] + good + bad[1], capture_output=True, check=True)
    assert done.stdout.decode() == run_here("tag", stdin=good * 2)
    assert (tmp_path / "bad").read_bytes() == b"".join(bad)
    assert b"skipped 2 bad records" in done.stderr


def test_an_endless_line_is_refused():
    assert "line 2: a line is over the limit" in run_here("tag", stdin=b"a b\n" + b"a " * MAX_RECORD_BYTES, status=1)


def test_offsets_lead_back_to_the_text_as_it_came():
    text = "ﺳﻼﻡ،بہـــت\N{NO-BREAK SPACE}كتاب ہےاور ﷲ۔ پاکستا ن"
    record = json.loads(run_here("tag", "--offsets", stdin=json.dumps({"text": f"😀\n{text}"})))
    spans = [map(int, span.split(":")) for sentence in record["sentences"] for span in sentence["TokenRange"]]
    assert [record["text"][slice(*span)] for span in spans] == [
        *("😀", "ﺳﻼﻡ", "،", "بہـــت", "كتاب", "ہے", "اور", "ﷲ", "۔", "پاکستا ن")
    ]


@settings(max_examples=100)
@given(texts)
def test_each_offset_holds_its_token(text):
    line = text.replace("\n", " ") + "\n"
    for row in rows(OFFSETS(Block(line.encode(), Layout("text"))).decode()):
        start, end = map(int, row[9].rpartition("TokenRange=")[2].split(":"))
        assert 0 <= start < end < len(line)
        if row[1].isascii() and row[1].isalnum() and line[start:end].isascii():
            assert line[start:end] == row[1]
