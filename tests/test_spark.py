import json
import os
import sys
from dataclasses import replace

import pyarrow as pa
import pytest

from tests.helpers import NEWS, needs_engines, run_here
from urdutools import InputError, OptionError, Pipeline
from urdutools.spark import tag, tag_batches

TEXTS = [*NEWS.splitlines(), NEWS, "", None, 'اس نے "a\\b" کہا\r\nہاں۔']
RECORDS = [{"id": number, "text": text} for number, text in enumerate(TEXTS)]


def single_run(*flags):
    lines = "\n".join(json.dumps({"text": text or ""}) for text in TEXTS)
    found = [json.loads(line)["sentences"] for line in run_here("tag", *flags, stdin=lines).splitlines()]
    return [None if text is None else sentences for text, sentences in zip(TEXTS, found, strict=True)]


def test_batches_get_the_sentences_of_a_single_run(monkeypatch):
    monkeypatch.setattr("urdutools.spark.BLOCK_BYTES", 300)
    batch = pa.RecordBatch.from_pylist(RECORDS)
    plan = replace(Pipeline(["upos", "ner"], confidence=True).plan, offsets=True)
    tagged = pa.Table.from_batches(tag_batches(plan, [batch[:3], batch[:0], batch[3:]]))
    assert tagged["id"].to_pylist() == list(range(len(TEXTS)))
    assert tagged["text"].to_pylist() == single_run("-m", "upos", "-m", "ner", "--confidence", "--offsets")


def test_a_bad_byte_is_an_error():
    batch = pa.record_batch({"text": pa.array([b"abc\xff"]).view(pa.string())})
    with pytest.raises(InputError, match="0xFF after 'abc'"):
        list(tag_batches(Pipeline("upos").plan, [batch]))


@needs_engines
@pytest.mark.filterwarnings("ignore")  # Spark leaves sockets to the collector.
@pytest.mark.parametrize("format", ["parquet", "json"])
def test_several_workers_agree_with_one_process(spark, tmp_path, format):
    nested = [(number, (text,)) for number, text in enumerate(TEXTS)]
    written = spark.createDataFrame(nested, "id long, translation struct<ur: string>")
    written.repartition(3).write.save(str(tmp_path / "in"), format)
    frame = spark.read.load(str(tmp_path / "in"), format)
    assert frame.rdd.getNumPartitions() > 1
    tagged = tag(frame, Pipeline(["upos", "morph", "ner"]), field="translation.ur", into="words", offsets=True)
    assert tagged.columns == ["id", "translation", "words"]
    found = [row.asDict(recursive=True)["words"] for row in sorted(tagged.collect())]
    assert found == single_run("-m", "upos", "-m", "morph", "-m", "ner", "--offsets")
    for options, cause in [({}, "no column 'text'"), ({"field": "id"}, "not strings"), ({"into": "ID"}, "already")]:
        with pytest.raises(OptionError, match=cause):
            tag(frame, **options)


@pytest.fixture(scope="module")
def spark():
    from pyspark.sql import SparkSession

    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    settings = {"spark.ui.enabled": False, "spark.driver.host": "127.0.0.1"}
    with SparkSession.builder.master("local[2]").config(map=settings).getOrCreate() as started:
        yield started
