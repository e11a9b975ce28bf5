"""Writes the formats that hold only forms and values: columns, slash and tokenized text."""

from collections.abc import Sequence

from urdutools.arrays.pieces import Column, Pieces, join, weave, where
from urdutools.formats.table import Table
from urdutools.tokens import Annotation, Tokens


def write_columns(tokens: Tokens, annotations: Sequence[Annotation]) -> bytes:
    """A row per token: the columns that it came with, or its form, and then a column per annotation."""
    kept = tokens.forms
    if isinstance(tokens, Table) and not tokens.conllu and tokens.width > 1:
        kept = tokens.lines().take(tokens.rows)
    return join(kept, *_values(annotations, b"\t"), where(tokens.last, b"\n\n", b"\n"))


def write_slash(tokens: Tokens, annotations: Sequence[Annotation]) -> bytes:
    return join(_unspaced(tokens.forms), *_values(annotations, b"/"), where(tokens.last, b"\n", b" "))


def as_text(tokens: Tokens) -> Tokens:
    """The same tokens in a text of their own: a sentence a line, with a space between tokens."""
    text = weave(tokens.forms, where(tokens.last, b"\n", b" "))
    return Tokens(bytes(text.data), text.starts, text.ends - 1, tokens.bounds)


def _values(annotations: Sequence[Annotation], separator: bytes) -> list[Column]:
    return [column for annotation in annotations for column in (separator, annotation.values)]


def _unspaced(forms: Pieces) -> Pieces:
    """A space would part a form from its tag, so `_` stands for it."""
    return forms._replace(data=bytes(forms.data).replace(b" ", b"_"))
