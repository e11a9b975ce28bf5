"""Sets excerpts aside until the input has ended, and hands them to the module of an export."""

import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from tempfile import SpooledTemporaryFile
from typing import IO

import numpy as np

from urdutools.formats.exports.excerpt import Document, Excerpt
from urdutools.formats.registry import Format
from urdutools.formats.spool import BYTES_IN_MEMORY
from urdutools.formats.table import CONLLU_FIELDS


class Collection:
    """Excerpts that can be gone through again and again, one in memory at a time."""

    def __init__(self, spool: IO[bytes]) -> None:
        self._spool = spool
        self._size = spool.tell()
        fields: dict[str, None] = {}
        keys: dict[str, None] = {}
        for excerpt in self:
            fields |= dict.fromkeys(excerpt.fields)
            keys |= dict.fromkeys(key for document in excerpt.documents for key in document.metadata)
        # All that any excerpt has: the fields of CoNLL-U in its order, and then the others as they came.
        self.fields = [name for name in CONLLU_FIELDS if name in fields]
        self.fields += [name for name in fields if name not in CONLLU_FIELDS]
        self.metadata_keys = list(keys)

    def __iter__(self) -> Iterator[Excerpt]:
        """Every sentence is in a document. Where the input names none, that is its file."""
        self._spool.seek(0)
        before: Excerpt | None = None
        while self._spool.tell() < self._size:
            excerpt: Excerpt = pickle.load(self._spool).with_ids_as(np.intp)
            if not excerpt.documents or excerpt.documents[0].start > 0:
                opening = Document(0, excerpt.source, {})
                if before and before.source == excerpt.source and before.line < excerpt.line:
                    opening = before.documents[-1]._replace(start=0, continued=True)
                excerpt.documents.insert(0, opening)
            yield excerpt
            before = excerpt


@contextmanager
def exporting(to: Format, stream: IO[bytes]) -> Iterator[IO[bytes]]:
    """Gives a stream for packed excerpts. If all goes well, they are then written to `stream` as one file."""
    module = import_module(f"urdutools.formats.exports.{to.name}")  # A missing extra shows before any work is done.
    with SpooledTemporaryFile(BYTES_IN_MEMORY) as spool:
        yield spool
        module.write(Collection(spool), stream)
