"""Whole files as tables or tokens, for training and scoring."""

from collections.abc import Iterable, Iterator, Sequence

from urdutools.errors import OptionError
from urdutools.formats.reader import Reader
from urdutools.formats.registry import LABELLED, TABLES, Reads, format_named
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
        yield from filter(len, block_tables(block))


def block_tables(block: Block) -> Iterable[Table]:
    """Any format as tables. Text is taken as tokenized."""
    format = format_named(block.layout.format)
    if format.reads & Reads.TABLE:
        return [read_table(block)]
    if format.reads & Reads.MARKUP:
        return [format.module.read_marked(block, Tokenizer())]
    tables: Iterable[Table] = format.module.read_tables(block)
    return tables


def read_tokens(paths: Sequence[str], reader: Reader, normalize: bool = True) -> Iterator[Tokens]:
    """The tokens of raw text or of CoNLL, a block at a time."""
    respell = Normalizer(Spelling()).text if normalize else bytes
    tokenizer = Tokenizer()
    for block in read_blocks(paths, reader):
        yield read_table(block) if block.layout.format in TABLES else tokenizer(respell(block.data))


def forms_of(blocks: Iterable[Tokens]) -> Iterator[tuple[str, ...]]:
    """The forms of each sentence."""
    return (tuple(forms) for tokens in blocks for forms in tokens.by_sentence(tokens.forms.strings()))
