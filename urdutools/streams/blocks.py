"""A block of input, and how its file is laid out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from urdutools.errors import InputError, OptionError

# The row that opens a document in CoNLL 2003.
DOCUMENT_START = b"-DOCSTART-"

# The last blank line of some data, which ends a sentence or a wrapped paragraph.
_UP_TO_BLANK = re.compile(rb".*\n[ \t]*\n", re.DOTALL)
_BLANK = re.compile(rb"\n[ \t]*\n")
# In transcoding, the reader carries an undecodable byte along as the surrogate that lies so far above this one.
CARRIED_BYTES = 0xDC00
_BAD_BYTE = re.compile(rb"\xed[\xb0-\xb3][\x80-\xbf]")


@dataclass(frozen=True)
class Layout:
    """What the first lines of a file say about all of it."""

    format: str
    multiline: bool = False  # A record ends at a blank line, and not at each line: a sentence, or a wrapped paragraph.
    field: str = "text"  # The key of the text in a JSON record.
    sentences_key: str = "sentences"  # The key that a record's tokens and tags go under.
    dump: str = ""  # What the records were made from, if the file is not JSONL: a kind of table, a folder, or text.
    output: str = ""  # The format that such records are to be written in.
    written_back: str = ""  # The same, if the command first writes JSONL and then turns that into it.
    width: int = 1  # Cells in a row.
    header: tuple[str, ...] = ()  # The names in a header row.
    titles: tuple[str, ...] = ()  # The same, as they are spelt there.
    skip: int = 0  # Lines up to and including the header row.
    tags: frozenset[bytes] = frozenset()  # Some values of the last column.
    guessed: bool = False  # The user did not name the format, so the rows must bear it out.

    def last_record_end(self, data: bytes) -> int:
        if not self.multiline:
            return data.rfind(b"\n") + 1
        match = _UP_TO_BLANK.match(data)
        end = match.end() if match else 0
        # The row that opens a document stays with the sentence after it.
        text_end = end
        while text_end and data[text_end - 1] in b" \t\n":  # rstrip would copy the whole block.
            text_end -= 1
        last_line = data.rfind(b"\n", 0, text_end) + 1
        return last_line if end and data.startswith(DOCUMENT_START, last_line) else end


@dataclass(frozen=True)
class Block:
    """Whole records, each line ending in LF. They are UTF-8 if `check_decoded` passes."""

    data: bytes
    layout: Layout
    source: str = ""
    line: int = 1  # The number of its first line in the source.
    transcoded: bool = False  # The source is in another encoding.
    awaited: bool = False  # The input has paused, so its writer may be waiting for the answer.
    id_prefix: str = ""  # What its sentence ids start with.
    heading: bytes = b""  # The header row and any lines above it. They have a block to themselves, without data.
    marked: bool = False  # The source opens with the byte order mark of UTF-8.

    def __post_init__(self) -> None:
        if re.search(r"[\s/]", self.id_prefix) or not self.id_prefix.isprintable():
            raise OptionError("a sentence id cannot hold a space or a slash; change the id prefix")

    @property
    def lines(self) -> int:
        return int(np.count_nonzero(np.frombuffer(self.data, np.uint8) == ord("\n")))

    def error(self, cause: str, line_index: int) -> InputError:
        return InputError(cause, self.source, self.line + int(line_index))

    def check_decoded(self) -> str:
        try:
            return self.data.decode()
        except UnicodeDecodeError as error:
            byte = replace(self, data=self.data[error.start : error.start + 3]).original()[0]
            cause = f"byte 0x{byte:02X} is not valid in this encoding; name the right one with --encoding"
            raise self.error(cause, self.data.count(b"\n", 0, error.start)) from None

    def original(self) -> bytes:
        """The data with undecodable bytes as they came in."""
        return _BAD_BYTE.sub(_original_byte, self.data) if self.transcoded else self.data

    def cut(self, size: int) -> "Iterator[Block]":
        """Blocks of at most `size` bytes, or of one record."""
        halves = self.halves() if len(self.data) > size else None
        if halves is None:
            yield self
        for half in halves or ():
            yield from half.cut(size)

    def halves(self) -> "tuple[Block, Block] | None":
        """Two blocks of whole records, or None if this is a single record."""
        body = self.data.rstrip(b" \t\n")
        middle = len(body) // 2
        cut = self.layout.last_record_end(body[:middle])
        if not cut:
            after = (_BLANK if self.layout.multiline else re.compile(b"\n")).search(body)
            if not after:
                return None
            cut = after.end()
        line = self.line + self.data.count(b"\n", 0, cut)
        return replace(self, data=self.data[:cut]), replace(self, data=self.data[cut:], line=line)


def _original_byte(match: re.Match[bytes]) -> bytes:
    return bytes([ord(match[0].decode("utf-8", "surrogatepass")) - CARRIED_BYTES])
