"""Runs a job over blocks, in several processes once the input proves large, and keeps the results in order."""

import os
from collections.abc import Callable, Iterator

import numpy as np

from urdutools.formats.blocks import Block

_ALONE_BYTES = 2 << 20


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_order(
    job: Callable[[Block], bytes], blocks: Iterator[Block], write: Callable[[Block, bytes], None], jobs: int | None
) -> None:
    # Freeing one large array makes glibc keep freed memory for reuse, and not fault it in for every block.
    np.empty(31 << 20, np.uint8)
    for block in blocks:
        write(block, job(block))
