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

from urdutools.cli.common.work import Result, Work, Write, cores
from urdutools.errors import UrduToolsError
from urdutools.streams.blocks import Block

_STOPPING = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_FILES_PER_WORKER = 2  # One block to work on, and the next one ready.
_MOST_BLOCK_FIELD_BYTES = 1 << 18  # Ample for a pickled block without its data.
_work: Callable[[Any], Any]  # Workers inherit it by forking, so that it is never pickled.
Item = TypeVar("Item")
Answer = TypeVar("Answer")


@contextmanager
def process_pool(jobs: int) -> Iterator[ProcessPoolExecutor]:
    """Forked workers, which share what this process has loaded. Leaving by an exception kills them."""
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("fork"), _start_worker)
    try:
        # Signals wait until the workers have forked and set their own handlers.
        old_mask = signal.pthread_sigmask(signal.SIG_BLOCK, _STOPPING)
        try:
            pool.submit(int)  # The first task, however empty, makes the pool fork.
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, old_mask)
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
        free_files = [stack.enter_context(tempfile.TemporaryFile()).fileno() for _ in range(_FILES_PER_WORKER * jobs)]
        pool = stack.enter_context(process_pool(jobs))
        in_flight: deque[tuple[int, Future[tuple[int, int]]]] = deque()

        def submit(block: Block) -> None:
            file = free_files.pop()
            _store_block(file, block)
            in_flight.append((file, pool.submit(_run_block, file, len(block.data))))

        def write_oldest(awaited: bool) -> None:
            file, future = in_flight.popleft()
            output_size, skipped_size = future.result()
            write(_load_result(file, output_size, skipped_size), awaited)
            free_files.append(file)

        def write_all(awaited: bool) -> None:
            while in_flight:
                write_oldest(awaited)

        while True:
            try:
                block = next(blocks, None)
            except UrduToolsError:
                # What came before the bad line is written, or fails first, as with one process.
                write_all(awaited=False)
                raise
            if block is None:
                return write_all(awaited=False)
            submit(block)
            if block.awaited:
                write_all(awaited=True)
            elif not free_files:
                write_oldest(awaited=False)


def _run_block(file: int, data_size: int) -> tuple[int, int]:
    return _store_result(file, _work(_load_block(file, data_size)))


def _store_block(file: int, block: Block) -> None:
    """The block's data, and then its other fields, pickled."""
    _write_at(file, dumps(replace(block, data=b"")), len(block.data))
    _write_at(file, block.data, 0)


def _load_block(file: int, data_size: int) -> Block:
    block: Block = loads(os.pread(file, _MOST_BLOCK_FIELD_BYTES, data_size))
    return replace(block, data=os.pread(file, data_size, 0))


def _store_result(file: int, result: Result) -> tuple[int, int]:
    """The output, and then the rest, pickled. Gives the size of each."""
    output, *rest = result
    pickled = dumps(rest)
    _write_at(file, output, 0)
    _write_at(file, pickled, len(output))
    return len(output), len(pickled)


def _load_result(file: int, output_size: int, rest_size: int) -> Result:
    output = os.pread(file, output_size, 0)
    rest = loads(os.pread(file, rest_size, output_size))
    return Result(output, *rest)


def _write_at(file: int, data: bytes, offset: int) -> None:
    written = 0
    try:
        while written < len(data):
            written += os.pwrite(file, memoryview(data)[written:], offset + written)
    except OSError as error:
        raise OSError(error.errno, f"{error.strerror}; set TMPDIR or use -j 1", tempfile.gettempdir()) from None
