"""Parts the posts of a block into those that stay and those that are dropped."""

from collections import Counter
from typing import IO

import numpy as np

from urdutools.arrays.types import Index
from urdutools.corpus.clean import Cleaner
from urdutools.formats.jsonrecords import read_documents
from urdutools.streams.blocks import Block


class Sifter:
    """Returns the posts that stay, and writes each of the others to `dropped`, after its reason and a tab."""

    def __init__(self, cleaner: Cleaner, dropped: IO[bytes]) -> None:
        self._cleaner = cleaner
        self._dropped = dropped
        self.counts = Counter[str]()  # Of posts by reason. Those that stay have the empty one.

    def __call__(self, block: Block) -> bytes:
        records, text, first_lines = _posts(block)
        reasons = [self._cleaner.reasons[index] for index in self._cleaner(text, first_lines).tolist()]
        self.counts.update(reasons)
        pairs = list(zip(records, reasons, strict=True))
        self._dropped.write(b"".join([b"%b\t%b\n" % (reason.encode(), record) for record, reason in pairs if reason]))
        self._dropped.flush()  # A full disk must show before the output, which may replace the input, is in place.
        return b"".join([record + b"\n" for record, reason in pairs if not reason])


def _posts(block: Block) -> tuple[list[bytes], bytes, Index]:
    """A block's records or filled lines, their texts as one, and the line of that text at which each starts."""
    if block.layout.format == "jsonl":
        documents = read_documents(block)
        return [record.line.encode() for record in documents.records], documents.text(), documents.first_lines()
    block.check_decoded()
    lines = list(filter(bytes.strip, block.data.split(b"\n")))
    return lines, b"\n".join([*lines, b""]), np.arange(len(lines) + 1)
