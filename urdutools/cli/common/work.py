"""The work done on each block, as one process or a pool takes it, and the cores there are to do it."""

import os
from collections.abc import Callable
from typing import TypeAlias

from urdutools.streams.blocks import Block

# A block's output, and the records of it that were skipped as bad, each with its error.
Result: TypeAlias = tuple[bytes, list[tuple[bytes, str]]]
Work: TypeAlias = Callable[[Block], Result]
# Takes a result, and whether someone is waiting for it.
Write: TypeAlias = Callable[[Result, bool], None]


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
