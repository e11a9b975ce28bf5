"""Puts the rows of a columns file that are no tokens back into a filter's output."""

from urdutools.formats.headers import cells_of
from urdutools.formats.table import Table
from urdutools.tokens import Tokens


def with_markers(output: bytes, tokens: Tokens) -> bytes:
    """Adds the header and the -DOCSTART- rows, each with a cell for every new column."""
    if not isinstance(tokens, Table) or tokens.conllu:
        return output
    return _heading(tokens) + _with_document_starts(output, tokens)


def _heading(table: Table) -> bytes:
    if not table.block.heading:
        return b""
    *titles, header = table.block.heading.decode(errors="replace").split("\n")[:-1]
    names = [*cells_of(header), *(annotation.field for annotation in table.annotations)]
    return "\n".join([*titles, "\t".join(names), ""]).encode()


def _with_document_starts(output: bytes, table: Table) -> bytes:
    lines = table.grid.document_starts.nonzero()[0]
    if not len(lines):
        return output
    records = output.split(b"\n\n")
    places = table.sentences_before(lines).tolist()
    for place, row in reversed(list(zip(places, table.lines().take(lines).list(), strict=True))):
        records.insert(place, b"\t".join([*row.split(), *[b"O"] * len(table.annotations)]))
    return b"\n\n".join(records)
