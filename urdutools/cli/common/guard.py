"""Stops a command, before it starts, if something that it writes would destroy a file.

The guard learns a command's files from its parameters. One of the type `Written` is written.
Any other is read if it is a `click.Path`, or if its metavar offers a FILE or a PATH.
"""

import glob
import os
import stat
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import click

from urdutools.errors import OptionError
from urdutools.streams.marks import is_marked, mark
from urdutools.streams.output import STANDARD_OUTPUT, is_replaced

_STDIN = 0
_STDOUT = 1


class Written(click.Path):
    """A file that a command writes.

    With `in_place` it may replace the command's only input. With `side` it holds left-overs, and its flag
    is easily taken for a switch, so it replaces only a file that the same flag wrote.
    """

    def __init__(self, in_place: bool = False, side: bool = False) -> None:
        super().__init__(allow_dash=True, readable=False)
        self.in_place = in_place
        self.side = side


class _Read(NamedTuple):
    parameter: click.Parameter
    path: str


class _Write(NamedTuple):
    flags: Sequence[str]
    path: str
    kind: Written

    @property
    def name(self) -> str:
        return "standard output" if self.path in STANDARD_OUTPUT else f"{self.flags[0]} {self.path}"


class Guard:
    """All that a command reads and writes. `words` is its command line."""

    def __init__(self, ctx: click.Context, words: Sequence[str] = ()) -> None:
        self._words = list(words)
        self._reads: list[_Read] = []
        self._writes: list[_Write] = []
        for parameter in ctx.command.params:
            value = ctx.params.get(parameter.name or "")
            values = value if isinstance(value, tuple | list) else [value]
            paths = [os.fspath(each) for each in values if isinstance(each, str | Path)]
            if isinstance(parameter.type, Written):
                self._writes += [_Write(parameter.opts, path, parameter.type) for path in paths]
            elif _names_input(parameter):
                self._reads += [_Read(parameter, path) for path in paths]
        self._inputs = [read.path for read in self._reads if isinstance(read.parameter, click.Argument)]

    @property
    def rewrites_input(self) -> bool:
        return any(map(self._is_in_place, self._writes))

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Checks every output, lets the command run, and marks what it wrote."""
        for first, second in combinations(self._writes, 2):
            if _collide(first.path, second.path):
                raise OptionError(f"{first.name} and {second.name} are the same file; each needs a file of its own")
        rewrites_input = self.rewrites_input
        with ExitStack() as stack:
            for write in self._writes:
                if self._is_in_place(write):
                    self._check_not_read(write.name, write.path, but_for_input=True)
                    continue  # It stays the user's own file, and gets no mark.
                self._check_not_read(write.name, write.path)
                purpose = write.flags[0] if write.kind.side else " ".join(self._inputs)
                if _is_foreign(write.path, purpose):
                    self._check_meant(write)
                # What is left over from a rewritten input has no other copy, so no later run may replace it.
                if not (write.kind.side and rewrites_input):
                    stack.enter_context(_marking(write.path, purpose))
            yield

    @contextmanager
    def claiming(self, paths: Iterable[str], purpose: str, unchanged: Sequence[str] = ()) -> Iterator[None]:
        """For files that the command names itself, to replace or remove. The `unchanged` get the bytes they have."""
        with ExitStack() as stack:
            for path in paths:
                self._check_not_read(purpose, path)
                if path not in unchanged and _is_foreign(path, purpose):
                    raise OptionError(
                        f"{path} is not {purpose} as this command left it, or is a copy of one; "
                        "give another -o, or remove the old parts if you are done with them"
                    )
                stack.enter_context(_marking(path, purpose))
            yield

    def _is_in_place(self, write: _Write) -> bool:
        if not (write.kind.in_place and len(self._inputs) == 1 and is_replaced(write.path)):
            return False
        return _overlap(self._inputs[0], write.path) and not os.path.isdir(self._inputs[0])

    def _check_not_read(self, name: str, path: str, but_for_input: bool = False) -> None:
        for read in self._reads:
            if but_for_input and isinstance(read.parameter, click.Argument):
                continue
            if _overlap(read.path, path) and not _is_bundled(read):
                source = "standard input" if read.path == "-" else read.path
                verb = "replace" if is_replaced(path) and not os.path.isdir(read.path) else "write into"
                raise OptionError(f"{name} would {verb} {source}, which is read; it needs a file of its own")

    def _check_meant(self, write: _Write) -> None:
        """For an output that would replace a file which an earlier run did not write."""
        flag = write.flags[0]
        if write.kind.side:
            raise OptionError(
                f"{write.name} would replace what may be the only copy of that file's lines; "
                f"name a new file after {flag}, or remove this one if you are done with it"
            )
        if self._inputs == ["-"] and _is_device(_STDIN):
            raise OptionError(f"{write.name} would replace that file, and no input is given; name the input too")
        paths = [write.path, *self._inputs]
        starts = [index + 1 for index, word in enumerate(self._words) if word in write.flags]
        if any(self._words[start : start + len(paths)] == paths for start in starts) and _could_be_wildcard(paths):
            raise OptionError(
                f"{write.name} would replace what looks like the first input of a wildcard; "
                f"if it is the output, put {flag} after the inputs"
            )


def _names_input(parameter: click.Parameter) -> bool:
    if isinstance(parameter.type, click.Path):
        return parameter.type.file_okay  # A parameter that takes only a folder names a place to work in.
    return any(word in (parameter.metavar or "") for word in ("FILE", "PATH"))


def _is_bundled(read: _Read) -> bool:
    """Whether the value is the name of something in the package, so that a file of that name is not read."""
    if isinstance(read.parameter.type, click.Path):
        return False
    from urdutools.formats.tagsets import tagset_names
    from urdutools.models.file import bundled_names
    from urdutools.training.features import preset_names

    names = {"tagset": tagset_names(), "features": preset_names(), "classes": ["none"]}
    return read.path in names.get(read.parameter.name or "", bundled_names())


def _identity(file: str | int) -> tuple[int, int] | None:
    """What all the links to a regular file share. Writing to anything else, such as a pipe, destroys nothing."""
    try:
        status = os.stat(file)
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def _written_identity(path: str) -> tuple[int, int] | None:
    return _identity(_STDOUT if path in STANDARD_OUTPUT else path)


def _is_device(descriptor: int) -> bool:
    """True of a terminal, and of /dev/null."""
    with suppress(OSError):
        return stat.S_ISCHR(os.stat(descriptor).st_mode)
    return False


def _overlap(read: str, written: str) -> bool:
    """Whether what is written is the file that is read, or lies in the folder that is."""
    identity = _written_identity(written)
    if read == "-" or not os.path.isdir(read):
        return identity is not None and identity == _identity(_STDIN if read == "-" else read)
    if is_replaced(written) and Path(os.path.realpath(written)).is_relative_to(os.path.realpath(read)):
        return True
    return identity is not None and any(_identity(str(file)) == identity for file in Path(read).rglob("*"))


def _collide(first: str, second: str) -> bool:
    if first in STANDARD_OUTPUT and second in STANDARD_OUTPUT:
        return True
    if is_replaced(first) and is_replaced(second) and os.path.realpath(first) == os.path.realpath(second):
        return True
    identity = _written_identity(first)
    return identity is not None and identity == _written_identity(second)


def _is_foreign(path: str, purpose: str) -> bool:
    """Whether writing would replace something that was not written for this purpose, or has been edited since."""
    return is_replaced(path) and os.path.isfile(path) and os.path.getsize(path) > 0 and not is_marked(path, purpose)


def _could_be_wildcard(paths: Sequence[str]) -> bool:
    """Whether these are all the files of a pattern such as *.txt, with the first where a shell would sort it."""
    parts = [Path(path).parts for path in paths]
    if len(paths) < 2 or len({Path(path).suffix for path in paths}) > 1 or len(set(map(len, parts))) > 1:
        return False
    first_in_locale = min(paths, key=lambda path: [letter for letter in path.casefold() if letter.isalnum()])
    if paths[0] not in (min(paths), first_in_locale):
        return False
    pattern = os.path.join(*map(_narrowest_pattern, zip(*parts, strict=True)))
    return set(map(Path, glob.glob(pattern))) == set(map(Path, paths))


def _narrowest_pattern(names: Sequence[str]) -> str:
    start = _common_start(names)
    if len(set(names)) == 1:
        return glob.escape(start)
    end = _common_start([name.removeprefix(start)[::-1] for name in names])[::-1]
    return f"{glob.escape(start)}*{glob.escape(end)}"


def _common_start(names: Sequence[str]) -> str:
    start = names[0]
    while not all(name.startswith(start) for name in names):
        start = start[:-1]
    return start


def _version(path: str) -> tuple[int, ...] | None:
    """A file with hard links is rewritten, and keeps its identity."""
    identity = _identity(path)
    return identity and (*identity, os.stat(path).st_ctime_ns)


@contextmanager
def _marking(path: str, purpose: str) -> Iterator[None]:
    """Marks the file if it gets replaced, even by a command that then fails."""
    before = _version(path)
    try:
        yield
    finally:
        with suppress(OSError):
            if is_replaced(path) and _version(path) not in (before, None):
                mark(path, purpose)
