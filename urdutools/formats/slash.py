"""Slash: a sentence a line, as word/TAG word/TAG."""

from urdutools.arrays.pieces import join, where
from urdutools.formats.columns import each_after
from urdutools.formats.documents import Origin
from urdutools.formats.table import Table, table_of
from urdutools.streams.blocks import Block
from urdutools.tokens import Tokens


def read_table(block: Block) -> Table:
    lines = block.data.split(b"\n")[:-1]
    return table_of(block, ((index, _pairs(line, block, index)) for index, line in enumerate(lines)), width=2)


def _pairs(line: bytes, block: Block, index: int) -> list[tuple[bytes, bytes]]:
    pairs = []
    for word in line.split():
        form, _, tag = word.rpartition(b"/")
        if not (form and tag):
            raise block.error(f"{(form + tag).decode()[:20]!r} is not word/TAG; give each word a tag", index)
        pairs.append((form, tag))
    return pairs


def write(tokens: Tokens, origin: Origin) -> bytes:
    # A space would part a form from its tag, so `_` stands for it.
    forms = tokens.forms._replace(data=bytes(tokens.forms.data).replace(b" ", b"_"))
    return join(forms, *each_after(b"/", tokens.annotations), where(tokens.last, b"\n", b" "))
