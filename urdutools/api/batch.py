"""Joins a caller's texts into blocks, and leads what is found there back to each text."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate

import numpy as np

from urdutools.api.runner import BYTE_ORDER_MARK, text_blocks
from urdutools.arrays.pieces import join
from urdutools.arrays.types import Index
from urdutools.streams.blocks import Block
from urdutools.tokens import Annotation

_BETWEEN = "\n\n"  # A blank line ends even a wrapped paragraph.


class TextBatch:
    """Its blocks have the texts' lines, without the byte order marks that open a text and the CRs that end a line."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts
        self._unmarked = [text.lstrip(BYTE_ORDER_MARK) for text in texts]
        self._end_lines = np.array(list(accumulate(text.count("\n") + len(_BETWEEN) for text in texts)))

    def blocks(self, wrapped: bool) -> Iterator[Block]:
        return text_blocks(_BETWEEN.join(self._unmarked), wrapped)

    def owners(self, lines: Index) -> Index:
        """The text that each line, counted from 0, belongs to."""
        return self._end_lines.searchsorted(lines, "right")

    def offsets(self, block: Block, ranges: Annotation, lines: Index) -> Index:
        """(tokens, 2): each token's start and end in its own text.

        `ranges` are a job's `start:end`, which count from the start of the line of the block that `lines` gives.
        """
        numbers = join(ranges.pieces(), b":").split(b":")[:-1]
        block_starts = _line_starts(block.data.decode())
        in_block = np.array(list(map(int, numbers)), np.intp).reshape(-1, 2) + block_starts.take(lines)[:, None]
        # A wrapped sentence runs on into later lines, and so past CRs that the block lacks.
        own_lines = block_starts.searchsorted(in_block, "right") - 1
        columns = in_block - block_starts.take(own_lines)
        return self._text_starts.take(own_lines + block.line - 1) + columns

    @cached_property
    def _text_starts(self) -> Index:
        """Where each line starts in its own text."""
        starts = _line_starts(_BETWEEN.join(self._unmarked))
        first_lines = np.concatenate(([0], self._end_lines[:-1]))
        marks = [len(text) - len(unmarked) for text, unmarked in zip(self._texts, self._unmarked, strict=True)]
        origins = starts.take(first_lines) - marks
        return starts - origins.take(self.owners(np.arange(len(starts))))


def _line_starts(text: str) -> Index:
    """In code points."""
    breaks = (np.frombuffer(text.encode("utf-32-le"), "<u4") == ord("\n")).nonzero()[0]
    return np.concatenate(([0], breaks + 1))
