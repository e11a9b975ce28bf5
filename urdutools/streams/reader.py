"""Reads files and pipes as a stream of blocks, in bounded memory."""

import codecs
import io
import os
import re
import select
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import NamedTuple, TypeAlias

import webencodings

from urdutools.errors import InputError, OptionError
from urdutools.streams.blocks import CARRIED_BYTES, Block, Layout
from urdutools.streams.output import COMPRESSED
from urdutools.streams.signatures import refuse_binary

BLOCK_BYTES = 1 << 20
MAX_RECORD_BYTES = 16 << 20
_PATIENCE = 0.05  # Seconds of silence after which what has come down a pipe is answered.
_SNIFF_BYTES = 1 << 16  # How much is read, unless the input pauses, before its layout is sought.
# Text has a stray NUL at most, while in UTF-16 each space and line break has one.
_NUL_SAMPLE_BYTES = 4096
_BYTES_PER_NUL = 50

# Takes the start of a file, and whether it must decide on that much. None asks for more.
FindLayout: TypeAlias = Callable[[bytes, bool], Layout | None]
# Is told how many more bytes of the file have been read.
OnRead: TypeAlias = Callable[[int], object]


class _Chunk(NamedTuple):
    """What has been read in one go. It may end anywhere, even inside a character."""

    data: bytes
    idle: bool  # The writer has paused.
    last: bool
    transcoded: bool = False
    marked: bool = False


class _ReadError(Exception):
    """A failure in mid-file, on its way to the code that knows the line."""


def _carry_bytes(error: UnicodeError) -> tuple[str, int]:
    """Like surrogateescape, which cannot carry the bytes below 128 that broken UTF-16 has."""
    assert isinstance(error, UnicodeDecodeError)
    return "".join(chr(CARRIED_BYTES + byte) for byte in error.object[error.start : error.end]), error.end


codecs.register_error("urdutools.carry", _carry_bytes)


def check_encoding(name: str) -> webencodings.Encoding:
    """The encoding with this name on the web or in Python."""
    if encoding := webencodings.lookup(name):
        return encoding
    try:
        " ".encode(name)  # Refuses codecs such as base64 too.
    except (LookupError, ValueError):
        raise OptionError(f"unknown encoding {name!r}; try utf-8, utf-16le or windows-1256") from None
    codec = codecs.lookup(name)
    return webencodings.lookup(codec.name.removesuffix("-sig")) or webencodings.Encoding(codec.name, codec)


def _plain_text(head: bytes, final: bool) -> Layout:
    return Layout("text")


def stream_blocks(
    path: str,
    encoding: str = "utf-8",
    find_layout: FindLayout = _plain_text,
    block_bytes: int = BLOCK_BYTES,
    on_read: OnRead | None = None,
) -> Iterator[Block]:
    """A file's whole records, about `block_bytes` at a time, or as many as have come when a pipe pauses."""
    codec = check_encoding(encoding)
    source = source_name(path)
    layout: Layout | None = None
    pending = b""  # Read, and not yet in a block.
    line = 1  # The number of its first line.
    try:
        for chunk in _as_utf8(_chunks(path, block_bytes, on_read), codec):
            pending = unix_lines(pending + chunk.data)
            seeks_layout = layout is None and (chunk.idle or chunk.last or len(pending) >= _SNIFF_BYTES)
            if seeks_layout:
                _check_is_text(pending, source)
            if chunk.last and pending and not pending.endswith(b"\n"):
                pending = unix_lines(pending + b"\n")

            if seeks_layout:
                waited_enough = len(pending) > MAX_RECORD_BYTES and b"\n" in pending
                layout = find_layout(pending, chunk.last or waited_enough)
                if layout and layout.skip:
                    *heading, pending = pending.split(b"\n", layout.skip)
                    yield Block(b"", layout, source, heading=b"\n".join([*heading, b""]))
                    line = layout.skip + 1

            if layout:
                cut = len(pending) if chunk.last else layout.last_record_end(pending)
                if cut or chunk.idle:
                    block = Block(
                        pending[:cut], layout, source, line, chunk.transcoded, chunk.idle, marked=chunk.marked
                    )
                    yield block
                    pending = pending[cut:]
                    line += block.lines

            if len(pending) > MAX_RECORD_BYTES:
                unit = "a sentence or paragraph without a blank line" if layout and layout.multiline else "a line"
                raise InputError(f"{unit} is over the limit of {MAX_RECORD_BYTES >> 20} MiB; split it", source, line)
    except _ReadError as error:
        raise InputError(str(error), source, line + pending.count(b"\n")) from None


def _check_is_text(head: bytes, source: str) -> None:
    # A CR at the very end may yet be followed by its LF.
    if b"\r" in head[:-1] and head.count(b"\r") > head.count(b"\n"):
        raise InputError("its lines end in CR alone; convert them with: tr '\\r' '\\n'", source)
    sample = head[:_NUL_SAMPLE_BYTES]
    if sample.count(b"\0") > len(sample) / _BYTES_PER_NUL:
        raise InputError("holds NUL bytes: it is not text, or it is UTF-16 and needs --encoding utf-16le", source)


def _as_utf8(chunks: Iterator[_Chunk], encoding: webencodings.Encoding) -> Iterator[_Chunk]:
    """A byte order mark overrides `encoding`."""
    decoder = webencodings.IncrementalDecoder(encoding, "urdutools.carry")
    actual = None
    marked = False
    for chunk in chunks:
        data = chunk.data
        if actual is None:
            actual = webencodings.decode(data[: len(codecs.BOM_UTF8)], encoding)[1].name
            marked = data.startswith(codecs.BOM_UTF8)
            data = data.removeprefix(codecs.BOM_UTF8)
        if actual == "utf-8":  # Whoever takes the block checks it, which shares that work out.
            yield chunk._replace(data=data, marked=marked)
        else:
            text = decoder.decode(data, chunk.last)
            yield chunk._replace(data=text.encode("utf-8", "surrogatepass"), transcoded=True)


def _chunks(path: str, block_bytes: int, on_read: OnRead | None) -> Iterator[_Chunk]:
    """A file's bytes, decompressed if its ending asks."""
    with ExitStack() as stack:
        file = stack.enter_context(io.FileIO(0, closefd=False) if path == "-" else io.FileIO(path))
        read: Callable[[int], bytes] = file.read
        if os.path.splitext(path)[1].lower() in COMPRESSED:
            from xopen import xopen

            buffered = stack.enter_context(io.BufferedReader(file))
            read = stack.enter_context(xopen(buffered, "rb", threads=0)).read
        position = 0
        while True:
            # The first chunk must be long enough to show a byte order mark.
            chunk = _next_chunk(file, read, least=len(codecs.BOM_UTF8) - position, most=block_bytes)
            if not position:
                refuse_binary(chunk.data, source_name(path))
            before = position
            position = file.tell() if file.seekable() else position + len(chunk.data)
            if on_read:
                on_read(position - before)
            yield chunk
            if chunk.last:
                return


def _next_chunk(file: io.FileIO, read: Callable[[int], bytes], least: int, most: int) -> _Chunk:
    """Reads until there are `most` bytes, the file ends, or its writer pauses after `least`."""
    parts = []
    size = 0
    idle = last = False
    while not last and (size < least or (size < most and not idle)):
        try:
            part = read(max(most - size, 1))
        except Exception as error:  # Each decompressor has error classes of its own.
            raise _ReadError(f"cannot be read to its end: {error}") from None
        parts.append(part)
        size += len(part)
        last = not part
        idle = not last and not select.select([file], [], [], _PATIENCE)[0]
    return _Chunk(b"".join(parts), idle, last)


def source_name(path: str) -> str:
    return "standard input" if path == "-" else path


def unix_lines(data: bytes) -> bytes:
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n")
    return re.sub(rb"(?<!\r)\r++\n", b"\n", data) if b"\r" in data else data


def read_lines(path: str, encoding: str = "utf-8") -> Iterator[tuple[int, str]]:
    """The lines of a small file that hold anything, stripped and numbered."""
    for block in stream_blocks(path, encoding):
        for number, line in enumerate(block.check_decoded().split("\n"), block.line):
            # Files joined by cat keep their byte order marks.
            if stripped := line.removeprefix("\N{ZERO WIDTH NO-BREAK SPACE}").strip():
                yield number, stripped
