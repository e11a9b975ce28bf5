"""Sentences and lines as their files write them, for dealing into parts."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from urdutools.corpus.reading import read_blocks
from urdutools.formats.conllu import opens_document
from urdutools.formats.reader import Reader
from urdutools.formats.table import read_table
from urdutools.streams.blocks import Layout


def read_records(paths: Sequence[str], reader: Reader) -> tuple[Layout, list[bytes], list[int]]:
    """The files' layout, their sentences or lines as they are written, and the number of each one's document."""
    layout, records, openings, source = Layout("text"), list[bytes](), list[bool](), ""
    for block in read_blocks(paths, reader):
        if (
            records
            and block.data.strip()
            and (block.layout.format, block.layout.width) != (layout.format, layout.width)
        ):
            raise block.error("its format or columns differ from those of the file before it", 0)
        if not block.layout.multiline:
            found = [line + b"\n" for line in block.data.split(b"\n") if line.strip()]
            openings += [
                block.layout.format == "jsonl" or (not n and block.source != source) for n in range(len(found))
            ]
        else:
            table = read_table(block)
            ends = [table.data.index(b"\n\n", end) + 2 for end in table.ends[table.last].tolist()[:-1]]
            found = [table.data[a:b] for a, b in pairwise([0, *ends, len(table.data)])] if len(table) else []
            openings += opens_document(table, block.source != source).tolist()
        if found:
            layout, source = layout if records else block.layout, block.source
            records += found
    return layout, records, list(accumulate(map(int, openings)))
