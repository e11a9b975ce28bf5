"""Makes tables out of rows of strings: those of a spreadsheet, of tagged JSONL or of tokenized text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

import numpy as np

from urdutools.formats.table import Table, parse_rows
from urdutools.streams.blocks import Block, Layout

# A row's number in its file, from 1, and its cells.
Row: TypeAlias = tuple[int, list[str]]

_BATCH_ROWS = 50_000  # A table ends with the first sentence past this many rows, which bounds memory.
_BREAK = re.compile(r"[\t\n\r]+")  # A spreadsheet's cell may hold these, which a table's cannot.


def tables_of(rows: Iterable[Row], names: Sequence[str], source: str) -> Iterator[Table]:
    """An empty row ends a sentence, and any other has a cell for each name."""
    batch: list[Row] = []
    for number, cells in rows:
        batch.append((number, cells))
        if not cells and len(batch) > _BATCH_ROWS:
            yield table_of_rows(batch, names, source)
            batch = []
    yield table_of_rows(batch, names, source)


def table_of_rows(rows: Sequence[Row], names: Sequence[str], source: str) -> Table:
    layout = Layout("columns", multiline=True, width=len(names), header=tuple(names))
    rows = [*rows, (0, [])]
    lines = ["\t".join([_BREAK.sub(" ", cell).strip() or "_" for cell in cells]) + "\n" for _, cells in rows]
    block = Block("".join(lines).encode(errors="replace"), layout, source)
    return parse_rows(block, np.array([number - block.line for number, _ in rows]))
