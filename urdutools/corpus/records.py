"""Sentences and lines as their files write them, for dealing into parts."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from urdutools.corpus.documents import Documents
from urdutools.formats.dumps.records import DocumentTable
from urdutools.formats.dumps.sources import Sources
from urdutools.formats.headers import headers_clash
from urdutools.formats.table import Table, read_table
from urdutools.streams.blocks import Layout


class Records(NamedTuple):
    layout: Layout
    texts: list[bytes]  # Each sentence or line, with its comments and line breaks.
    documents: list[int]  # The number of each one's document.
    tables: Sequence[DocumentTable] = ()  # Those whose rows the texts stand for.


def read_records(paths: Sequence[str], sources: Sources) -> Records:
    """The files must be laid out alike."""
    layout = Layout("text")
    texts: list[bytes] = []
    documents = Documents()
    for block in sources.blocks(paths):
        block.check_decoded()
        alike = _kind(block.layout) == _kind(layout) and not headers_clash(layout.header, block.layout.header)
        if texts and block.data.strip() and not alike:
            raise block.error("its format or columns differ from those of the file before it", 0)
        if block.layout.multiline:
            table = read_table(block)
            found = _sentences(table)
            documents.add_table(table)
        else:
            found = [line + b"\n" for line in block.data.split(b"\n") if line.strip()]
            documents.add_lines(block, len(found))
        if found and not texts:
            layout = block.layout
        texts += found
    return Records(layout, texts, documents.numbers, sources.tables)


def _kind(layout: Layout) -> tuple[str, int]:
    return layout.written_back or layout.format, layout.width


def _sentences(table: Table) -> list[bytes]:
    """Cuts the table's bytes after the blank line that follows each sentence."""
    if not len(table):
        return []
    last_token_ends = table.ends[table.last].tolist()
    cuts = [table.data.index(b"\n\n", end) + 2 for end in last_token_ends[:-1]]
    return [table.data[start:end] for start, end in pairwise([0, *cuts, len(table.data)])]
