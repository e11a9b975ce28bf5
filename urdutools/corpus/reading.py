"""Whole files as tables or tokens, for training and scoring."""

from collections.abc import Iterable, Iterator, Sequence

from urdutools.errors import OptionError
from urdutools.formats.inline import read_inline
from urdutools.formats.reader import Reader
from urdutools.formats.registry import LABELLED, TABLES
from urdutools.formats.rows import jsonl_tables, text_tables
from urdutools.formats.table import Table, read_table
from urdutools.script.spelling import Spelling
from urdutools.stages.normalize import Normalizer
from urdutools.stages.tokenize import Tokenizer
from urdutools.streams.blocks import Block
from urdutools.tokens import Tokens


def read_blocks(paths: Sequence[str], reader: Reader) -> Iterator[Block]:
    for path in paths:
        for block in reader.blocks(path):
            block.check_decoded()
            yield block


def read_tables(paths: Sequence[str], reader: Reader | None = None) -> Iterator[Table]:
    for block in read_blocks(paths, reader or Reader(LABELLED)):
        if block.layout.format not in LABELLED:
            raise OptionError(f"{block.layout.format} holds no tags; give --from one of {', '.join(LABELLED)}")
        yield from filter(len, _tables(block))


def read_any(path: str, reader: Reader) -> Iterator[Table]:
    """Any format as tables. Text is taken as tokenized."""
    return (table for block in read_blocks([path], reader) for table in _tables(block))


def _tables(block: Block) -> Iterable[Table]:
    if block.layout.format in LABELLED:
        return [read_inline(block, Tokenizer()) if block.layout.format == "inline" else read_table(block)]
    return (text_tables if block.layout.format == "text" else jsonl_tables)(block)


def read_tokens(paths: Sequence[str], reader: Reader) -> Iterator[Tokens]:
    """The tokens of raw text or of CoNLL, a block at a time."""
    normalizer, tokenizer = Normalizer(Spelling()), Tokenizer()
    for block in read_blocks(paths, reader):
        yield read_table(block) if block.layout.format in TABLES else tokenizer(normalizer.text(block.data))


def forms_of(blocks: Iterable[Tokens]) -> Iterator[tuple[str, ...]]:
    """The forms of each sentence."""
    return (tuple(forms) for tokens in blocks for forms in tokens.by_sentence(tokens.forms.strings()))
