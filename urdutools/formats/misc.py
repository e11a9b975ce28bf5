"""Spells CoNLL-U's MISC column, which holds the annotations that have no field of their own."""

import re
from collections.abc import Sequence

import numpy as np

from urdutools.arrays.pieces import Coded, Column, Pieces, splice, where, windows
from urdutools.arrays.types import Mask
from urdutools.formats.table import CONLLU_FIELDS, Table
from urdutools.tokens import Annotation

MISC = CONLLU_FIELDS.index("misc")

_ESCAPES = {"\\": r"\\", " ": r"\s", "\t": r"\t", "|": r"\p", "\n": r"\n", "\r": r"\r"}
_UNSAFE = re.compile(r"[\\|\s]")


def escape(value: bytes) -> bytes:
    """A value as MISC can hold it, by the escapes that UD defines for SpacesAfter."""
    return _UNSAFE.sub(lambda match: _ESCAPES.get(match[0], f"\\u{ord(match[0]):04X}"), value.decode()).encode()


def misc_columns(items: Sequence[Annotation], existing: Pieces | None = None) -> list[Column]:
    """The columns that, joined, spell each token's MISC: what was there, and then the items, with `|` between.

    An item whose field is empty has its keys in its values.
    """
    if existing is None and len(items) == 1 and isinstance(items[0].values, Coded):
        # Most output has only this, and one column is the quickest to join.
        return [Coded([text or b"_" for text in _spelt(items[0], items[0].values)], items[0].values.ids)]

    parts = [_item_columns(item) for item in items]
    if existing is not None:
        present = (existing.lengths > 1) | (windows(existing.data, "u1").take(existing.starts) != ord("_"))
        parts.insert(0, ([existing.only(present)], present))
    columns, said = parts[0]  # `said`: whether each token has had an item so far.
    for more, present in parts[1:]:
        columns += [where(said & present, b"|"), *more]
        said = said | present
    return [*columns, where(~said, b"_")]


def _item_columns(item: Annotation) -> tuple[list[Column], Mask]:
    """The columns that spell `Key=value`, and whether each token has the item."""
    if isinstance(item.values, Coded):
        texts = _spelt(item, item.values)
        return [Coded(texts, item.values.ids)], np.array(list(map(bool, texts))).take(item.values.ids)
    present = item.values.lengths > 0
    return [where(present, item.field.encode() + b"="), item.values], present


def _spelt(item: Annotation, values: Coded) -> list[bytes]:
    """`Key=value` for each distinct value, and nothing for the blank one."""
    if not item.field:
        return list(values.values)
    key = item.field.encode() + b"="
    return [b"" if value == item.blank else key + escape(value) for value in values.values]


def without_keys(table: Table, keys: Sequence[str]) -> Table:
    """Drops an earlier run's values, so that a key is never there twice."""
    prefixes = tuple(f"{key}=".encode() for key in keys)
    if not any(prefix in table.data for prefix in prefixes):
        return table

    def cleared(cell: bytes) -> bytes:
        return b"|".join(item for item in cell.split(b"|") if not item.startswith(prefixes)) or b"_"

    cells = table.cells(MISC)
    old = cells.list()
    new = {cell: cleared(cell) for cell in set(old)}
    return table.rewritten(splice(table.data, (cells.starts, cells.ends, [Pieces.of([new[cell] for cell in old])])))
