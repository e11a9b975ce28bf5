"""Makes tables out of rows of strings: those of a spreadsheet, of tagged JSONL or of tokenized text."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

import numpy as np

from urdutools.formats.table import Table, parse_rows
from urdutools.streams.blocks import Block, Layout

# A row's number in its file, from 1, and its cells.
Row: TypeAlias = tuple[int, list[str]]

_BATCH_ROWS = 50_000  # A table ends with the first sentence past this many rows, which bounds memory.


def tables_of(rows: Iterable[Row], names: Sequence[str], source: str) -> Iterator[Table]:
    """An empty row ends a sentence, and any other has a cell for each name."""
    layout = Layout("columns", multiline=True, width=len(names), header=tuple(names))
    batch: list[Row] = []
    for number, cells in rows:
        batch.append((number, cells))
        if not cells and len(batch) > _BATCH_ROWS:
            yield _table(batch, layout, source)
            batch = []
    yield _table([*batch, (0, [])], layout, source)


def _table(rows: Sequence[Row], layout: Layout, source: str) -> Table:
    # A cell may hold tabs and line breaks, which a table's cannot.
    lines = ["\t".join([" ".join(cell.split()) or "_" for cell in cells]) + "\n" for _, cells in rows]
    block = Block("".join(lines).encode(errors="replace"), layout, source)
    return parse_rows(block, np.array([number - block.line for number, _ in rows]))
