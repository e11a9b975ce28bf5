"""Applies the text policy to a block, once per distinct chunk that could change."""

import numpy as np

from urdutools.arrays.pieces import Pieces, splice, weave
from urdutools.arrays.types import Array, Index
from urdutools.arrays.vocabulary import TypeCache
from urdutools.formats.edits import replace_forms, surface_rows
from urdutools.formats.table import Table
from urdutools.script.spelling import Spelling
from urdutools.stages.chunks import Sieve, find_chunks


def apply_edits(data: bytes, old: Pieces, new: Pieces) -> bytes:
    return splice(data, (old.starts, old.ends, [new]))


class Normalizer:
    def __init__(self, spelling: Spelling) -> None:
        self.spelling = spelling
        self._sieve = Sieve(spelling.inert())
        self._cache = TypeCache(self._respell)

    def _respell(self, chunks: list[str]) -> tuple[Array, Index]:
        """Each chunk's new bytes and a line break, or nothing for a chunk that stays."""
        results = self.spelling("\n".join(chunks)).split("\n")
        changes = Pieces.of(
            [b"" if new == old else f"{new}\n".encode() for old, new in zip(chunks, results, strict=True)]
        )
        return np.frombuffer(changes.data, np.uint8), changes.lengths

    def _changes(self, strings: Pieces) -> tuple[Index, Pieces]:
        """The indices of the strings that change, and what they become."""
        suspects = self._sieve(bytes(strings.data), strings.starts, strings.ends)
        heap, starts, lengths = self._cache(strings.take(suspects))
        changed = lengths.nonzero()[0]
        return suspects[changed], Pieces(heap, starts[changed], lengths[changed] - 1)

    def edits(self, data: bytes) -> tuple[Pieces, Pieces]:
        """The chunks of a text that change, and what they become."""
        starts, ends = find_chunks(data)
        chunks = Pieces(data, starts, ends - starts)
        changed, new = self._changes(chunks)
        return chunks.take(changed), new

    def text(self, data: bytes) -> bytes:
        return apply_edits(data, *self.edits(data))

    def table(self, table: Table) -> Table:
        lines, _ = surface_rows(table)
        forms = table.cells(int(table.conllu), lines)
        changed, new = self._changes(forms)
        # A form of nothing but invisible characters stays, as its row must keep a form.
        values = [form.strip() or old for form, old in zip(weave(new).list(), forms.take(changed).list(), strict=True)]
        return replace_forms(table, lines.take(changed), values)
