"""Marks a file as ours, so that a rerun can replace it and still leave the user's own files alone.

The mark is a checksum of the file's purpose and size, kept in the last digits of its modification time.
So it adds nothing to the file or the folder, it survives a move, and any edit removes it.
"""

import os
import zlib

_TICK_NS = 100  # The step of NTFS, the coarsest file system that can hold a mark.
_TICKS = 100_000  # One file in so many has a mark by chance. They span 10 ms, too little to mislead make.
_SPAN_NS = _TICKS * _TICK_NS


def _mark_ns(purpose: str, size: int) -> int:
    checksum = zlib.crc32(os.fsencode(f"{purpose} {size}"))
    return (1 + checksum % (_TICKS - 1)) * _TICK_NS  # Never 0, which every time in whole seconds would match.


def mark(path: str, purpose: str) -> None:
    status = os.stat(path)
    marked_ns = _mark_ns(purpose, status.st_size)
    set_back_ns = (status.st_mtime_ns - marked_ns) % _SPAN_NS
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns - set_back_ns))


def is_marked(path: str, purpose: str) -> bool:
    status = os.stat(path)
    return status.st_mtime_ns % _SPAN_NS == _mark_ns(purpose, status.st_size)
