"""The flat table that CSV, Excel and Parquet hold: a row for each token, with its document and sentence."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from urdutools.arrays.types import Index
from urdutools.formats.exports.collection import Collection
from urdutools.formats.exports.excerpt import Excerpt
from urdutools.formats.misc import CONFIDENCE

_FRACTION = re.compile(rb"[01](\.[0-9]+)?|")
_SURROGATE = re.compile(r"[\ud800-\udfff]")  # JSON's escapes and files' names can hold them, and UTF-8 cannot.


class Cells(NamedTuple):
    """A column: for each row the index of its value, which is None in an empty cell."""

    values: list[Any]
    ids: Index


class FlatTable:
    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        # The name of each column, and the type of its values.
        self.types: dict[str, type] = {"doc_id": str, "sent_id": str, "token_id": int, "form": str}
        self.types |= {name: float if self._holds_fractions(name) else str for name in collection.fields}
        for key in collection.metadata_keys:
            name = _encodable(key)
            while name in self.types:
                name = f"doc_{name}"
            self.types[name] = str

    def _holds_fractions(self, field: str) -> bool:
        values = (value for excerpt in self._collection for value in excerpt.field(field).values)
        return field.endswith(CONFIDENCE) and all(map(_FRACTION.fullmatch, values))

    def parts(self) -> Iterator[list[Cells]]:
        """The columns of a run of rows at a time."""
        return map(self._columns, self._collection)

    def _columns(self, excerpt: Excerpt) -> list[Cells]:
        sentences = excerpt.sentences
        places = np.arange(len(sentences)) - excerpt.bounds.take(sentences)
        documents = excerpt.document_starts.searchsorted(np.arange(len(sentences)), "right") - 1
        columns = [
            Cells([_encodable(document.id) for document in excerpt.documents], documents),
            Cells(excerpt.sentence_ids.strings(), sentences),
            Cells(list(range(1, places.max() + 2)), places),
            Cells([form.decode() for form in excerpt.forms.values], excerpt.forms.ids),
        ]
        for name in self._collection.fields:
            values, ids = excerpt.field(name)
            columns.append(Cells([self.types[name](value.decode()) if value else None for value in values], ids))
        for key in self._collection.metadata_keys:
            cells = [_encodable(document.metadata.get(key, "")) or None for document in excerpt.documents]
            columns.append(Cells(cells, documents))
        return columns


def _encodable(text: str) -> str:
    return _SURROGATE.sub("\N{REPLACEMENT CHARACTER}", text)
