"""Opens the output so that a failed command never leaves half a file."""

import os
import stat
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import IO

COMPRESSED = {".gz": "gz", ".bz2": "bz2", ".xz": "xz", ".zst": "zst"}
STANDARD_OUTPUT = ("-", "/dev/stdout")
_NAME_LETTERS = 50  # Of the target's name in a temporary one, which must stay within 255 bytes.


@contextmanager
def open_output(path: str, compress: bool = True) -> Iterator[IO[bytes]]:
    """A binary stream to `path` (`-` is standard output), compressed if the name's ending asks."""
    with ExitStack() as stack:
        try:
            stream = stack.enter_context(_open_target(path))
        except OSError as error:
            raise OSError(error.errno, error.strerror, path) from None
        method = COMPRESSED.get(os.path.splitext(path)[1].lower())
        if compress and method:
            from xopen import xopen

            stream = stack.enter_context(xopen(stream, "wb", threads=0, format=method))
        yield stream


def is_replaced(path: str) -> bool:
    """Whether output takes the place of `path`. A device, FIFO or inherited descriptor can only be written to."""
    if path in STANDARD_OUTPUT or path.startswith(("/dev/fd/", "/dev/stderr")):
        return False
    return os.path.isfile(path) or not os.path.exists(path)


@contextmanager
def _open_target(path: str) -> Iterator[IO[bytes]]:
    if path in STANDARD_OUTPUT:
        with open(1, "wb", closefd=False) as stream:
            yield stream
        return
    if not is_replaced(path):
        with open(path, "ab") as stream:
            yield stream
        return
    target = os.path.realpath(path)
    old = None
    with suppress(FileNotFoundError):
        old = os.stat(path)
        os.close(os.open(target, os.O_WRONLY))  # Renaming would pass over write protection.
    folder, name = os.path.split(target)
    temporary = os.path.join(folder, f".{name[:_NAME_LETTERS]}.{os.urandom(4).hex()}.tmp")
    try:
        with open(temporary, "xb") as stream:
            if old:
                _keep_access(stream.fileno(), old)
            yield stream
        if old and old.st_nlink > 1:
            _copy_over(temporary, target)
        else:
            os.replace(temporary, target)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(temporary)


def _copy_over(temporary: str, target: str) -> None:
    """A rename would part the target from its other hard links. Should the copy fail, the output stays beside it."""
    import shutil  # With its three compressors, it would slow every start.

    whole = temporary.removesuffix(".tmp") + ".whole"
    os.rename(temporary, whole)
    try:
        shutil.copyfile(whole, target)
    except OSError as error:
        raise OSError(error.errno, f"{error.strerror}; the whole output is in {whole}", target) from None
    os.unlink(whole)


def _keep_access(descriptor: int, old: os.stat_result) -> None:
    """Gives a new file the group, owner and mode of the old one. Only root may give a file away."""
    with suppress(OSError):
        os.fchown(descriptor, -1, old.st_gid)
        os.fchown(descriptor, old.st_uid, -1)
    os.fchmod(descriptor, stat.S_IMODE(old.st_mode))
