"""Reads and spells CoNLL-U's MISC column, which holds the annotations that have no field of their own."""

import re
from collections.abc import Sequence

import numpy as np

from urdutools.arrays.pieces import Coded, Column, Pieces, splice, where, windows
from urdutools.arrays.types import Mask
from urdutools.arrays.vocabulary import coded
from urdutools.formats.table import CONLLU_FIELDS, Table
from urdutools.tokens import Annotation

MISC = CONLLU_FIELDS.index("misc")
CONFIDENCE = "Confidence"
_KEYLESS = "Unnamed"  # The key that a conversion gives to the items that have none.

_ESCAPES = {"\\": r"\\", " ": r"\s", "\t": r"\t", "|": r"\p", "\n": r"\n", "\r": r"\r"}
_UNSAFE = re.compile(r"[\\|\s]")
_UNESCAPES = {spelt: character for character, spelt in _ESCAPES.items()}
_ESCAPED = re.compile(r"\\[\\stpnr]|\\u[0-3][0-9A-F]{3}")  # No white space lies above U+3FFF.


def confidence_key(field: str) -> str:
    return field.capitalize() + CONFIDENCE


def blank_of(field: str) -> bytes:
    """The value of a token that has none."""
    return b"O" if field == "NER" else b"_"


def read_items(table: Table) -> list[Annotation]:
    """An annotation for each key in a table's MISC."""
    cells, ids = coded(table.cells(MISC))
    values: dict[str, list[bytes]] = {}
    for index, cell in enumerate(cells):
        items = cell.decode().split("|")
        keyless = "|".join(item for item in items if "=" not in item and item not in ("", "_"))
        for item in (*items, f"{_KEYLESS}={keyless}"):
            key, _, value = item.partition("=")
            key = key[:1].upper() + key[1:]  # In lower case it could pass for a field.
            if key and value:
                if key not in values:
                    values[key] = [blank_of(key)] * len(cells)
                values[key][index] = _unescape(value).encode()
    return [Annotation(key, Coded(each, ids), blank_of(key)) for key, each in values.items()]


def read_item(table: Table, key: str) -> Annotation:
    blank = Annotation(key, Coded([blank_of(key)], np.zeros(len(table), np.intp)))
    return next((item for item in read_items(table) if item.field == key), blank)


def _unescape(value: str) -> str:
    """Undoes `escape`, except for what no cell of a table can hold."""

    def character(match: re.Match[str]) -> str:
        meant = _UNESCAPES.get(match[0]) or chr(int(match[0][2:], 16))
        return match[0] if meant in "\t\n\r" else meant

    return _ESCAPED.sub(character, value)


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
