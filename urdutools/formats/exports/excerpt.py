"""All that an export needs of one block: its tokens' columns, its sentences and its documents."""

import pickle
import re
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from urdutools.arrays.pieces import Coded, Pieces, weave
from urdutools.arrays.types import Index, Mask
from urdutools.arrays.vocabulary import coded
from urdutools.formats.conllu import sentence_ids
from urdutools.formats.documents import Origin
from urdutools.formats.entities import Entities, find_entities
from urdutools.formats.fields import as_key, filled_fields, own_field
from urdutools.formats.misc import blank_of, confidence_key
from urdutools.formats.table import Table
from urdutools.tokens import Annotation, Tokens

_COMMENT = re.compile(rb"^# ?(sent_id|newdoc|meta::[^=\n]+?)(?: id)? ?(?:= ?(.*))?$", re.MULTILINE)


class Document(NamedTuple):
    start: int  # Its first sentence in the excerpt.
    id: str
    metadata: dict[str, str]
    continued: bool = False  # It began in an earlier excerpt.


@dataclass
class Excerpt:
    """Sentence `i` is tokens `bounds[i]` up to `bounds[i + 1]`. There is at least one."""

    source: str
    line: int  # Where its first sentence starts in the source.
    forms: Coded
    fields: dict[str, Coded]  # A token that has no value has an empty one.
    bounds: Index
    sentence_ids: Pieces
    documents: list[Document]

    @property
    def sentences(self) -> Index:
        """Each token's sentence."""
        return np.arange(len(self.bounds) - 1).repeat(np.diff(self.bounds))

    @property
    def last(self) -> Mask:
        """Whether each token ends its sentence."""
        return np.diff(self.sentences, append=-1) != 0

    @property
    def document_starts(self) -> Index:
        """Each document's first token."""
        return self.bounds.take([document.start for document in self.documents])

    def field(self, name: str) -> Coded:
        """A field may be missing from some excerpts of a collection."""
        blank = blank_of(name).strip(b"_")
        return self.fields.get(name) or Coded([blank], np.zeros(self.bounds[-1], np.intp))

    def entities(self) -> Entities:
        return find_entities(self.field("NER"), self.last)

    def with_ids_as(self, dtype: type[np.integer]) -> "Excerpt":
        fields = {name: Coded(values, ids.astype(dtype)) for name, (values, ids) in self.fields.items()}
        return replace(self, forms=Coded(self.forms.values, self.forms.ids.astype(dtype)), fields=fields)


def packed(tokens: Tokens, origin: Origin, table: Table | None = None) -> bytes:
    """The tokens' excerpt, as `Collection` reads it. `table` is the one that they were read from, if any."""
    if not len(tokens):
        return b""
    ids = weave(*sentence_ids(origin))
    documents = _documents(origin)
    if table is not None and origin.documents is None:
        ids, documents = _as_table_says(table, ids)
    # A document with no name of its own is named for where it starts.
    lines = origin.lines()
    prefix = origin.block.id_prefix
    documents = [each._replace(id=each.id or f"{prefix}{lines[each.start]}") for each in documents]
    source = origin.block.source
    excerpt = Excerpt(source, int(lines[0]), coded(tokens.forms), _fields(tokens), tokens.bounds, ids, documents)
    return pickle.dumps(excerpt.with_ids_as(np.int32))  # That halves what is set aside.


def _fields(tokens: Tokens) -> dict[str, Coded]:
    """What a table came with, and then the annotations. A confidence goes with the tag that it rated."""
    outdated = {confidence_key(annotation.field) for annotation in tokens.annotations}
    given = [each for each in _given(tokens) if each.field not in outdated]
    fields = {}
    for name, column, _ in [*given, *tokens.annotations]:
        values, ids = column if isinstance(column, Coded) else coded(column)
        fields[name] = Coded([b"" if value == b"_" else value for value in values], ids)
    return fields


def _given(tokens: Tokens) -> list[Annotation]:
    if not isinstance(tokens, Table):
        return []
    if tokens.conllu:
        return filled_fields(tokens)
    # As in CoNLL-U, a model's field never takes the place of a column, which may hold the right answers.
    taken = {annotation.field for annotation in tokens.annotations}
    titles = [*tokens.names, *[""] * tokens.width]
    given = []
    for index in range(1, tokens.width):
        name = own_field(titles[index]) or as_key(titles[index])
        name = name if name and name not in taken else f"Column{index + 1}"
        taken.add(name)
        given.append(Annotation(name, tokens.column(index)))
    return given


def _documents(origin: Origin) -> list[Document]:
    """Those of the input's records that have a sentence."""
    if origin.documents is None or origin.owners is None:
        return []
    ids = origin.documents.ids
    metadata = origin.documents.metadata
    starts = np.diff(origin.owners, prepend=-1).nonzero()[0]
    pairs = zip(starts.tolist(), origin.owners.take(starts).tolist(), strict=True)
    return [Document(start, ids[owner], metadata[owner]) for start, owner in pairs]


def _as_table_says(table: Table, ids: Pieces) -> tuple[Pieces, list[Document]]:
    """The sentence ids and the documents, by -DOCSTART- rows and CoNLL-U's comments."""
    count = len(table.sizes)
    documents = {start: Document(start, "", {}) for start in table.document_starts() if start < count}
    comments = list(_COMMENT.finditer(table.data)) if table.conllu else []
    sentences = table.starts.take(table.bounds[:-1]).searchsorted([comment.start() for comment in comments])
    own_ids = ids.list()
    for comment, sentence in zip(comments, sentences.tolist(), strict=True):
        key = comment[1].decode()
        value = (comment[2] or b"").strip()
        if sentence == count:
            break
        if key == "newdoc":
            documents[sentence] = Document(sentence, value.decode(), {})
        elif key == "sent_id":
            own_ids[sentence] = value or own_ids[sentence]
        elif sentence in documents:
            documents[sentence].metadata[key.removeprefix("meta::")] = value.decode()
    return Pieces.of(own_ids), list(documents.values())
