"""The formats: for each its name, its module, its file endings, and what it can read and write."""

import os
from dataclasses import dataclass
from enum import Flag, auto
from importlib import import_module
from types import ModuleType

from urdutools.errors import OptionError
from urdutools.streams.output import COMPRESSED


class Reads(Flag):
    """What a format's input is, and so which functions its module has."""

    NOTHING = 0
    # Running text: `read_documents(block) -> Documents`, and `read_tables(block)` for text that is already tokenized.
    TEXT = auto()
    # Tokens with their columns: `read_table(block) -> Table`.
    TABLE = auto()
    # Running text with labels marked in it: `read_marked(block, tokenize) -> Table`.
    MARKUP = auto()
    # Cells, in a file that is not cut into blocks: `read_rows(path, encoding, sheet) -> Iterator[Row]`.
    SHEET = auto()


class Writes(Flag):
    """What a format's output can hold, and so which functions its module has."""

    NOTHING = 0
    # Tokens without annotations, with them, or either: `write(tokens, origin) -> bytes`, a block at a time.
    WORDS = auto()
    TAGS = auto()
    TOKENS = WORDS | TAGS
    # Cells, as one whole file: `write_rows(rows, stream)`.
    SHEET = auto()
    # Tokens with their documents, as one whole file: `write(collection, stream)`, in its module under `exports`.
    EXPORT = auto()


@dataclass(frozen=True)
class Format:
    name: str  # As --from and --to give it. Its module in this package has the same name.
    endings: tuple[str, ...]
    reads: Reads
    writes: Writes
    multiline: bool = False  # A record ends at a blank line, and not at each line.
    named: bool = False  # Annotations are written under their fields' names, and not just in order.
    binary: bool = False  # Not fit for a terminal.

    @property
    def module(self) -> ModuleType:
        """Imported on first use, so that a command pays only for the formats that it meets."""
        return import_module(f"urdutools.formats.{self.name}")


# Commands list their choices in this order.
REGISTRY = (
    Format("text", (), Reads.TEXT, Writes.WORDS),
    Format("conllu", (".conllu",), Reads.TABLE, Writes.TOKENS, multiline=True, named=True),
    Format("columns", (".tsv",), Reads.TABLE, Writes.TOKENS, multiline=True),
    Format("jsonl", (".jsonl",), Reads.TEXT, Writes.TOKENS, named=True),
    Format("slash", (), Reads.TABLE, Writes.TAGS),
    Format("inline", (), Reads.MARKUP, Writes.NOTHING),
    Format("xlsx", (".xlsx", ".xlsm"), Reads.SHEET, Writes.SHEET | Writes.EXPORT, named=True, binary=True),
    Format("csv", (".csv",), Reads.SHEET, Writes.SHEET | Writes.EXPORT, named=True),
    Format("parquet", (".parquet",), Reads.NOTHING, Writes.EXPORT, named=True, binary=True),
    Format("vrt", (".vrt",), Reads.NOTHING, Writes.EXPORT, named=True),
    Format("html", (".html", ".htm"), Reads.NOTHING, Writes.EXPORT, named=True),
)


def format_named(name: str) -> Format:
    for format in REGISTRY:
        if format.name == name:
            return format
    raise OptionError(f"unknown format {name!r}; give one of {', '.join(format.name for format in REGISTRY)}")


def ending_of(path: str) -> str:
    """A file's ending in lower case, before any ending of compression."""
    stem, ending = os.path.splitext(path.lower())
    return os.path.splitext(stem)[1] if ending in COMPRESSED else ending


def format_of_path(path: str) -> Format | None:
    """The format that a file's ending shows."""
    ending = ending_of(path)
    return next((format for format in REGISTRY if ending in format.endings), None)


def readable(kinds: Reads) -> tuple[str, ...]:
    """The names of the formats that are read as any of these kinds."""
    return tuple(format.name for format in REGISTRY if format.reads & kinds)


def writable(kinds: Writes) -> tuple[str, ...]:
    """The names of the formats that can hold any of these kinds."""
    return tuple(format.name for format in REGISTRY if format.writes & kinds)


FORMATS = readable(Reads.TEXT | Reads.TABLE)  # What the filters read.
TABLES = readable(Reads.TABLE)
EXPORTS = writable(Writes.EXPORT)
LABELLED = readable(Reads.TABLE | Reads.MARKUP)  # What can be trained on and scored.
