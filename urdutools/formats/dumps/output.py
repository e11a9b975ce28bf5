"""Writes the records of a table's rows back as that table."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import IO

from urdutools.errors import OptionError
from urdutools.formats.dumps import BINARY_DUMPS, DUMPS
from urdutools.formats.dumps.records import DocumentTable, Numbered, Returned, TableWriter
from urdutools.formats.jsonrecords import read_documents
from urdutools.streams.blocks import Block, Layout

_PLACE = re.compile(rb'\{"#row":\[(\d+),(\d+)\]')


def placed(records: Iterator[Numbered], table: int) -> Iterator[Numbered]:
    """Each record opens with the number of its table and row, by which it finds its way back."""
    return ((number, {"#row": None, **values} | {"#row": (table, number)}) for number, values in records)


class Destination:
    """Passes a command's output to a stream. Records of rows that are to be written back become rows again.

    `tables` are those of the `placed` records, and may grow meanwhile. With `again`, their rows are wanted later too.
    """

    def __init__(
        self, stream: IO[bytes], tables: Sequence[DocumentTable], adds_sentences: bool = False, again: bool = False
    ) -> None:
        self._stream = stream
        self._tables = tables
        self._adds_sentences = adds_sentences
        self._again = again
        self._writer: TableWriter | None = None

    def expect(self, layout: Layout) -> None:
        """Is told of each block before its output comes."""
        if layout.written_back in DUMPS and not self._writer:
            if layout.written_back in BINARY_DUMPS and self._stream.isatty():
                raise OptionError(f"{layout.written_back} is not text; name its file with -o, or give --to jsonl")
            self._writer = self._tables[0].writer(self._stream, self._adds_sentences, self._again)

    def write(self, data: bytes) -> None:
        if self._writer:
            places = filter(None, map(_PLACE.match, data.split(b"\n")))
            for table, group in groupby(places, lambda place: int(place[1])):
                own = list(group)
                numbers = [int(place[2]) for place in own]
                self._writer.write(Returned(self._tables[table], numbers, [place.string for place in own]))
        else:
            self._stream.write(data)

    def __enter__(self) -> "Destination":
        return self

    def __exit__(self, failure: object, *details: object) -> None:
        if self._writer:
            self._writer.close(whole=not failure)


def as_plain_text(data: bytes, layout: Layout) -> bytes:
    """The texts of some records, with a blank line after each."""
    return read_documents(Block(data, layout)).text()
