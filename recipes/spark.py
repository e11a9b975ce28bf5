"""Tags a text with Spark: spark-submit recipes/spark.py RAW OUTPUT_FOLDER [PARTITIONS]"""

import sys
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

from pyspark import SparkContext

from urdutools import Pipeline

BATCH_LINES = 2000


def tag(pipeline: Pipeline, numbered: Iterable[tuple[str, int]]) -> Iterator[str]:
    """The pipeline travels as its settings, and each worker process loads the models once."""
    rows = iter(numbered)
    while batch := list(islice(rows, BATCH_LINES)):
        # Line numbers of the whole input give the same sentence ids as a single run.
        if conllu := pipeline.conllu("\n".join(line for line, _ in batch), first_line=batch[0][1] + 1):
            yield conllu.removesuffix("\n")  # Spark adds a line break.


def main(raw: str, output: str, partitions: int = 8) -> None:
    with SparkContext(appName="urdutools") as spark:
        # By default Hadoop also ends a line at a lone carriage return.
        spark._jsc.hadoopConfiguration().set("textinputformat.record.delimiter", "\n")
        lines = spark.textFile(raw, partitions).zipWithIndex()
        lines.mapPartitions(partial(tag, Pipeline())).saveAsTextFile(output)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], *map(int, sys.argv[3:]))
