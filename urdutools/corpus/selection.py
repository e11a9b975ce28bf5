"""Chooses the columns that a conversion keeps, gives each a field, and maps their tags."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from urdutools.arrays.pieces import Coded, Pieces
from urdutools.arrays.vocabulary import coded
from urdutools.errors import InputError, OptionError
from urdutools.formats.conllu import ANNOTATION_FIELDS
from urdutools.formats.fields import are_confidences, filled_fields, likely_fields
from urdutools.formats.headers import plain_name
from urdutools.formats.labels import label_column
from urdutools.formats.misc import CONFIDENCE, blank_of, confidence_key, read_item
from urdutools.formats.registry import Format
from urdutools.formats.table import Table, is_digit, misc_key
from urdutools.formats.tagsets import ANY_TAG, Meaning, word_rows
from urdutools.script.keys import fold
from urdutools.tokens import Annotation, Tokens

_MOST_COLUMNS = 16_384  # As in Excel.
_TAG_FIELDS = ("upos", "xpos", "NER")  # What CoNLL-U gives to a format whose columns have no names.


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
        self.fields: list[str] = []  # Those of all the tables so far.
        self.left_out: dict[str, None] = {}  # What `to` has no place for, as an ordered set.
        self._to = to
        self._listed = bool(columns)
        self._tagset = tagset
        # For each file and layout, the columns that its first table settled.
        self._chosen: dict[tuple[str, tuple[str, ...], int], list[Wanted]] = {}
        self._by_place: list[str] | None = None  # The fields of the first table whose columns have no names.

    def tokens(self, table: Table, columns: Sequence[Wanted]) -> Tokens:
        """A table's forms, with the chosen columns as their annotations. `columns` are as this table names them."""
        forms = _column(table, columns[0].name) if columns else table.forms
        if table.conllu and not columns:
            annotations = self._filled_fields(table)
        else:
            annotations = [_annotation(table, column) for column in self._settled(table, columns)]
        if self._tagset:
            annotations = self._with_mapped(table, annotations, self._tagset)
        self._add_fields([annotation.field for annotation in annotations])
        return Tokens(bytes(forms.data), forms.starts, forms.ends, table.bounds, annotations=annotations)

    def fill(self, tokens: Tokens) -> None:
        """Gives tokens an annotation for each of `fields`, in that order."""
        firsts = np.zeros(len(tokens), np.intp)
        tokens.annotations = [
            tokens.annotation(field) or Annotation(field, Coded([blank_of(field)], firsts)) for field in self.fields
        ]

    def titles(self, table: Table, columns: Sequence[Wanted]) -> list[str]:
        """For the form and each of `fields`: its name in this table's header, or else that of the field."""
        kept = self._settled(table, columns)
        titles = {column.field: _spelt_title(table, column.name) for column in kept}
        if self._tagset:
            titles["upos"] = "upos"
        form = _spelt_title(table, columns[0].name if columns else "1")
        return [form, *(titles.get(field, field) for field in self.fields)]

    def _add_fields(self, fields: Sequence[str]) -> None:
        """A new field goes before those that follow it in its own table."""
        place = len(self.fields)
        for field in reversed(fields):
            if field in self.fields:
                place = self.fields.index(field)
            else:
                self.fields.insert(place, field)

    def _filled_fields(self, table: Table) -> list[Annotation]:
        filled = filled_fields(table)
        if np.count_nonzero(is_digit(table.grid.first_bytes)) > len(table):
            self.left_out["ranges and empty nodes"] = None
        if self._to.named:
            return filled
        self.left_out |= dict.fromkeys(each.field for each in filled if each.field not in _TAG_FIELDS)
        return [each for each in filled if each.field in _TAG_FIELDS]

    def _settled(self, table: Table, columns: Sequence[Wanted]) -> list[Wanted]:
        layout = (table.block.source, table.names, table.width)
        if layout not in self._chosen:
            every = [Wanted(str(number)) for number in range(2, table.width + 1)]
            chosen = self._with_fields(table, columns[1:] if columns else every)
            has_names = table.names and all(table.names)
            self._chosen[layout] = chosen if has_names and not columns else self._as_before(table, chosen)
        return self._chosen[layout]

    def _as_before(self, table: Table, chosen: list[Wanted]) -> list[Wanted]:
        """Columns that are told only by their places must hold the same things in every file."""
        fields = [column.field for column in chosen]
        if self._by_place is None:
            self._by_place = fields
        if fields != self._by_place and (self._to.named or not self._listed):
            now = ", ".join(["form", *fields])
            before = ", ".join(["form", *self._by_place])
            remedy = "convert it on its own, or name them as in --columns 1,2=xpos"
            raise table.block.error(f"its columns ({now}) differ from those before it ({before}); {remedy}", 0)
        return [Wanted(column.name, field) for column, field in zip(chosen, self._by_place, strict=True)]

    def _with_fields(self, table: Table, columns: Sequence[Wanted]) -> list[Wanted]:
        names = [column.name for column in columns]
        values = [set(_column(table, name).strings()) - {"_", ""} for name in names]
        settled = [column.field and _checked_field(column.field) for column in columns]
        titles = [_title(table, name) for name in names]
        if table.conllu:
            settled = [field or misc_key(title) for field, title in zip(settled, titles, strict=True)]
        if self._tagset and columns:
            last = _mapped_place(titles, values)
            settled[last] = settled[last] or "xpos"
        return list(map(Wanted, names, likely_fields(titles, values, settled)))

    def _with_mapped(
        self, table: Table, annotations: list[Annotation], tagset: Mapping[str, Meaning]
    ) -> list[Annotation]:
        tags = [each for each in annotations if not each.field.endswith(CONFIDENCE)]
        if not self._listed:
            tags = [each for each in tags if each.field == "xpos"]
        if not tags:
            raise InputError("has no tags to map", table.block.source)
        replaced = {"upos", confidence_key("upos")}
        if not self._to.named:  # Where fields have names, the old tags keep theirs.
            replaced |= {tags[-1].field, confidence_key(tags[-1].field)}
        kept = [each for each in annotations if each.field not in replaced]
        return [*kept, mapped_tags(table, tags[-1].pieces(), tagset)]


def _mapped_place(titles: Sequence[str], values: Sequence[set[str]]) -> int:
    """Which column a tagset maps: that named XPOS, or else the last that holds no confidences."""
    names = list(map(plain_name, titles))
    if "xpos" in names:
        return names.index("xpos")
    return max((place for place, each in enumerate(values) if not are_confidences(each)), default=0)


def mapped_tags(table: Table, tags: Pieces, tagset: Mapping[str, Meaning]) -> Annotation:
    """The UPOS of each of a table's tags."""
    values, ids = coded(tags)
    meanings = {"": "_", "_": "_"} | {tag: meaning.upos for tag, meaning in tagset.items()}
    new = [meanings.get(value.decode(), "").encode() for value in values]
    if b"" in new:
        token = (ids == new.index(b"")).argmax()
        cause = f"the tag {values[ids[token]].decode()!r} is not in the tagset; mend it, or give --map a file"
        raise table.block.error(cause, table.line_numbers[table.rows[token]])
    mapped = Coded(new, ids)
    if rows := word_rows(tagset):
        mapped = _with_word_rows(mapped, [value.decode() for value in values], table.forms, rows)
    return Annotation("upos", mapped)


def _with_word_rows(mapped: Coded, old_tags: list[str], forms: Pieces, rows: Mapping[tuple[str, str], str]) -> Coded:
    """A word matches in any spelling of its key. A row for its tag outranks one for any tag."""
    row_keys = fold([word for word, _ in rows])
    by_key = {(key, tag): new.encode() for key, ((_, tag), new) in zip(row_keys, rows.items(), strict=True)}
    types, type_ids = coded(forms)
    keys = fold([form.decode() for form in types])
    pairs, pair_ids = np.unique(type_ids.astype(np.intp) * len(old_tags) + mapped.ids, return_inverse=True)
    new_tags = []
    for pair in pairs.tolist():
        word, tag = divmod(pair, len(old_tags))
        new = mapped.values[tag]
        if old_tags[tag] not in ("", "_"):
            new = by_key.get((keys[word], old_tags[tag])) or by_key.get((keys[word], ANY_TAG), new)
        new_tags.append(new)
    distinct = coded(Pieces.of(new_tags))
    return Coded(distinct.values, distinct.ids.take(pair_ids))


def _column(table: Table, name: str) -> Pieces:
    names = list(map(plain_name, table.names))
    if not table.conllu:
        if name.isdecimal() and 0 < int(name) <= table.width:
            return table.cells(int(name) - 1)
        if plain_name(name) in names:
            return table.cells(names.index(plain_name(name)))
    is_form = plain_name(name) in ("form", *names[:1]) or (table.conllu and name == "2")
    if is_form:
        return table.forms
    if table.conllu and misc_key(name):
        return read_item(table, misc_key(name)).pieces()
    return label_column(table, name)


def _title(table: Table, name: str) -> str:
    if not name.isdecimal():
        return name
    return table.names[int(name) - 1] if 0 < int(name) <= len(table.names) else ""


def _spelt_title(table: Table, name: str) -> str:
    spellings = dict(zip(table.names, table.block.layout.titles, strict=False))
    return spellings.get(plain_name(_title(table, name)), name)


def _annotation(table: Table, column: Wanted) -> Annotation:
    values, ids = coded(_column(table, column.name))
    return Annotation(column.field, Coded([value or b"_" for value in values], ids), blank_of(column.field))


def _checked_field(field: str) -> str:
    if field.lower() not in ANNOTATION_FIELDS and not misc_key(field):
        raise OptionError(f"{field} is no CoNLL-U field, nor a MISC key, which starts with a capital")
    return misc_key(field) or field.lower()
