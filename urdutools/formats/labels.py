"""Finds the column of a table that a user names."""

from urdutools.arrays.pieces import Pieces
from urdutools.errors import OptionError
from urdutools.formats.headers import plain_name
from urdutools.formats.table import CONLLU_FIELDS, Table, misc_key


def label_cell(table: Table, column: str | None) -> int:
    """The place in a row of the column that a user names, or numbers from 1."""
    layout = table.block.layout
    names = table.names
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
    if not table.form_cell < cell < layout.width:
        raise table.block.error(f"has no tags in column {max(cell + 1, 2)}; put a tab and a tag after each word", 0)
    return cell


def label_column(table: Table, column: str | None) -> Pieces:
    """The labels of one column or, joined by `|`, of several named with commas."""
    if column and "," in column:
        parts = [label_column(table, name).strings() for name in column.split(",")]
        return Pieces.of(
            [("|".join(cell for cell in row if cell != "_") or "_").encode() for row in zip(*parts, strict=True)]
        )
    cell = label_cell(table, column)
    if table.conllu and column and misc_key(column):
        return table.misc(misc_key(column))
    labels = table.cells(cell)
    if not labels.lengths.all():
        raise table.block.error(
            "the word has no tag; give it one", table.line_numbers[table.rows[labels.lengths.argmin()]]
        )
    return labels
