"""Takes a block through the stages that a plan names, and writes the result."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from urdutools.arrays.types import Index
from urdutools.arrays.vocabulary import coded
from urdutools.errors import OptionError
from urdutools.formats import conllu, plain
from urdutools.formats.blocks import TABLES, Block
from urdutools.formats.reader import Reader
from urdutools.formats.table import Table, read_table
from urdutools.formats.tokens import Annotation, Tokens
from urdutools.script.spelling import Spelling
from urdutools.stages.normalize import Normalizer
from urdutools.stages.tokenize import Tokenizer, line_ends

if TYPE_CHECKING:
    from urdutools.stages.tag import BlockTagger


DEFAULT_MODELS = ("upos", "cle")


@dataclass(frozen=True)
class Plan:
    """Which stages run, and how. A plan that tokenizes leaves the tokens of CoNLL input as they are."""

    spelling: Spelling | None = None
    tokenize: bool = False
    lines: bool = False
    wrapped: bool = False
    models: tuple[str | Path, ...] = ()
    exact: bool = False
    lexicon: tuple[tuple[str, tuple[str, ...]], ...] = ()
    confidence: bool = False
    to: str | None = None

    def __post_init__(self) -> None:
        if self.lines and self.wrapped:
            raise OptionError("--lines and --wrapped contradict each other; choose one")


class Job:
    """The stages of a plan, with what they remember from block to block."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.tagger: BlockTagger | None = None
        if plan.models:
            from urdutools.stages import tag

            self.tagger = tag.BlockTagger(plan.models, plan.exact, dict(plan.lexicon), plan.confidence)

    @cached_property
    def normalizer(self) -> Normalizer | None:
        return Normalizer(self.plan.spelling) if self.plan.spelling else None

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer(self.plan.lines, self.plan.wrapped)

    def __call__(self, block: Block) -> bytes:
        block.check_decoded()
        format = block.layout.format
        if format in TABLES:
            table = read_table(block)
            if self.normalizer and not self.plan.tokenize:
                table = self.normalizer.table(table)
            return self._write(table, self.annotate(table), block, self.plan.to or format)
        if not self.plan.tokenize:
            if self.plan.to not in (None, format):
                raise OptionError(f"{format} becomes {self.plan.to} only by tokenizing; use urdu-tokenize")
            return self.rewrite(block.data)
        tokens = self.tokens(block.data)
        return self._write(tokens, self.annotate(tokens), block, self.plan.to or "conllu")

    def rewrite(self, text: bytes) -> bytes:
        """Text to text, line for line."""
        return self.normalizer.text(text) if self.normalizer else text

    def tokens(self, text: bytes) -> Tokens:
        return self.tokenizer(self.normalizer.text(text) if self.normalizer else text)

    def annotate(self, tokens: Tokens) -> list[Annotation]:
        return self.tagger(tokens) if self.tagger else []

    def _write(self, tokens: Tokens, annotations: list[Annotation], block: Block, to: str) -> bytes:
        if to == "columns":
            return plain.write_columns(tokens, annotations)
        if to == "slash":
            return plain.write_slash(tokens, annotations)
        if to == "text":
            return plain.as_text(tokens).data
        fields = [annotation.field for annotation in annotations]
        if twice := [field for field in fields if fields.count(field) > 1]:
            raise OptionError(f"two models would fill {twice[0].upper()}; drop one, or use --to columns")
        if not isinstance(tokens, Table):
            lines = line_ends(tokens.data).searchsorted(tokens.texts.starts) + block.line
            return conllu.write_sentences(tokens, annotations, self._ids(block, lines))
        if tokens.conllu:
            return conllu.annotate(tokens, annotations)
        kept = [Annotation(f"Column{index + 1}", coded(tokens.column(index))) for index in range(1, tokens.width)]
        ids = self._ids(block, tokens.source_lines(tokens.bounds[:-1]))
        return conllu.write_sentences(plain.as_text(tokens), [*annotations, *kept], ids)

    def _ids(self, block: Block, lines: Index) -> list[bytes]:
        """A `sent_id` comment for each sentence: the line where it starts, and its number in that line."""
        ranks = np.arange(1, len(lines) + 1) - lines.searchsorted(lines)
        pattern = b"# sent_id = %b%%d-%%d\n" % block.id_prefix.encode().replace(b"%", b"%%")
        return [pattern % pair for pair in zip(lines.tolist(), ranks.tolist(), strict=True)]


def read_tokens(paths: Sequence[str], reader: Reader) -> Iterator[Tokens]:
    """The tokens of raw text or of CoNLL, a block at a time."""
    job = Job(Plan(Spelling(), tokenize=True))
    for path in paths:
        for block in reader.blocks(path):
            block.check_decoded()
            yield read_table(block) if block.layout.format in TABLES else job.tokens(block.data)
