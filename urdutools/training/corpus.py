"""Labelled sentences held in memory, as learners and scorers read them."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from urdutools.arrays.spans import Coded, Pieces, ranges
from urdutools.arrays.types import Index
from urdutools.arrays.vocabulary import coded
from urdutools.errors import InputError, OptionError
from urdutools.formats.reader import Reader, source_name
from urdutools.formats.table import CONLLU_FIELDS, Table
from urdutools.formats.tokens import Tokens
from urdutools.inputs import read_tables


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

    @classmethod
    def of(cls, sentences: Iterable[Sequence[Sequence[str]]]) -> "Corpus":
        """From sentences of rows, each row a form, any other columns, and a label."""
        listed = [sentence for sentence in sentences if sentence]
        *columns, labels = list(map(list, zip(*(row for rows in listed for row in rows), strict=True))) or [[], []]
        return cls(columns, labels, np.cumsum([0, *map(len, listed)]))

    @property
    def forms(self) -> list[str]:
        return self.columns[0]

    def __len__(self) -> int:
        return len(self.labels)

    def sentences(self) -> Iterator[list[tuple[str, str]]]:
        for start, end in pairwise(self.bounds.tolist()):
            yield list(zip(self.forms[start:end], self.labels[start:end], strict=True))

    def select(self, sentences: Index) -> "Corpus":
        sizes = np.diff(self.bounds)[sentences]
        rows = ranges(self.bounds[sentences], sizes).tolist()
        listed = (*self.columns, self.labels, self.lemmas, self.guides)
        *columns, labels, lemmas, guides = ([values[row] for row in rows] if values else [] for values in listed)
        return replace(
            self, columns=columns, labels=labels, bounds=np.append(0, sizes.cumsum()), lemmas=lemmas, guides=guides
        )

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
    elif column.lower() in names:
        cell = names.index(column.lower())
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


def base_names(paths: Sequence[str]) -> list[str]:
    """File names to record in a model, which should not tell where they lay."""
    return [os.path.basename(source_name(path)).encode(errors="replace").decode() for path in paths]


def read_corpus(
    paths: Sequence[str], column: str | None = None, reader: Reader | None = None, lemma_column: str | None = None
) -> Corpus:
    """In CoNLL-U, UPOS guides the learning of FEATS; and lemmas alone are learnt by way of UPOS."""
    corpus = Corpus([], [], np.zeros(1, np.intp), sources=base_names(paths))
    lemmas, guides = list[str](), list[str]()
    for table in read_tables(paths, reader):
        cell = label_cell(table, (column or "").partition(",")[0] or None)
        field = misc_key(column or "") or CONLLU_FIELDS[cell] if table.conllu and "," not in (column or "") else ""
        if not corpus.columns:
            corpus.columns = [[] for _ in range(table.width)]
            corpus.label_column, corpus.field = cell - table.conllu, field
        del corpus.columns[table.width :]
        for index, values in enumerate(corpus.columns):
            values += table.column(index).strings()
        corpus.bounds = np.append(corpus.bounds, table.bounds[1:] + len(corpus))
        corpus.labels += label_column(table, "upos" if field == "lemma" else column).strings()
        if lemma_column or field == "lemma":
            lemmas += label_column(table, lemma_column or "lemma").strings()
        if field == "feats":
            guides += label_column(table, "upos").strings()
    corpus.lemmas, corpus.guides = lemmas, guides if len(guides) == len(corpus) and set(guides) != {"_"} else ()
    if not set(lemmas if corpus.field == "lemma" else corpus.labels) - {"_", "O"}:
        raise InputError("holds no tagged words; see --column", ", ".join(map(source_name, paths)))
    return corpus
