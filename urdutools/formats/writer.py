"""Chooses the writer for an output format, and names the sentences."""

from collections.abc import Callable, Sequence

import numpy as np

from urdutools.arrays.pieces import Column, Pieces, Sparse, numerals, weave
from urdutools.arrays.types import Index
from urdutools.arrays.vocabulary import coded
from urdutools.errors import OptionError
from urdutools.formats import conllu, plain
from urdutools.formats.jsonl import Records
from urdutools.formats.table import Table
from urdutools.streams.blocks import Block
from urdutools.tokens import Annotation, Tokens

_PLAIN: dict[str, Callable[[Tokens, Sequence[Annotation]], bytes]] = {
    "columns": plain.write_columns,
    "slash": plain.write_slash,
    "text": lambda tokens, annotations: plain.as_text(tokens).data,
}


def write_table(table: Table, annotations: Sequence[Annotation], to: str) -> bytes:
    if to in _PLAIN:
        return _PLAIN[to](table, annotations)
    if to == "conllu" and table.conllu:
        return conllu.annotate(table, distinct(annotations))
    kept = [] if table.conllu else [Annotation(f"Column{n + 1}", coded(table.column(n))) for n in range(1, table.width)]
    lines = table.source_lines(table.bounds[:-1]) - table.block.line
    return write_text(plain.as_text(table), [*annotations, *kept], lines, to, table.block)


def write_text(
    tokens: Tokens,
    annotations: Sequence[Annotation],
    lines: Index,
    to: str,
    block: Block,
    records: Records | None = None,
) -> bytes:
    """For tokens in running text. `lines` gives the line, in the block or in `records.text()`, of each sentence."""
    if to in _PLAIN:
        return _PLAIN[to](tokens, annotations)
    if records:
        owners = records.first_lines().searchsorted(lines, "right") - 1
        numbers = np.array(records.numbers, np.intp).take(owners)
    elif to == "jsonl":
        raise OptionError(f"only JSONL can be written as JSONL, and {block.source} is {block.layout.format}")
    else:
        numbers = lines + block.line
    if to == "jsonl" and records:
        return records.with_sentences(tokens, distinct(annotations), owners)

    # A sentence is named by the line where it starts, and by its number in that line.
    ranks = np.arange(1, len(numbers) + 1) - numbers.searchsorted(numbers)
    opening: list[Column] = []
    if records:
        firsts = (ranks == 1).nonzero()[0]
        names = (
            records.ids[owner] or f"{block.id_prefix}{records.numbers[owner]}" for owner in owners[firsts].tolist()
        )
        opening = [Sparse(Pieces.of([f"# newdoc id = {'_'.join(name.split())}\n".encode() for name in names]), firsts)]
    comments = weave(
        *opening, f"# sent_id = {block.id_prefix}".encode(), numerals(numbers), b"-", numerals(ranks), b"\n# text = "
    )
    return conllu.write_sentences(tokens, distinct(annotations), comments)


def distinct(annotations: Sequence[Annotation]) -> Sequence[Annotation]:
    fields = [annotation.field for annotation in annotations]
    if twice := [field for field in fields if fields.count(field) > 1]:
        raise OptionError(f"two models would fill {twice[0].upper()}; drop one, or use --to columns")
    return annotations
