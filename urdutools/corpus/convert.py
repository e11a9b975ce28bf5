"""Takes tables from one format to another, choosing columns, mapping tags and finding sentences on the way."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from urdutools.arrays.pieces import Coded, Pieces
from urdutools.arrays.vocabulary import coded
from urdutools.errors import InputError, OptionError
from urdutools.formats import conllu, plain, writer
from urdutools.formats.jsonl import Records
from urdutools.formats.labels import label_column, misc_key
from urdutools.formats.sniff import plain_name
from urdutools.formats.table import CONLLU_FIELDS, Table
from urdutools.formats.tagsets import Meaning, field_for
from urdutools.tokens import Annotation, Tokens

_FIELDS = CONLLU_FIELDS[2:-1]


class Converter:
    """`columns` are names or numbers, the form first; each may end in `=FIELD`. `tagset` maps the last of them."""

    def __init__(self, to: str, columns: Sequence[str], tagset: Mapping[str, Meaning] | None) -> None:
        self._to, self._columns, self._tagset, self.id_prefix = to, columns, tagset, ""
        self._chosen: list[tuple[str, str]] = []  # Each column's name in the input and its field.
        self._shape: tuple[bool, int] | None = None

    def __call__(self, table: Table) -> bytes:
        if table.conllu and self._to == "conllu" and not self._columns:
            mapped = [self._mapped(table, label_column(table, "xpos"))] if self._tagset else []
            return conllu.annotate(table, mapped)
        tokens, annotations = self._parts(table)
        if self._to in ("columns", "slash", "text"):
            return writer.write_text(tokens, annotations, tokens.bounds, self._to, table.block)
        text, lines = plain.as_text(tokens), table.source_lines(table.bounds[:-1]) - table.block.line
        if self._to == "conllu":
            return writer.write_text(text, annotations, lines, "conllu", replace(table.block, id_prefix=self.id_prefix))
        texts = text.texts.strings()
        objects = [json.dumps({"text": each}, ensure_ascii=False) for each in texts]
        records = Records(objects, [], [], texts, [False] * len(texts), "text")
        return records.with_sentences(text, writer.distinct(annotations), np.arange(len(texts)))

    def rows(self, table: Table) -> Iterator[Sequence[str]]:
        """For a spreadsheet: a header before the first table, a row a token, and an empty row after each sentence."""
        first = self._shape is None
        tokens, annotations = self._parts(table)
        if first:
            yield ["form", *(annotation.field for annotation in annotations)]
        columns = [tokens.forms.strings(), *(annotation.strings() for annotation in annotations)]
        for last, *cells in zip(tokens.last.tolist(), *columns, strict=True):
            yield from (cells, []) if last else (cells,)

    def _parts(self, table: Table) -> tuple[Tokens, list[Annotation]]:
        if self._shape is None:
            self._shape, self._chosen = (table.conllu, table.width), self._choose(table)
        elif self._shape != (table.conllu, table.width):
            raise table.block.error("its columns differ from those before it; convert it on its own", 0)
        forms = _column(table, self._columns[0] if self._columns else "form")
        annotations = [Annotation(field, _values(table, name), _blank(field)) for name, field in self._chosen]
        if self._tagset:
            if not annotations:
                raise InputError("has no tags to map", table.block.source)
            mapped = self._mapped(table, annotations[-1].pieces())
            # Where fields have names, the old tags keep theirs.
            kept = annotations[:-1] if self._to in ("columns", "slash") else annotations
            annotations = [*(annotation for annotation in kept if annotation.field != "upos"), mapped]
        return Tokens(bytes(forms.data), forms.starts, forms.ends, table.bounds), annotations

    def _choose(self, table: Table) -> list[tuple[str, str]]:
        if self._columns:
            wanted = [column.partition("=")[::2] for column in self._columns[1:]]
        elif table.conllu:
            offered = ("xpos",) if self._tagset else ("upos", "xpos") if self._to in ("columns", "slash") else _FIELDS
            wanted = [(name, name) for name in offered if set(label_column(table, name).list()) != {b"_"}]
            wanted = wanted[:1] if self._to == "slash" else wanted
        else:
            wanted = [(str(number), "") for number in range(2, table.width + 1)]
            wanted = wanted[-1:] if self._to == "slash" else wanted
        chosen: dict[str, str] = {}
        for name, field in reversed(wanted):
            if field and not (field.lower() in _FIELDS or misc_key(field)):
                raise OptionError(f"{field} is no CoNLL-U field, nor a MISC key, which starts with a capital")
            field = misc_key(field) or field.lower() or _field(table, name, not chosen, bool(self._tagset))
            chosen[name] = f"Column{len(wanted) + 1 - len(chosen)}" if field in ("", *chosen.values()) else field
        return list(reversed(chosen.items()))

    def _mapped(self, table: Table, tags: Pieces) -> Annotation:
        assert self._tagset
        values, ids = coded(tags)
        meanings = {"": "_", "_": "_"} | {tag: meaning.upos for tag, meaning in self._tagset.items()}
        new = [meanings.get(value.decode(), "").encode() for value in values]
        if b"" in new:
            token = (ids == new.index(b"")).argmax()
            cause = f"the tag {values[ids[token]].decode()!r} is not in the tagset; mend it, or give --map a file"
            raise table.block.error(cause, table.line_numbers[table.rows[token]])
        return Annotation("upos", Coded(new, ids))


def _column(table: Table, name: str) -> Pieces:
    names = CONLLU_FIELDS if table.conllu else table.block.layout.header
    if name.isdecimal() and not table.conllu and 0 < int(name) <= table.width:
        return table.cells(int(name) - 1)
    is_form = plain_name(name) in ("form", *names[:1]) or (table.conllu and name == "2")
    return table.forms if is_form else label_column(table, name)


def _values(table: Table, name: str) -> Coded:
    values, ids = coded(_column(table, name))
    return Coded([value or b"_" for value in values], ids)


def _field(table: Table, name: str, last: bool, mapped: bool) -> str:
    """A column's field: by its name, or else by its values. Only the last column is taken for tags of any kind."""
    names = CONLLU_FIELDS if table.conllu else table.block.layout.header
    title = "".join(names[int(name) - 1 : int(name)]) if name.isdecimal() else name
    if last and mapped:
        return "xpos"
    if title.lower() in _FIELDS or title.lower() == "ner" or (table.conllu and misc_key(title)):
        return misc_key(title) or title.lower()
    labels = set(_column(table, name).strings())
    field = field_for(labels - {"_", ""} or {"?"})
    return field if last or field != "xpos" else ""


def _blank(field: str) -> bytes:
    return b"O" if field == "NER" else b"_"
