import json
import lzma
import shutil
import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.helpers import DATA, ENV, NEWS, ROOT, installed_path, needs_engines, run

needs_parallel = pytest.mark.skipif(not shutil.which("parallel"), reason="no GNU parallel")

RECORDS = [{"id": number, "body": line} for number, line in enumerate(NEWS.splitlines())]
JSONL = "".join(json.dumps(record) + "\n" for record in RECORDS)
# Blank lines fill several blocks, and cost nothing to tag.
SPREAD = (" " * 999 + "\n") * 1200
INPUTS = {
    "text.txt": ((NEWS + SPREAD) * 2 + NEWS).encode(),
    "records.jsonl.xz": lzma.compress((JSONL + SPREAD + JSONL).encode()),
    "table.csv": f'id;body\r\n1;"{NEWS}"\r\n2;\r\n'.encode("utf-8-sig"),
    "folder/sport/a.txt": NEWS.encode(),
    "windows.txt": (DATA / "test.tsv").read_text("utf-8").replace("\n", "\r\n").encode("utf-16"),
}
FLAGS = {
    "table.csv": ["--field", "body"],
    "text.txt": ["--id-prefix", "a$b:"],
    "records.jsonl.xz": ["--field", "body", "--confidence"],
}


def engine(*command, cwd):
    env = ENV | {"PATH": installed_path(), "PYTHON": sys.executable, "PYSPARK_PYTHON": sys.executable}
    env["PYSPARK_SUBMIT_ARGS"] = (
        "--master local[2] -c spark.ui.enabled=false -c spark.driver.host=127.0.0.1 pyspark-shell"
    )
    return subprocess.run(command, cwd=cwd, env=env, capture_output=True, encoding="utf-8")


def parallel(folder, name, *flags):
    return engine(ROOT / "recipes/parallel.sh", name, "--block", "2M", "--", "-m", "upos", *flags, cwd=folder)


def spark(folder, name, *flags):
    done = engine(sys.executable, ROOT / "recipes/spark.py", name, "out", "2", "-m", "upos", *flags, cwd=folder)
    done.stdout = "".join(part.read_text("utf-8") for part in sorted(folder.glob("out/part-?????")))
    return done


@needs_parallel
def test_parallel_gives_the_output_of_a_single_run(tmp_path):
    (tmp_path / "raw.jsonl").write_text(JSONL, "utf-8")
    expected = run("tag", "-m", "upos", "--field", "body", stdin=JSONL)
    assert parallel(tmp_path, "raw.jsonl", "--field", "body").stdout == expected


@needs_engines
@pytest.mark.parametrize("name", INPUTS)
@pytest.mark.parametrize("recipe", [parallel, spark])
def test_the_output_is_that_of_a_single_run(tmp_path, recipe, name):
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_bytes(INPUTS[name])
    raw = name.partition("/")[0]
    done = recipe(tmp_path, raw, *FLAGS.get(name, []))
    assert done.returncode == 0, done.stderr
    assert done.stdout == run("tag", "-m", "upos", *FLAGS.get(name, []), raw, cwd=tmp_path)


@needs_engines
@pytest.mark.parametrize("recipe", [parallel, spark])
def test_a_bad_byte_stops_the_run_or_is_saved(tmp_path, recipe):
    (tmp_path / "raw.txt").write_bytes(NEWS.encode() + b"a\xff\n")
    done = recipe(tmp_path, "raw.txt")
    assert done.returncode
    assert f"raw.txt: line {len(NEWS.splitlines()) + 1}: byte 0xFF" in done.stderr
    shutil.rmtree(tmp_path / "out", ignore_errors=True)
    assert recipe(tmp_path, "raw.txt", "--skip-bad", "bad").stdout == run("tag", "-m", "upos", stdin=NEWS)
    assert (tmp_path / "bad.1").read_bytes() == b"a\xff\n"
    assert "could replace bad.1" in recipe(tmp_path, "raw.txt", "--skip-bad", "bad").stderr


@needs_engines
def test_parallel_takes_parquet_but_does_not_write_it(tmp_path):
    pq.write_table(pa.Table.from_pylist(RECORDS), tmp_path / "raw.parquet")
    assert "give --to jsonl" in parallel(tmp_path, "raw.parquet", "--field", "body").stderr
    flags = ["--field", "body", "--to", "jsonl"]
    assert parallel(tmp_path, "raw.parquet", *flags).stdout == run(
        "tag", "-m", "upos", *flags, tmp_path / "raw.parquet"
    )


@needs_engines
def test_a_file_that_cannot_be_read_is_saved(tmp_path):
    (tmp_path / "raw").mkdir()
    (tmp_path / "raw/a.txt").write_text(NEWS, "utf-8")
    (tmp_path / "raw/b.txt").write_bytes(b"a\xff\n")
    assert parallel(tmp_path, "raw", "--skip-bad", "bad").returncode == 0
    assert (tmp_path / "bad.0").read_bytes() == b"a\xff\n"


@needs_engines
def test_spark_writes_parquet_for_a_folder_of_it(tmp_path):
    for folder, records in (("raw/a", RECORDS[:2]), ("raw/b/c", RECORDS[2:])):
        (tmp_path / folder).mkdir(parents=True)
        pq.write_table(pa.Table.from_pylist(records), tmp_path / folder / "shard.parquet")
    (tmp_path / "raw/README.md").touch()
    done = spark(tmp_path, "raw", "--field", "body")
    assert done.returncode == 0, done.stderr
    assert "passed over 1 files" in done.stderr
    expected = run("tag", "-m", "upos", "--field", "body", stdin=JSONL).splitlines()
    assert pq.read_table(tmp_path / "out").sort_by("id").to_pylist() == list(map(json.loads, expected))
