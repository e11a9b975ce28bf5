"""Whole files as tables or tokens, for training and scoring."""

from collections.abc import Iterator, Sequence

from urdutools.errors import OptionError
from urdutools.formats.blocks import LABELLED, TABLES, Block
from urdutools.formats.inline import read_inline
from urdutools.formats.reader import Reader
from urdutools.formats.table import Table, read_table
from urdutools.formats.tokens import Tokens
from urdutools.script.spelling import Spelling
from urdutools.stages.normalize import Normalizer
from urdutools.stages.tokenize import Tokenizer


def read_blocks(paths: Sequence[str], reader: Reader) -> Iterator[Block]:
    for path in paths:
        for block in reader.blocks(path):
            block.check_decoded()
            yield block


def read_tables(paths: Sequence[str], reader: Reader | None = None) -> Iterator[Table]:
    tokenizer = Tokenizer()
    for block in read_blocks(paths, reader or Reader(LABELLED)):
        if block.layout.format not in LABELLED:
            raise OptionError(f"{block.layout.format} holds no tags; give --from one of {', '.join(LABELLED)}")
        table = read_inline(block, tokenizer) if block.layout.format == "inline" else read_table(block)
        if len(table):
            yield table


def read_tokens(paths: Sequence[str], reader: Reader) -> Iterator[Tokens]:
    """The tokens of raw text or of CoNLL, a block at a time."""
    normalizer, tokenizer = Normalizer(Spelling()), Tokenizer()
    for block in read_blocks(paths, reader):
        yield read_table(block) if block.layout.format in TABLES else tokenizer(normalizer.text(block.data))
