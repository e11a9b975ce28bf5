"""Runs a job over blocks, in several processes once the input proves large, and keeps the results in order."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from urdutools.cli.common.work import Work, Write, cores
from urdutools.errors import UrduToolsError
from urdutools.streams.blocks import Block

# Workers start once more input than this, 1.5 MB, has come, so that small input pays nothing for them.
_ONE_PROCESS_BYTES = 3 << 19
# Just under 32 MB, the largest allocation to which glibc adapts its thresholds.
_LARGE_ARRAY_BYTES = 31 << 20


def in_order(work: Work, blocks: Iterator[Block], write: Write, jobs: int | None) -> None:
    """Blocks are held back until it is clear whether they need a pool, unless someone is waiting for them."""
    # Freeing one large array makes glibc keep freed memory for reuse, and not fault it in for every block.
    np.empty(_LARGE_ARRAY_BYTES, np.uint8)
    jobs = jobs or cores()
    bytes_read = 0
    held: list[Block] = []

    def write_held() -> None:
        for block in held:
            write(work(block), block.awaited)
        held.clear()

    while True:
        try:
            block = next(blocks, None)
        except UrduToolsError:
            write_held()  # What came before the bad line is written, or fails first.
            raise
        if block is None:
            return write_held()
        held.append(block)
        bytes_read += len(block.data)
        if jobs > 1 and bytes_read > _ONE_PROCESS_BYTES:
            from urdutools.cli.common.pool import run_pool

            return run_pool(work, chain(held, blocks), write, jobs)
        if jobs == 1 or block.awaited:
            write_held()
