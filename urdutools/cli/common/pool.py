"""The process pool behind `-j`, which leaves no process behind and loses no block."""

import multiprocessing
import os
import signal
import tempfile
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pickle import dumps, loads
from typing import Any, TypeVar

from urdutools.cli.common.workers import Work, Write, cores
from urdutools.errors import UrduToolsError
from urdutools.streams.blocks import Block

_STOPPING = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_work: Callable[[Any], Any]  # Workers inherit it by forking, so that it is never pickled.
Item = TypeVar("Item")
Answer = TypeVar("Answer")


@contextmanager
def process_pool(jobs: int) -> Iterator[ProcessPoolExecutor]:
    """Forked workers, which share what this process has loaded. Leaving by an exception kills them."""
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("fork"), _start_worker)
    try:
        # Signals wait until the workers have forked and set their own handlers.
        before = signal.pthread_sigmask(signal.SIG_BLOCK, _STOPPING)
        try:
            pool.submit(int)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)
        yield pool
    except BaseException as error:
        for process in multiprocessing.active_children():
            process.kill()
        if isinstance(error, BrokenProcessPool):
            raise UrduToolsError("a worker process died, perhaps for lack of memory; try a smaller -j") from None
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    for number in _STOPPING:
        signal.signal(number, signal.SIG_DFL if number == signal.SIGTERM else signal.SIG_IGN)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOPPING)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def parallel_map(function: Callable[[Item], Answer], items: Sequence[Item], jobs: int | None) -> Iterator[Answer]:
    global _work
    _work = lambda index: function(items[index])  # noqa: E731
    with process_pool(min(jobs or cores(), len(items))) as pool:
        yield from pool.map(_call, range(len(items)))


def _call(index: int) -> Any:
    return _work(index)


def run_pool(work: Work, blocks: Iterator[Block], write: Write, jobs: int) -> None:
    """Each block in flight has a nameless file, through which its data and then its output travel.

    The pool's own pipes carry only short messages. They are slow for megabytes, and the pool
    hangs if a worker dies halfway through a long one.
    """
    global _work
    _work = work
    with ExitStack() as stack:
        free = [stack.enter_context(tempfile.TemporaryFile()).fileno() for _ in range(2 * jobs)]
        pool = stack.enter_context(process_pool(jobs))
        flying: deque[tuple[int, Future[tuple[int, int]]]] = deque()

        def land(awaited: bool) -> None:
            slot, future = flying.popleft()
            size, more = future.result()
            write((os.pread(slot, size, 0), loads(os.pread(slot, more, size))), awaited)
            free.append(slot)

        while True:
            try:
                block = next(blocks, None)
            except UrduToolsError:
                while flying:  # What came before the bad line is written, or fails first, as with one process.
                    land(False)
                raise
            if block is not None:
                slot = free.pop()
                _put(slot, dumps(replace(block, data=b"")), len(block.data))
                _put(slot, block.data, 0)
                flying.append((slot, pool.submit(_run, slot, len(block.data))))
            while flying and (block is None or block.awaited or not free):
                land(block is not None and block.awaited)
            if block is None:
                return


def _run(slot: int, size: int) -> tuple[int, int]:
    block = loads(os.pread(slot, 1 << 18, size))
    output, skipped = _work(replace(block, data=os.pread(slot, size, 0)))
    return _put(slot, output, 0), _put(slot, dumps(skipped), len(output))


def _put(slot: int, data: bytes, offset: int) -> int:
    done = 0
    try:
        while done < len(data):
            done += os.pwrite(slot, memoryview(data)[done:], offset + done)
    except OSError as error:
        raise OSError(error.errno, f"{error.strerror}; set TMPDIR or use -j 1", tempfile.gettempdir()) from None
    return done
