"""Lays figures out as tables, to read or as TSV."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from urdutools.evaluation.scores import Figures, confusion_matrix
from urdutools.formats.cells import inert

# A header row and then the rows.
Grid: TypeAlias = list[Sequence[Any]]

SECTIONS = ("tags", "confusions", "matrix")
_COMMONEST = 20  # Confusions in the table, which fit a screen. JSON has them all.
_WORD_GROUPS = ("known", "unknown", "rare", "ambiguous", "unambiguous")


def _keyed(title: str, rows: Mapping[str, Mapping[str, Any]]) -> Grid:
    names = list(next(iter(rows.values())))
    return [[title, *names], *([key, *(row.get(name) for name in names)] for key, row in rows.items())]


def listed(rows: Sequence[Mapping[str, Any]]) -> Grid:
    return [list(rows[0]), *(list(row.values()) for row in rows)] if rows else []


def grids(figures: Figures, sections: Sequence[str]) -> Iterator[Grid]:
    if "interval" in figures:
        yield _summary(figures)
    if "known" in figures:
        yield _keyed("words", {name: figures[name] for name in _WORD_GROUPS})
    yield from (_keyed(name, figures[name]) for name in ("spans", "entities") if name in figures)
    if "tags" in sections:
        yield _keyed("tag", {**figures["tags"], "(macro)": figures["macro"], "(weighted)": figures["weighted"]})
    if "confusions" in sections:
        yield listed(figures["confusions"][:_COMMONEST])
    if "matrix" in sections:
        rows = zip(figures["tags"], confusion_matrix(figures).tolist(), strict=True)
        yield [["gold\\predicted", *figures["tags"]], *([tag, *row] for tag, row in rows)]
    yield listed(figures.get("mistakes", []))


def _summary(figures: Figures) -> Grid:
    grid: Grid = [
        ["measure", "value", "95% from", "to"],
        ["accuracy", figures["accuracy"], *figures["interval"]],
        ["sentence accuracy", figures["sentence_accuracy"], None, None],
        ["tokens", figures["tokens"], None, None],
        ["sentences", figures["sentences"], None, None],
        ["macro F1", figures["macro"]["f1"], None, None],
        ["weighted F1", figures["weighted"]["f1"], None, None],
    ]
    if other := figures.get("compared"):
        grid += [
            ["other accuracy", other["accuracy"], None, None],
            ["difference", other["difference"], *other["interval"]],
            ["p", f"{other['p']:.4f}", None, None],
        ]
    return grid


def as_table(tables: Iterable[Grid]) -> str:
    blocks = []
    for grid in filter(None, tables):
        cells = [[_text(cell) for cell in row] for row in grid]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        first_row = grid[1] if len(grid) > 1 else grid[0]
        pads = [str.ljust if isinstance(cell, str) else str.rjust for cell in first_row]
        rows = (
            "  ".join(pad(cell, width) for pad, cell, width in zip(pads, row, widths, strict=True)) for row in cells
        )
        blocks.append("".join(f"{row.rstrip()}\n" for row in rows))
    return "\n".join(blocks)


def as_tsv(tables: Iterable[Grid]) -> str:
    blocks = []
    for grid in filter(None, tables):
        text = io.StringIO()
        rows = ([inert(cell) if isinstance(cell, str) else _text(cell) for cell in row] for row in grid)
        csv.writer(text, "excel-tab", lineterminator="\n").writerows(rows)
        blocks.append(text.getvalue())
    return "\n".join(blocks)


def _text(cell: Any) -> str:
    if cell is None:
        return ""
    return f"{cell:.2f}" if isinstance(cell, float) else str(cell)
