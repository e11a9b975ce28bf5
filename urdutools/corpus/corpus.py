"""Labelled sentences held in memory, as learners and scorers read them."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from urdutools.arrays.pieces import Pieces, ranges
from urdutools.arrays.types import Index
from urdutools.corpus.documents import Documents
from urdutools.corpus.reading import read_tables
from urdutools.errors import InputError
from urdutools.formats.columns import write_columns
from urdutools.formats.labels import BLANK, NO_TAGS, UNTAGGED, label_cell, label_column, missing_tag, unfit_labels
from urdutools.formats.reader import Reader
from urdutools.formats.table import CONLLU_FIELDS, misc_key
from urdutools.formats.tagsets import check_one_tagset, field_for
from urdutools.formats.totals import TOTAL, is_number, may_be_total
from urdutools.streams.reader import source_name
from urdutools.tokens import Annotation, Tokens


@dataclass
class Corpus:
    """`columns` are numbered as templates number them, the forms first."""

    columns: list[list[str]]
    labels: list[str]
    bounds: Index
    label_column: int = -1  # Its place among `columns`, if it is one of them.
    field: str = ""  # The CoNLL-U field that the labels came from.
    sources: Sequence[str] = ()
    lemmas: Sequence[str] = ()
    guides: Sequence[str] = ()  # Tags that help to learn the labels, and are learnt along with them.
    names: Sequence[str] = ()  # Of the columns, where the file gives them.
    documents: Sequence[int] = ()  # For each sentence, as it was read, the number of its document.

    @classmethod
    def of(cls, sentences: Iterable[Sequence[Sequence[str]]]) -> "Corpus":
        """From sentences of rows, each row a form, any other columns, and a label."""
        listed = [sentence for sentence in sentences if sentence]
        rows = [row for sentence in listed for row in sentence]
        *columns, labels = [list(column) for column in zip(*rows, strict=True)] or [[], []]
        return cls(columns, labels, np.cumsum([0, *map(len, listed)]))

    @property
    def forms(self) -> list[str]:
        return self.columns[0]

    def field_of(self, column: int) -> str:
        """The CoNLL-U field or MISC key that a column holds, by its name or else by its values."""
        name = self.names[column] if column < len(self.names) else ""
        return name if name in CONLLU_FIELDS else field_for(set(self.columns[column]))

    def __len__(self) -> int:
        return len(self.labels)

    def __add__(self, other: "Corpus") -> "Corpus":
        columns = [ours + theirs for ours, theirs in zip(self.columns, other.columns, strict=False)]
        bounds = np.append(self.bounds, other.bounds[1:] + len(self))
        return replace(self, columns=columns, labels=self.labels + other.labels, bounds=bounds, lemmas=(), guides=())

    def sentences(self) -> Iterator[list[tuple[str, str]]]:
        for start, end in pairwise(self.bounds.tolist()):
            yield list(zip(self.forms[start:end], self.labels[start:end], strict=True))

    def select(self, sentences: Index) -> "Corpus":
        sizes = np.diff(self.bounds)[sentences]
        rows = ranges(self.bounds[sentences], sizes).tolist()

        def chosen(values: Sequence[str]) -> list[str]:
            return [values[row] for row in rows] if values else []

        return replace(
            self,
            columns=[chosen(column) for column in self.columns],
            labels=chosen(self.labels),
            bounds=np.append(0, sizes.cumsum()),
            lemmas=chosen(self.lemmas),
            guides=chosen(self.guides),
        )

    def in_parts(self, most_sentences: int) -> Iterator["Corpus"]:
        sentences = np.arange(len(self.bounds) - 1)
        return map(self.select, np.array_split(sentences, len(sentences) // most_sentences + 1))

    def as_columns(self) -> bytes:
        """The forms and labels, in the columns format."""
        return write_columns(self.tokens(), [Annotation.of("", self.labels)])

    def tokens(self) -> Tokens:
        columns = [Pieces.of([value.encode() for value in values]) for values in self.columns]
        return _CorpusTokens(bytes(columns[0].data), columns[0].starts, columns[0].ends, self.bounds, columns)


@dataclass
class _CorpusTokens(Tokens):
    columns: list[Pieces]

    @property
    def width(self) -> int:
        return len(self.columns)

    def column(self, index: int) -> Pieces:
        return self.columns[index]


def base_names(paths: Sequence[str]) -> list[str]:
    """File names to record in a model, which should not tell where they lay."""
    return [os.path.basename(source_name(path)).encode(errors="replace").decode() for path in paths]


def _are_lemmas(corpus: Corpus) -> bool:
    """Most words are their own lemmas, and only a few marks are their own tags."""
    if len(corpus.columns) <= 2:
        return False
    same = {label for form, label in zip(corpus.forms, corpus.labels, strict=True) if form == label and form.isalpha()}
    return len(same) > len(set(corpus.labels)) / 2


def check_same_tagset(*corpora: Corpus | None) -> None:
    check_one_tagset({", ".join(corpus.sources): set(corpus.labels) for corpus in corpora if corpus})


def read_corpus(
    paths: Sequence[str], column: str | None = None, reader: Reader | None = None, lemma_column: str | None = None
) -> Corpus:
    """In CoNLL-U, UPOS guides the learning of FEATS; and lemmas alone are learnt by way of UPOS."""
    corpus = Corpus([], [], np.zeros(1, np.intp), sources=base_names(paths))
    lemmas: list[str] = []
    guides: list[str] = []
    documents = Documents()
    untagged: dict[str, InputError] = {}  # At the first use of each of NO_TAGS.
    totals: dict[str, InputError] = {}  # By file, if its latest row may be one.
    labels_by_file: dict[str, set[str]] = {}
    for table in read_tables(paths, reader):
        documents.add_table(table)
        first_name, joined, _ = (column or "").partition(",")  # Several columns may make one label.
        cell = label_cell(table, first_name or None)
        field = ""
        if table.conllu and not joined:
            field = misc_key(first_name) or CONLLU_FIELDS[cell]
        if not corpus.columns:
            corpus.columns = [[] for _ in range(table.width)]
            corpus.label_column = cell - 1 if table.conllu else cell  # CoNLL-U's ID is no column.
            corpus.field = field
            corpus.names = CONLLU_FIELDS[1:] if table.conllu else table.block.layout.header
        del corpus.columns[table.width :]
        for index, values in enumerate(corpus.columns):
            values += map(sys.intern, table.column(index).strings())  # So that each distinct string is held once.
        corpus.bounds = np.append(corpus.bounds, table.bounds[1:] + len(corpus))
        labels = label_column(table, "upos" if field == "lemma" else column).strings()
        corpus.labels += map(sys.intern, labels)
        labels_by_file.setdefault(table.block.source, set()).update(labels)
        for label in set(NO_TAGS).intersection(labels) - untagged.keys():
            line = table.line_numbers[table.rows[labels.index(label)]]
            untagged[label] = table.block.error(UNTAGGED.format(label), line)
        totals.pop(table.block.source, None)
        if labels and not table.conllu and may_be_total(corpus.forms[-1], labels[-1]):
            totals[table.block.source] = table.block.error(TOTAL, table.line_numbers[table.rows[-1]])
        if lemma_column or field == "lemma":
            lemmas += label_column(table, lemma_column or "lemma").strings()
        if field == "feats":
            guides += label_column(table, "upos").strings()
    corpus.documents = documents.numbers
    corpus.lemmas = lemmas
    if len(guides) == len(corpus) and set(guides) != {"_"}:
        corpus.guides = guides
    distinct = set(lemmas if corpus.field == "lemma" else corpus.labels)
    if cause := unfit_labels(distinct - {"O"}, column):
        raise InputError(cause, ", ".join(map(source_name, paths)))
    check_one_tagset(labels_by_file)
    if column is None and _are_lemmas(corpus):
        cause = "has words, not tags, in its last column; name the column of tags with --column"
        raise InputError(cause, ", ".join(map(source_name, paths)))
    if totals and sum(map(is_number, corpus.labels)) == len(totals) < len(corpus):
        raise next(iter(totals.values()))
    if label := missing_tag(distinct, corpus.field):
        raise untagged[label]
    if lemmas and set(lemmas) == {BLANK}:
        raise InputError("holds no lemmas; see --lemmas", ", ".join(map(source_name, paths)))
    return corpus
