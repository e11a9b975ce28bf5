"""Reads a file as blocks, in whichever of some formats it proves to be."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from urdutools.formats.checks import check_format
from urdutools.formats.registry import FORMATS
from urdutools.formats.sniff import sniff
from urdutools.streams.blocks import Block, Layout
from urdutools.streams.reader import BLOCK_BYTES, check_encoding, source_name, stream_blocks


@dataclass(frozen=True)
class Reader:
    """How to read input: the formats that it may be in, and its encoding where it has no byte order mark."""

    formats: Sequence[str] = FORMATS
    encoding: str = "utf-8"
    wrapped: bool = False
    field: str = "text"
    block_bytes: int = BLOCK_BYTES
    on_read: Callable[[int], object] | None = None
    other_encodings: Mapping[str, str] | None = None  # By path, for files that are not in `encoding`.
    sentences_key: str = "sentences"

    def __post_init__(self) -> None:
        check_encoding(self.encoding)

    def blocks(self, path: str) -> Iterator[Block]:
        def find_layout(head: bytes, final: bool) -> Layout | None:
            layout = sniff(head, source_name(path), self.formats, self.wrapped, final)
            return layout and replace(layout, field=self.field, sentences_key=self.sentences_key)

        encoding = (self.other_encodings or {}).get(path, self.encoding)
        for block in stream_blocks(path, encoding, find_layout, self.block_bytes, self.on_read):
            check_format(block)
            yield block
