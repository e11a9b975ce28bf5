"""Reads files and pipes as a stream of blocks, in bounded memory."""

import codecs
import io
import os
import re
import select
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace

import webencodings

from urdutools.errors import InputError, OptionError
from urdutools.streams.blocks import FORMATS, Block, Layout
from urdutools.streams.output import COMPRESSED
from urdutools.streams.sniff import sniff

BLOCK_BYTES = 1 << 20
MAX_RECORD_BYTES = 16 << 20
_PATIENCE = 0.05  # Seconds of silence after which what has come down a pipe is answered.
_SNIFF_BYTES = 1 << 16


def _carry_bytes(error: UnicodeError) -> tuple[str, int]:
    """Like surrogateescape, which cannot carry the bytes below 128 that broken UTF-16 has."""
    assert isinstance(error, UnicodeDecodeError)
    return "".join(chr(0xDC00 + byte) for byte in error.object[error.start : error.end]), error.end


codecs.register_error("urdutools.carry", _carry_bytes)


@dataclass(frozen=True)
class Reader:
    """How to read input: the formats that it may be in, and its encoding where it has no byte order mark."""

    formats: Sequence[str] = FORMATS
    encoding: str = "utf-8"
    wrapped: bool = False
    field: str = "text"
    block_bytes: int = BLOCK_BYTES
    on_read: Callable[[int], object] | None = None

    def __post_init__(self) -> None:
        if webencodings.lookup(self.encoding) is None:
            raise OptionError(f"unknown encoding {self.encoding!r}; try utf-8, utf-16le or windows-1256")

    def blocks(self, path: str) -> Iterator[Block]:
        source = source_name(path)
        layout: Layout | None = None
        pending, line = b"", 1
        try:
            for data, transcoded, idle, last in self._chunks(path):
                pending = unix_lines(pending + data)
                if last and pending and not pending.endswith(b"\n"):
                    pending = unix_lines(pending + b"\n")
                if layout is None and (idle or last or len(pending) >= _SNIFF_BYTES):
                    layout = self._layout(pending, source, last)
                    layout = layout and replace(layout, field=self.field)
                    if layout and layout.skip:
                        pending, line = pending.split(b"\n", layout.skip)[-1], layout.skip + 1
                cut = 0 if layout is None else len(pending) if last else layout.last_record_end(pending)
                if layout and (cut or idle):
                    block = Block(pending[:cut], layout, source, line, transcoded, idle)
                    yield block
                    pending, line = pending[cut:], line + block.lines
                if len(pending) > MAX_RECORD_BYTES:
                    unit = "a sentence or paragraph without a blank line" if layout and layout.multiline else "a line"
                    raise InputError(
                        f"{unit} is over the limit of {MAX_RECORD_BYTES >> 20} MiB; split it", source, line
                    )
        except _ReadError as error:
            raise InputError(str(error), source, line + pending.count(b"\n")) from None

    def _layout(self, head: bytes, source: str, last: bool) -> Layout | None:
        if b"\r" in head[:-1] and head.count(b"\r") > 2 * head.count(b"\n"):
            raise InputError("its lines end in CR alone; convert them with: tr '\\r' '\\n'", source)
        return sniff(head, source, self.formats, self.wrapped, last or (len(head) > 2 * _SNIFF_BYTES and b"\n" in head))

    def _chunks(self, path: str) -> Iterator[tuple[bytes, bool, bool, bool]]:
        """Data as UTF-8, whether it was transcoded, whether the writer paused, and whether it is the last."""
        decoder, encoding = webencodings.IncrementalDecoder(self.encoding, "urdutools.carry"), None
        for raw, idle, last in self._raw_chunks(path):
            if encoding is None:
                encoding = webencodings.decode(raw[:3], self.encoding)[1].name
                raw = raw.removeprefix(codecs.BOM_UTF8)
            if encoding == "utf-8":  # Whoever takes the block checks it, which shares that work out.
                yield raw, False, idle, last
            else:
                yield decoder.decode(raw, last).encode("utf-8", "surrogatepass"), True, idle, last

    def _raw_chunks(self, path: str) -> Iterator[tuple[bytes, bool, bool]]:
        with ExitStack() as stack:
            file = stack.enter_context(io.FileIO(0, closefd=False) if path == "-" else io.FileIO(path))
            read: Callable[[int], bytes] = file.read
            if os.path.splitext(path)[1] in COMPRESSED:
                from xopen import xopen

                read = stack.enter_context(xopen(io.BufferedReader(file), "rb", threads=0)).read
            position, last = 0, False
            while not last:
                parts, size, idle = [], 0, False
                while not last and ((size < self.block_bytes and not idle) or position + size < len(codecs.BOM_UTF8)):
                    try:
                        parts.append(read(max(self.block_bytes - size, 1)))
                    except Exception as error:  # Each decompressor has error classes of its own.
                        raise _ReadError(f"cannot be read to its end: {error}") from None
                    size, last = size + len(parts[-1]), not parts[-1]
                    idle = not last and not select.select([file], [], [], _PATIENCE)[0]
                before, position = position, file.tell() if file.seekable() else position + size
                if self.on_read:
                    self.on_read(position - before)
                yield b"".join(parts), idle, last


class _ReadError(Exception):
    """A failure in mid-file, on its way to the code that knows the line."""


def source_name(path: str) -> str:
    return "standard input" if path == "-" else path


def unix_lines(data: bytes) -> bytes:
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n")
    return re.sub(rb"(?<!\r)\r++\n", b"\n", data) if b"\r" in data else data


def read_lines(path: str, encoding: str = "utf-8") -> Iterator[tuple[int, str]]:
    """The lines of a small file that hold anything, stripped and numbered."""
    for block in Reader(("text",), encoding).blocks(path):
        for number, line in enumerate(block.check_decoded().split("\n"), block.line):
            if line.strip():
                yield number, line.strip()
