"""Tags a column of a Spark DataFrame, an Arrow batch at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from json.encoder import encode_basestring
from typing import TYPE_CHECKING, Any

from urdutools.api import Pipeline
from urdutools.errors import InputError, OptionError, extra
from urdutools.formats.dumps.shards import read_column, sentence_type
from urdutools.pipeline import Job, Plan
from urdutools.streams.blocks import Block, Layout
from urdutools.streams.reader import BLOCK_BYTES

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

__all__ = ["tag"]

pa = extra("pyarrow", "spark")
pc = extra("pyarrow.compute", "spark")

_SENTENCES = Layout.sentences_key
_SAMPLE = "گھر"
_job = lru_cache(maxsize=1)(Job)  # A worker loads the models once.


def tag(
    frame: "DataFrame",
    pipeline: Pipeline | None = None,
    *,
    field: str = "text",
    into: str = _SENTENCES,
    offsets: bool = False,
) -> "DataFrame":
    """The frame with one more column, `into`: the sentences of `field`, as `urdu-tag` writes them in JSONL."""
    if pipeline is not None and not isinstance(pipeline, Pipeline):
        raise OptionError(f"a Pipeline is needed, not {type(pipeline).__name__}; name the text's column with field=")
    plan = (pipeline or Pipeline()).plan
    return tag_by_plan(frame, replace(plan, offsets=offsets or plan.offsets), field, into)


def tag_by_plan(frame: "DataFrame", plan: Plan, field: str, into: str = _SENTENCES) -> "DataFrame":
    from pyspark.errors import AnalysisException
    from pyspark.sql.pandas.types import from_arrow_type
    from pyspark.sql.types import StringType, StructField, StructType

    if into.lower() in map(str.lower, frame.columns):
        raise OptionError(f"the frame has a column {into!r} already; drop it, or give the new one another name")
    path = "`{}`".format(field.replace("`", "``")) if field in frame.columns else field  # Else a dot means nesting.
    try:
        with_texts = frame.withColumn(into, frame[path])
    except AnalysisException:
        raise OptionError(
            f"there is no column {field!r}; give one of {', '.join(frame.columns)} as the field"
        ) from None
    text_type = with_texts.schema[into].dataType
    if not isinstance(text_type, StringType):
        raise OptionError(f"the column {field!r} holds {text_type.simpleString()}, not strings")
    schema = StructType([*frame.schema, StructField(into, from_arrow_type(sentences_type(plan)))])
    return with_texts.mapInArrow(partial(tag_batches, plan), schema)


def tag_batches(plan: Plan, batches: Iterable[Any]) -> Iterator[Any]:
    """The Arrow batches, with the texts of their last column replaced by sentences. A null stays null."""
    list_type = sentences_type(plan)
    for batch in batches:
        last = batch.num_columns - 1
        for block in _blocks(batch.column(last)):
            rows = batch.slice(block.line - 1, block.lines)
            sentences = read_column([_job(plan)(block)], [_SENTENCES], list_type)
            sentences = pc.if_else(rows.column(last).is_null(), pa.scalar(None, list_type), sentences)
            yield rows.set_column(last, batch.schema.names[last], sentences)


def _blocks(texts: Any) -> Iterator[Block]:
    """A JSONL record for each text."""
    try:
        lines = [f'{{"text":{encode_basestring(text or "")}}}\n' for text in texts.to_pylist()]
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode()[-40:]
        raise InputError(f"byte 0x{error.object[error.start]:02X} after {before!r} is not UTF-8") from None
    if lines:
        yield from Block("".join(lines).encode(), Layout("jsonl")).cut(BLOCK_BYTES)


def sentences_type(plan: Plan) -> Any:
    """Spark needs it before it has seen a row. The plan alone decides it, so one word shows it."""
    (block,) = _blocks(pa.array([_SAMPLE]))
    return pa.list_(sentence_type([_job(plan)(block)], _SENTENCES))
