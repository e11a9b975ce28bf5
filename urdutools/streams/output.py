"""Opens the output so that a failed command never leaves half a file."""

import os
import stat
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import IO

COMPRESSED = {".gz": "gz", ".bz2": "bz2", ".xz": "xz", ".zst": "zst"}


@contextmanager
def open_output(path: str, compress: bool = True) -> Iterator[IO[bytes]]:
    """A binary stream to `path` (`-` is standard output), compressed if the name's ending asks."""
    with ExitStack() as stack:
        try:
            stream = stack.enter_context(_open_target(path))
        except OSError as error:
            raise OSError(error.errno, error.strerror, path) from None
        method = COMPRESSED.get(os.path.splitext(path)[1])
        if compress and method:
            from xopen import xopen

            stream = stack.enter_context(xopen(stream, "wb", threads=0, format=method))
        yield stream


@contextmanager
def _open_target(path: str) -> Iterator[IO[bytes]]:
    if path in ("-", "/dev/stdout"):
        with open(1, "wb", closefd=False) as stream:
            yield stream
        return
    try:
        mode = os.stat(path).st_mode
    except FileNotFoundError:
        mode = None
    if (mode is not None and not stat.S_ISREG(mode)) or path.startswith(("/dev/fd/", "/dev/stderr")):
        # A device, FIFO or inherited descriptor cannot be replaced, only written to.
        with open(path, "ab") as stream:
            yield stream
        return
    target = os.path.realpath(path)
    if mode is not None:
        os.close(os.open(target, os.O_WRONLY))  # Renaming would pass over write protection.
    folder, name = os.path.split(target)
    temporary = os.path.join(folder, f".{name[:50]}.{os.urandom(4).hex()}.tmp")
    try:
        with open(temporary, "xb") as stream:
            if mode is not None:
                os.chmod(temporary, stat.S_IMODE(mode))
            yield stream
        os.replace(temporary, target)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(temporary)
