"""Puts the rows of a columns file that are no tokens back into the output."""

from urdutools.formats.documents import Origin
from urdutools.formats.headers import cells_of
from urdutools.formats.table import Table
from urdutools.streams.blocks import DOCUMENT_START
from urdutools.tokens import Tokens


def with_markers(output: bytes, tokens: Tokens, origin: Origin) -> bytes:
    """Adds the header and the -DOCSTART- rows, each with a cell for every new column."""
    if not isinstance(tokens, Table) or tokens.conllu:
        return _with_document_starts(output, tokens, [(place, DOCUMENT_START) for place in origin.document_starts])
    rows = tokens.lines().take(tokens.grid.document_starts.nonzero()[0]).list()
    starts = list(zip(tokens.document_starts(), rows, strict=True)) if rows else []
    return _heading(tokens) + _with_document_starts(output, tokens, starts)


def _heading(table: Table) -> bytes:
    if not table.block.heading:
        return b""
    *titles, header = table.block.heading.decode(errors="replace").split("\n")[:-1]
    names = [*cells_of(header), *(annotation.field for annotation in table.annotations)]
    return "\n".join([*titles, "\t".join(names), ""]).encode()


def _with_document_starts(output: bytes, tokens: Tokens, starts: list[tuple[int, bytes]]) -> bytes:
    """Each start is the number of a sentence, and the row to put before it."""
    if not starts:
        return output
    records = output.split(b"\n\n")
    for place, row in reversed(starts):
        records.insert(place, b"\t".join([*row.split(), *[b"O"] * len(tokens.annotations)]))
    return b"\n\n".join(records)
