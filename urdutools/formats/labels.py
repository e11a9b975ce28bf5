"""Finds the column of a table that a user names."""

import re
from collections.abc import Collection

from urdutools.arrays.pieces import Pieces
from urdutools.errors import OptionError
from urdutools.formats.headers import TAG_NAMES, plain_name
from urdutools.formats.table import CONLLU_FIELDS, Table, misc_key

BLANK = "_"
# What pandas and a spreadsheet write where a tag was not found.
NOT_FOUND = ("NaN", "nan", "<NA>", "#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!")
NO_TAGS = (BLANK, *NOT_FOUND)
UNTAGGED = "the word has {} for its tag; tag it, or remove its sentence"
_OFTEN_BLANK = ("lemma", "feats", "deps", "misc")
_OTHER_LABEL_NAMES = {"ner", "feats", "predicted", "prediction"}
_NO_LABELS = re.compile(r"(remark|note|comment|lemma|gloss|translation|annotator|source|\w*confidence)s?|id")
# An editor of right-to-left text leaves these beside a tag in Latin letters.
_INVISIBLE = "\N{RIGHT-TO-LEFT MARK}\N{LEFT-TO-RIGHT MARK}\N{NO-BREAK SPACE}"
_FRACTION = re.compile(r"[01]\.[0-9]+")


def label_cell(table: Table, column: str | None) -> int:
    """The place in a row of the column that a user names, or numbers from 1."""
    layout = table.block.layout
    names = table.names
    if column is None:
        cell = CONLLU_FIELDS.index("upos") if table.conllu else _default_cell(table)
    elif column.isdecimal():
        cell = int(column) - 1
        if cell <= table.form_cell:
            raise OptionError(f"columns count from 1, and {table.block.source} has its words in {table.form_cell + 1}")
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


def _default_cell(table: Table) -> int:
    """The last column, unless the header shows that it holds something else."""
    names = table.names
    tag_names = [name for name in names[1:] if name in TAG_NAMES]
    if not tag_names:
        return table.block.layout.width - 1
    cell = max(place for place, name in enumerate(names) if name and not _NO_LABELS.fullmatch(name))
    if names[cell] not in TAG_NAMES | _OTHER_LABEL_NAMES:
        choice = f"{tag_names[-1]} or in {names[cell]}"
        raise OptionError(f"{table.block.source} may have its tags in {choice}; say which with --column")
    return cell


def unfit_labels(labels: Collection[str], column: str | None) -> str:
    """Why a file's distinct labels cannot be learnt or scored, if they cannot."""
    if set(labels) <= {BLANK}:
        return "holds no tagged words; see --column"
    if column is None and all(map(_FRACTION.fullmatch, labels)):
        return "has probabilities in its last column; name the column of tags with --column"
    return ""


def missing_tag(labels: Collection[str], field: str) -> str:
    """The label that stands for a missing tag, if there is one. Among features, `_` says that a word has none."""
    if field == "lemma":  # Any word can be one.
        return ""
    may_be_blank = field in _OFTEN_BLANK or any("=" in label for label in labels)
    return next((label for label in (NOT_FOUND if may_be_blank else NO_TAGS) if label in labels), "")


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
    if any(mark.encode() in table.data for mark in _INVISIBLE):
        labels = Pieces.of([label.strip(_INVISIBLE).encode() for label in labels.strings()])
    if not labels.lengths.all():
        raise table.block.error(
            "the word has no tag; give it one", table.line_numbers[table.rows[labels.lengths.argmin()]]
        )
    return labels
