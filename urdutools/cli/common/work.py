"""The work done on each block, as one process or a pool takes it, and the cores there are to do it."""

import math
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeAlias

from urdutools.streams.blocks import Block


class Result(NamedTuple):
    """What came of a block."""

    output: bytes
    skipped: list[tuple[bytes, str]]  # The records that were bad, each with its error.
    report: bytes = b""


Work: TypeAlias = Callable[[Block], Result]
# Takes a result, and whether someone is waiting for it.
Write: TypeAlias = Callable[[Result, bool], None]

# The files that hold a quota of CPU time and its period, in versions 2 and 1 of Linux's control groups.
_QUOTA_FILES = (("cpu.max",), ("cpu.cfs_quota_us", "cpu.cfs_period_us"))


def cores(root: Path = Path("/")) -> int:
    """Those that this process may run on, or fewer under a container's CPU quota."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([allowed, *_quotas(root)])


def _quotas(root: Path) -> Iterator[int]:
    """The limit, in cores, of each control group that this process is in and that has one."""
    for folder in _control_groups(root):
        for names in _QUOTA_FILES:
            with suppress(OSError, ValueError):  # No limit is no file, "max" or -1.
                quota, period = map(int, " ".join((folder / name).read_text() for name in names).split())
                if quota > 0:
                    yield math.ceil(quota / period)


def _control_groups(root: Path) -> Iterator[Path]:
    """The folders of the process's CPU groups and of all above them. A container may see only the top one."""
    with suppress(OSError):
        for line in os.fsdecode((root / "proc/self/cgroup").read_bytes()).splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or "cpu" in controllers.split(","):
                group = Path(path.lstrip("/"))
                yield from (root / "sys/fs/cgroup" / controllers / each for each in (group, *group.parents))
