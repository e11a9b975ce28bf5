"""Columns: a row per token with its form first, and a blank line after each sentence."""

from collections.abc import Sequence

from urdutools.arrays.fusing import fused
from urdutools.arrays.pieces import Column, join, where
from urdutools.formats.documents import Origin
from urdutools.formats.markers import with_markers
from urdutools.formats.table import Table, parse_rows
from urdutools.streams.blocks import Block
from urdutools.tokens import Annotation, Tokens


def read_table(block: Block) -> Table:
    return parse_rows(block)


def write(tokens: Tokens, origin: Origin) -> bytes:
    return with_markers(write_columns(tokens, tokens.annotations), tokens, origin)


def write_columns(tokens: Tokens, annotations: Sequence[Annotation]) -> bytes:
    """A row per token: the columns that it came with, or its form, and then a column per annotation."""
    kept = tokens.forms
    if isinstance(tokens, Table) and not tokens.conllu and tokens.width > 1:
        kept = tokens.lines().take(tokens.rows)
    return join(kept, *fused(*each_after(b"\t", annotations), where(tokens.last, b"\n\n", b"\n")))


def each_after(separator: bytes, annotations: Sequence[Annotation]) -> list[Column]:
    """The annotations' values, with the separator before each."""
    return [column for annotation in annotations for column in (separator, annotation.values)]
