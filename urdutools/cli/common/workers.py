"""Runs a job over blocks, in several processes once the input proves large, and keeps the results in order."""

import os
from collections.abc import Callable, Iterator
from itertools import chain
from typing import TypeAlias

import numpy as np

from urdutools.errors import UrduToolsError
from urdutools.streams.blocks import Block

# A block's output, and the records of it that were skipped as bad, each with its error.
Result: TypeAlias = tuple[bytes, list[tuple[bytes, str]]]
Work: TypeAlias = Callable[[Block], Result]
Write: TypeAlias = Callable[[Result, bool], None]

# Workers start once more input than this has come, so that small input pays nothing for them.
_ALONE_BYTES = 3 << 19


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_order(work: Work, blocks: Iterator[Block], write: Write, jobs: int | None) -> None:
    """`write` gets each result, and whether someone is waiting for it."""
    # Freeing one large array makes glibc keep freed memory for reuse, and not fault it in for every block.
    np.empty(31 << 20, np.uint8)
    jobs, seen, held = jobs or cores(), 0, list[Block]()
    while True:
        block, failure = None, None
        try:
            block = next(blocks, None)
        except UrduToolsError as error:
            failure = error  # What came before the bad line is written, or fails first.
        if block:
            held.append(block)
            seen += len(block.data)
        if block and jobs > 1 and seen > _ALONE_BYTES:
            from urdutools.cli.common.pool import run_pool

            return run_pool(work, chain(held, blocks), write, jobs)
        if not block or jobs == 1 or block.awaited:
            for each in held:
                write(work(each), each.awaited)
            held.clear()
        if failure:
            raise failure
        if not block:
            return
