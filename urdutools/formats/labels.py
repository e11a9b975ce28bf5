"""Finds the column of a table that a user names."""

import re

from urdutools.arrays.pieces import Coded, Pieces
from urdutools.arrays.vocabulary import coded
from urdutools.errors import OptionError
from urdutools.formats.sniff import plain_name
from urdutools.formats.table import CONLLU_FIELDS, Table


def misc_key(column: str) -> str:
    """The key of MISC that a column name stands for, if any. Such keys start with a capital."""
    if column.lower() == "ner":
        return "NER"
    return column if re.fullmatch(r"[A-Z][A-Za-z0-9]*", column) and column.lower() not in CONLLU_FIELDS else ""


def label_cell(table: Table, column: str | None) -> int:
    """The place in a row of the column that a user names, or numbers from 1."""
    layout = table.block.layout
    names = CONLLU_FIELDS if table.conllu else layout.header
    if column is None:
        cell = CONLLU_FIELDS.index("upos") if table.conllu else layout.width - 1
    elif column.isdecimal():
        cell = int(column) - 1
    elif plain_name(column) in names:
        cell = names.index(plain_name(column))
    elif table.conllu and misc_key(column):
        cell = names.index("misc")
    else:
        known = f"one of {', '.join(names)}, or " if names else ""
        raise OptionError(f"{table.block.source} has no column named {column}; give {known}a number from 2")
    if not table.conllu < cell < layout.width:
        raise table.block.error(f"has no tags in column {max(cell + 1, 2)}; put a tab and a tag after each word", 0)
    return cell


def label_column(table: Table, column: str | None) -> Pieces:
    """The labels of one column or, joined by `|`, of several named with commas."""
    if column and "," in column:
        parts = [label_column(table, name).strings() for name in column.split(",")]
        return Pieces.of(
            [("|".join(cell for cell in row if cell != "_") or "_").encode() for row in zip(*parts, strict=True)]
        )
    labels = table.cells(label_cell(table, column))
    if table.conllu and column and (key := misc_key(column)):
        cells, ids = coded(labels)
        found = (re.search(rb"(?:^|\|)%b=([^|]+)" % key.encode(), cell) for cell in cells)
        return Coded([match[1] if match else b"O" for match in found], ids).pieces()
    if not labels.lengths.all():
        raise table.block.error(
            "the word has no tag; give it one", table.line_numbers[table.rows[labels.lengths.argmin()]]
        )
    return labels
