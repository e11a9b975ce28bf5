"""Runs a job over blocks, in several processes once the input proves large, and keeps the results in order."""

import os
from collections.abc import Callable, Iterator
from itertools import chain
from typing import TypeAlias

import numpy as np

from urdutools.formats.blocks import Block

# A block's output, and the records of it that were skipped as bad, each with its error.
Result: TypeAlias = tuple[bytes, list[tuple[bytes, str]]]
Work: TypeAlias = Callable[[Block], Result]
Write: TypeAlias = Callable[[Result, bool], None]

# Input done before any worker starts. Small input so pays nothing, and workers inherit the common words.
_ALONE_BYTES = 1 << 20


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_order(work: Work, blocks: Iterator[Block], write: Write, jobs: int | None) -> None:
    """`write` gets each result, and whether someone is waiting for it."""
    # Freeing one large array makes glibc keep freed memory for reuse, and not fault it in for every block.
    np.empty(31 << 20, np.uint8)
    jobs, done = jobs or cores(), 0
    for block in blocks:
        if jobs > 1 and done + len(block.data) > 1.5 * _ALONE_BYTES and done:
            from urdutools.cli.pool import run_pool

            return run_pool(work, chain([block], blocks), write, jobs)
        write(work(block), block.awaited)
        done += len(block.data)
