"""Chooses the columns that a conversion keeps, gives each a field, and maps their tags."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from urdutools.arrays.pieces import Coded, Pieces
from urdutools.arrays.vocabulary import coded
from urdutools.errors import InputError, OptionError
from urdutools.formats.conllu import ANNOTATION_FIELDS
from urdutools.formats.labels import label_column
from urdutools.formats.registry import Format
from urdutools.formats.sniff import plain_name
from urdutools.formats.table import Table, misc_key
from urdutools.formats.tagsets import Meaning, field_for
from urdutools.tokens import Annotation, Tokens

_MOST_COLUMNS = 16_384  # As in Excel.


class Wanted(NamedTuple):
    """A column of the input."""

    name: str  # Or its number, from 1.
    field: str = ""  # The CoNLL-U field or MISC key that it fills, if that is settled.


def parse_columns(listed: str) -> list[Wanted]:
    """Reads a list such as `2,lemma,5=xpos`."""
    columns = []
    for item in map(str.strip, listed.split(",")):
        if not item or (item.isdecimal() and not 0 < int(item) <= _MOST_COLUMNS):
            raise OptionError("--columns takes names, or numbers from 1, with commas between")
        name, _, field = item.partition("=")
        columns.append(Wanted(name, field))
    return columns


class Selection:
    """`columns` start with the form; if there are none, all that `to` can hold are kept. `tagset` maps the last."""

    def __init__(self, to: Format, columns: Sequence[Wanted], tagset: Mapping[str, Meaning] | None) -> None:
        self._to = to
        self._columns = columns
        self._tagset = tagset
        # The first table settles these.
        self._shape: tuple[bool, int] | None = None
        self._chosen: list[Wanted] = []

    def tokens(self, table: Table) -> Tokens:
        """A table's forms, with the chosen columns as their annotations."""
        shape = (table.conllu, table.width)
        if self._shape is None:
            self._shape = shape
            self._chosen = self._with_fields(table, self._columns[1:] if self._columns else self._usual_columns(table))
        elif shape != self._shape:
            raise table.block.error("its columns differ from those before it; convert it on its own", 0)

        forms = _column(table, self._columns[0].name if self._columns else "form")
        annotations = [_annotation(table, column) for column in self._chosen]
        if self._tagset:
            if not annotations:
                raise InputError("has no tags to map", table.block.source)
            mapped = mapped_tags(table, annotations[-1].pieces(), self._tagset)
            # Where fields have names, the old tags keep theirs.
            kept = annotations if self._to.named else annotations[:-1]
            annotations = [*(annotation for annotation in kept if annotation.field != mapped.field), mapped]
        return Tokens(bytes(forms.data), forms.starts, forms.ends, table.bounds, annotations=annotations)

    def _usual_columns(self, table: Table) -> list[Wanted]:
        if not table.conllu:
            columns = [Wanted(str(number)) for number in range(2, table.width + 1)]
            return columns[-1:] if self._to.one_tag else columns
        fields = ANNOTATION_FIELDS if self._to.named else ("upos", "xpos")
        if self._tagset:
            fields = ("xpos",)
        columns = [Wanted(field, field) for field in fields if set(label_column(table, field).list()) != {b"_"}]
        return columns[:1] if self._to.one_tag else columns

    def _with_fields(self, table: Table, columns: Sequence[Wanted]) -> list[Wanted]:
        """Goes from right to left, so that of two columns which fit one field the later gets it."""
        fields: dict[str, str] = {}
        for name, field in reversed(columns):
            if field:
                field = _checked_field(field)
            elif self._tagset and not fields:
                field = "xpos"
            else:
                field = _likely_field(table, name, last=not fields)
            if not field or field in fields.values():
                field = f"Column{len(columns) + 1 - len(fields)}"
            fields[name] = field
        return [Wanted(name, field) for name, field in reversed(fields.items())]


def mapped_tags(table: Table, tags: Pieces, tagset: Mapping[str, Meaning]) -> Annotation:
    """The UPOS of each of a table's tags."""
    values, ids = coded(tags)
    meanings = {"": "_", "_": "_"} | {tag: meaning.upos for tag, meaning in tagset.items()}
    new = [meanings.get(value.decode(), "").encode() for value in values]
    if b"" in new:
        token = (ids == new.index(b"")).argmax()
        cause = f"the tag {values[ids[token]].decode()!r} is not in the tagset; mend it, or give --map a file"
        raise table.block.error(cause, table.line_numbers[table.rows[token]])
    return Annotation("upos", Coded(new, ids))


def _column(table: Table, name: str) -> Pieces:
    if name.isdecimal() and not table.conllu and 0 < int(name) <= table.width:
        return table.cells(int(name) - 1)
    is_form = plain_name(name) in ("form", *table.names[:1]) or (table.conllu and name == "2")
    return table.forms if is_form else label_column(table, name)


def _annotation(table: Table, column: Wanted) -> Annotation:
    values, ids = coded(_column(table, column.name))
    blank = b"O" if column.field == "NER" else b"_"
    return Annotation(column.field, Coded([value or b"_" for value in values], ids), blank)


def _checked_field(field: str) -> str:
    if field.lower() not in ANNOTATION_FIELDS and not misc_key(field):
        raise OptionError(f"{field} is no CoNLL-U field, nor a MISC key, which starts with a capital")
    return misc_key(field) or field.lower()


def _likely_field(table: Table, name: str, last: bool) -> str:
    """A column's field: by its title, or else by its values. Only the last column is taken for tags of any kind."""
    title = name
    if name.isdecimal():
        title = table.names[int(name) - 1] if 0 < int(name) <= len(table.names) else ""
    if title.lower() in (*ANNOTATION_FIELDS, "ner") or (table.conllu and misc_key(title)):
        return misc_key(title) or title.lower()
    labels = set(_column(table, name).strings()) - {"_", ""}
    field = field_for(labels) if labels else "xpos"
    return field if last or field != "xpos" else ""
