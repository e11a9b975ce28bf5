"""What the tables of documents have in common, and how their rows travel as JSON records."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import IO, Any, NamedTuple, Protocol, TypeAlias

from urdutools.errors import InputError
from urdutools.streams.blocks import Block

# A row's line or number in its file, and its values by column.
Numbered: TypeAlias = tuple[int, dict[str, Any]]

_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=str)


def stop(record: bytes, error: InputError) -> None:
    raise error


@dataclass(frozen=True)
class Reading:
    """How to read a table."""

    field: str
    encoding: str
    sheet: str | None
    sentences_key: str
    written_back: bool
    on_bad: Callable[[bytes, InputError], None]  # Is given each bad row as it came. If it returns, reading goes on.
    on_read: Callable[[int], object] | None
    partition: dict[str, str | None]  # Columns that the folders above a Parquet file name, with their one value.


class Returned(NamedTuple):
    """Rows of one table that a command has answered, in their order."""

    table: Any
    numbers: Sequence[int]
    records: Sequence[bytes]


class TableWriter(Protocol):
    def write(self, rows: Returned) -> None: ...

    def close(self, whole: bool) -> None:
        """Unless the output is `whole`, it must not pass for a finished file."""


class DocumentTable(Protocol):
    """An open file with a document in each row."""

    source: str
    field: str  # The key of the text in its records.
    columns: object  # Tables can be written as one if these are equal.

    def records(self) -> Iterator[Numbered]: ...

    def writer(self, stream: IO[bytes], adds_sentences: bool, again: bool) -> TableWriter:
        """For rows of this table, and of those after it. With `again`, other writers will want them too."""


def blocks_of(records: Iterable[Numbered], empty: Block, size: int) -> Iterator[Block]:
    """Blocks like `empty`, of about `size` bytes. Blank lines put each record on the line that its number names."""
    lines: list[bytes] = []
    filled = 0
    first = empty.line  # The number of the first line.

    def block() -> Block:
        return replace(empty, data=b"\n".join([*lines, b""]), line=first)

    try:
        for number, values in records:
            lines += [b""] * (number - first - len(lines))
            lines.append(_ENCODER.encode(values).encode(errors="backslashreplace"))
            filled += len(lines[-1])
            if filled >= size:
                yield block()
                first += len(lines)
                lines.clear()
                filled = 0
    except InputError:
        yield block()  # As in any other format, what came before the bad row is answered.
        raise
    yield block()
