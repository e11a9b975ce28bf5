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
        """Each chunk's new bytes and a line break, or nothing for a chunk that stays.

        The line break tells a chunk that vanishes from one that stays.
        """
        results = self.spelling("\n".join(chunks)).split("\n")
        changes = [b"" if new == old else f"{new}\n".encode() for old, new in zip(chunks, results, strict=True)]
        packed = Pieces.of(changes)
        return np.frombuffer(packed.data, np.uint8), packed.lengths

    def _changes(self, strings: Pieces) -> tuple[Index, Pieces]:
        """The indices of the strings that change, and what they become."""
        suspects = self._sieve(bytes(strings.data), strings.starts, strings.ends)
        cached_bytes, starts, lengths = self._cache(strings.take(suspects))
        changed = lengths.nonzero()[0]
        new = Pieces(cached_bytes, starts[changed], lengths[changed] - len(b"\n"))
        return suspects[changed], new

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
        form_column = 1 if table.conllu else 0
        forms = table.cells(form_column, lines)
        changed, new = self._changes(forms)
        old_forms = forms.take(changed).list()
        new_forms = weave(new).list()
        # A form of nothing but invisible characters stays, as its row must keep a form.
        values = [form.strip() or old for form, old in zip(new_forms, old_forms, strict=True)]
        return replace_forms(table, lines.take(changed), values)
