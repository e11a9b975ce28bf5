"""Tags with Spark: spark-submit recipes/spark.py RAW OUTPUT_FOLDER [PARTITIONS] [URDU-TAG FLAG...]

Parquet goes through Spark's own reader, and is written as Parquet. Spark's readers of the other formats replace bad
bytes or change records, so urdutools reads those, and the parts in order are what urdu-tag would write.
"""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
from pyspark import StorageLevel
from pyspark.sql import DataFrame, SparkSession

from urdutools.cli import shards, tag
from urdutools.cli.common import options
from urdutools.cli.common.failure import Command
from urdutools.errors import OptionError
from urdutools.pipeline import Job, Plan
from urdutools.spark import tag_by_plan

DEFAULT_PARTITIONS = 8
_NOT_FOR_PARQUET = ("skip_bad", "id_prefix", "sheet", "blank_lines")


def holds_parquet(raw: str) -> bool:
    return raw.rstrip("/").endswith(".parquet") or any(Path(raw).rglob("*.parquet"))


def read_parquet(spark: SparkSession, raw: str) -> DataFrame:
    """Of a local folder, the shards at any depth. A subfolder such as topic=sport gives a column."""
    if not os.path.isdir(raw):
        return spark.read.parquet(raw, mergeSchema=True)
    folder = Path(raw).absolute()
    files = sorted(path for path in folder.rglob("[!._]*") if path.is_file())
    parquet_files = [str(path) for path in files if path.suffix == ".parquet"]
    if others := len(files) - len(parquet_files):
        options.say(f"passed over {others} files in {raw} that are not Parquet")
    return spark.read.option("basePath", str(folder)).parquet(*parquet_files, mergeSchema=True)


def tag_parquet(spark: SparkSession, plan: Plan, io: dict[str, Any], output: str, partitions: int) -> None:
    frame = read_parquet(spark, *io["files"])
    if frame.rdd.getNumPartitions() < partitions:
        frame = frame.repartition(partitions)
    tag_by_plan(frame, plan, io["field"], io["sentences_key"]).write.parquet(output)


def tag_blocks(spark: SparkSession, plan: Plan, io: dict[str, Any], output: str, partitions: int) -> None:
    """One task reads, which is the quick part, and a shuffle gives each partition a run of its blocks."""
    words = click.get_current_context().obj

    def read(_: object) -> Iterator[tuple[int, shards.Task]]:
        with tag.command.make_context("urdu-tag", list(words)):
            yield from enumerate(shards.cut(plan, io))

    tasks = spark.sparkContext.parallelize([None], 1).flatMap(read).persist(StorageLevel.DISK_ONLY)
    count = tasks.count()
    spread = tasks.repartitionAndSortWithinPartitions(partitions, lambda number: number * partitions // count)
    outputs = spread.values().map(shards.Task.run).filter(bool)
    outputs.map(lambda data: data.removesuffix(b"\n")).saveAsTextFile(output)  # Spark adds a line break.


def run(output: str, partitions: int, flags: dict[str, Any]) -> None:
    plan, io = shards.read_flags(flags)
    (raw,) = io["files"]
    is_parquet = plan.to is None and (holds_parquet(raw) or io["formats"] == ("parquet",))
    if is_parquet:
        if given := [name for name in _NOT_FOR_PARQUET if io[name]]:
            raise OptionError(f"--{given[0].replace('_', '-')} has no effect from Parquet to Parquet; drop it")
    else:
        if "://" in raw:
            raise OptionError("only Parquet is read from a URL; for the rest use urdutools.spark, or mount the files")
        next(shards.cut(plan, io), None)  # So that a wrong file or flag fails here, in one line.
        # Workers have another working directory.
        io["files"] = (os.path.abspath(raw),)
        io["skip_bad"] = io["skip_bad"] and os.path.abspath(io["skip_bad"])
    Job(plan)  # Likewise for a wrong model.
    with SparkSession.builder.appName("urdutools").getOrCreate() as spark:
        write = tag_parquet if is_parquet else tag_blocks
        write(spark, plan, io, output, partitions)


def main(arguments: list[str]) -> None:
    if len(arguments) < 2:
        sys.exit(__doc__)
    raw, output, *flags = arguments
    partitions = int(flags.pop(0)) if flags and flags[0].isdigit() else DEFAULT_PARTITIONS
    words = [*flags, "--", raw]
    command = Command("spark", params=tag.command.params, callback=lambda **flags: run(output, partitions, flags))
    command.main(words, prog_name="spark.py", obj=words)


if __name__ == "__main__":
    main(sys.argv[1:])
