"""Parquet files with a document in each row, read and written a batch at a time."""

import io
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any

import numpy as np

from urdutools.errors import InputError, extra
from urdutools.formats.dumps.records import Numbered, Reading, Returned
from urdutools.formats.jsonentities import ENTITIES
from urdutools.formats.jsontext import DECODER
from urdutools.formats.misc import CONFIDENCE
from urdutools.streams.reader import source_name

pa = extra("pyarrow", "parquet")
pq = extra("pyarrow.parquet", "parquet")

_BATCH_ROWS = 256  # Few enough for long articles, and enough that short ones cost little for each batch.
_BUFFER_BYTES = 1 << 20  # Without a buffer, a row group's whole column is read at once.


class Shard:
    """A `DocumentTable`. Columns of bytes, such as audio, are in no record, but they are written back."""

    def __init__(self, path: str, reading: Reading) -> None:
        self.source = source_name(path)
        if path == "-" or (os.path.exists(path) and not os.path.isfile(path)):
            raise InputError("Parquet is read from its end, which a pipe does not allow; name a file", self.source)
        self._path = path
        self._on_read = reading.on_read
        self.sentences_key = reading.sentences_key
        with self._opened() as file:
            self.schema = file.schema_arrow
            self._row_count = file.metadata.num_rows
        self._partition = {key: value for key, value in reading.partition.items() if key not in self.schema.names}
        for key in self._partition:
            self.schema = self.schema.append(pa.field(key, pa.string()))
        self.columns = self.schema
        texts = {".".join(keys): keys for keys in _text_columns(self.schema)}
        if reading.field not in texts:
            remedy = f"give one of {', '.join(map(repr, texts))} to --field" if texts else "it has none of strings"
            raise InputError(f"has no column of text named {reading.field!r}; {remedy}", self.source)
        self.field = reading.field
        self.keys = texts[self.field]  # Those that lead to the text, through any structs.

    @contextmanager
    def _opened(self) -> Iterator[Any]:
        with open(self._path, "rb") as stream, self._read_errors():
            yield pq.ParquetFile(stream, buffer_size=_BUFFER_BYTES, pre_buffer=False)

    @contextmanager
    def _read_errors(self) -> Iterator[None]:
        try:
            yield
        except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
            cause = " ".join(str(error).split())
            raise InputError(f"cannot be read as Parquet: {cause}", self.source) from None

    def batches(self) -> Iterator[Any]:
        with self._opened() as file:
            for batch in file.iter_batches(_BATCH_ROWS, use_threads=False):
                for key, value in self._partition.items():
                    batch = batch.append_column(key, pa.array([value] * len(batch), pa.string()))
                yield batch

    def records(self) -> Iterator[Numbered]:
        names = [column.name for column in self.schema if not _holds_bytes(column.type)]
        size = os.path.getsize(self._path)
        number = 0
        with self._read_errors():
            for batch in self.batches():
                for values in zip(*(_values(batch[name]) for name in names), strict=True):
                    number += 1
                    record = dict(zip(names, values, strict=True))
                    if record.get(self.sentences_key) is None:
                        record.pop(self.sentences_key, None)
                    yield number, record
                if self._on_read:
                    self._on_read(size * len(batch) // self._row_count)

    def writer(self, stream: IO[bytes], adds_sentences: bool, again: bool) -> "_Writer":
        return _Writer(self, stream, adds_sentences)


def _text_columns(columns: Any) -> Iterator[tuple[str, ...]]:
    for column in columns:
        kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
        if pa.types.is_struct(kind):
            yield from ((column.name, *keys) for keys in _text_columns(kind))
        elif kind in (pa.string(), pa.large_string(), pa.string_view(), pa.null()):
            yield (column.name,)


def _holds_bytes(kind: Any) -> bool:
    if kind.num_fields:
        return any(_holds_bytes(kind.field(index).type) for index in range(kind.num_fields))
    return "binary" in str(kind)


def _values(column: Any) -> list[Any]:
    """As JSON can hold them. It has no times and no NaN."""
    if pa.types.is_temporal(column.type):
        column = column.cast(pa.string())
    values: list[Any] = column.to_pylist()
    if pa.types.is_floating(column.type):
        return [value if value is not None and np.isfinite(value) else None for value in values]
    return values


class _Writer:
    """Takes each row from its file again, so that every other column keeps its type and its values."""

    def __init__(self, first: Shard, stream: IO[bytes], adds_sentences: bool) -> None:
        self._first = first
        self._stream = stream
        self._adds_sentences = adds_sentences
        self._sentence: Any = None  # Its type, which the first one shows.
        self._waiting: list[Returned] = []  # Rows without text that came before that.
        self._file: Any = None
        self._shard: Shard | None = None
        self._batches: Iterator[Any] = iter(())
        self._held: Any = None  # Rows that have been read again, and not yet passed.
        self._passed = 0

    def write(self, rows: Returned) -> None:
        self._waiting.append(rows)
        if self._adds_sentences and self._sentence is None:
            self._sentence = sentence_type(rows.records, self._first.sentences_key)
            if self._sentence is None:
                return
        self._write_waiting()

    def close(self, whole: bool) -> None:
        if not whole:
            if self._file:
                self._file.is_open = False  # Or it would be given its footer when collected.
            return
        if self._sentence is None:
            self._sentence = pa.struct({"tokens": pa.list_(pa.string())})
        self._write_waiting()
        self._open()
        self._file.close()

    def _open(self) -> None:
        if self._file is None:
            schema = self._first.schema
            if self._adds_sentences:
                column = pa.field(self._first.sentences_key, pa.list_(self._sentence))
                place = schema.get_field_index(column.name)
                schema = schema.append(column) if place < 0 else schema.set(place, column)
                schema = schema.with_metadata(_still_true(schema.metadata or {}))
            self._file = pq.ParquetWriter(self._stream, schema)

    def _write_waiting(self) -> None:
        for rows in self._waiting:
            self._open()
            table = self._originals(rows.table, rows.numbers)
            columns = dict(zip(table.column_names, table.columns, strict=True))
            if self._adds_sentences:
                key = self._first.sentences_key
                columns[key] = read_column(rows.records, [key], pa.list_(self._sentence))
            else:
                outer, *inner = self._first.keys
                texts = read_column(rows.records, self._first.keys, pa.string())
                columns[outer] = _with_texts(columns[outer].combine_chunks(), inner, texts)
            self._file.write_table(pa.Table.from_arrays(list(columns.values()), schema=self._file.schema))
        self._waiting.clear()

    def _originals(self, shard: Shard, numbers: Sequence[int]) -> Any:
        if shard is not self._shard:
            self._shard = shard
            self._batches = shard.batches()
            self._held = pa.Table.from_batches([], shard.schema)
            self._passed = 0
        batches = self._held.to_batches()
        end = self._passed + len(self._held)
        while end < numbers[-1]:
            batches.append(next(self._batches))
            end += len(batches[-1])
            if end < numbers[0]:  # All these were dropped.
                batches.clear()
                self._passed = end
        table = pa.Table.from_batches(batches, shard.schema)
        places = np.array(numbers) - self._passed - 1
        self._held = table.slice(numbers[-1] - self._passed)
        self._passed = numbers[-1]
        runs = np.split(places, (np.diff(places) > 1).nonzero()[0] + 1)  # `take` lacks some types; slices have all.
        return pa.concat_tables(table.slice(run[0], len(run)) for run in runs)


def _still_true(metadata: dict[bytes, bytes]) -> dict[bytes, bytes]:
    """Spark trusts its own list of the columns, and would not see a new one."""
    return {key: value for key, value in metadata.items() if not key.startswith(b"org.apache.spark.sql")}


def sentence_type(records: Sequence[bytes], key: str) -> Any:
    for record in records:
        for sentence in DECODER.decode(record.decode())[key]:
            return pa.struct({name: pa.list_(_item_type(name)) for name in sentence})
    return None


def _item_type(name: str) -> Any:
    if name == ENTITIES:
        span = pa.list_(pa.int64())
        return pa.struct({"text": pa.string(), "label": pa.string(), "tokens": span, "characters": span})
    return pa.float64() if name.endswith(CONFIDENCE) else pa.string()


def read_column(records: Sequence[bytes], keys: Sequence[str], kind: Any) -> Any:
    """The values at these keys, parsed by Arrow, which makes no Python object for a token."""
    json = extra("pyarrow.json", "parquet")
    for key in reversed(keys):
        kind = pa.struct({key: kind})
    data = b"\n".join(records)
    table = json.read_json(
        io.BytesIO(data),
        json.ReadOptions(use_threads=False, block_size=len(data) + 1),
        json.ParseOptions(explicit_schema=pa.schema(kind), unexpected_field_behavior="ignore"),
    )
    column = table[0].combine_chunks()
    for key in keys[1:]:
        column = column.field(key)
    return column


def _with_texts(column: Any, keys: Sequence[str], texts: Any) -> Any:
    if not keys:
        return column if pa.types.is_null(column.type) else texts.cast(column.type)
    children = [column.field(index) for index in range(column.type.num_fields)]
    place = column.type.get_field_index(keys[0])
    children[place] = _with_texts(children[place], keys[1:], texts)
    return pa.StructArray.from_arrays(children, fields=list(column.type), mask=column.is_null())
