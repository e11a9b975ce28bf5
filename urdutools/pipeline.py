"""Takes a block through the stages that a plan names, and writes the result."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from urdutools.arrays.types import Index
from urdutools.errors import OptionError
from urdutools.formats import writer
from urdutools.formats.jsonl import Records
from urdutools.formats.registry import TABLES
from urdutools.formats.table import read_table
from urdutools.script.spelling import Spelling
from urdutools.stages.normalize import Normalizer, apply_edits
from urdutools.stages.offsets import token_ranges
from urdutools.stages.segment.options import Segmenting
from urdutools.stages.tokenize import Tokenizer
from urdutools.streams.blocks import Block
from urdutools.tokens import Annotation, Tokens, line_ends

if TYPE_CHECKING:
    from urdutools.models.tagger import BlockTagger
    from urdutools.stages.segment.segmenter import Segmenter

DEFAULT_MODELS = ("upos", "cle")


@dataclass(frozen=True)
class Plan:
    """Which stages run, and how. A plan that tokenizes leaves the tokens of CoNLL input as they are."""

    spelling: Spelling | None = None
    tokenize: bool = False
    lines: bool = False
    wrapped: bool = False
    segmenting: Segmenting | None = None
    models: tuple[str | Path, ...] = ()
    exact: bool = False
    lexicon: tuple[tuple[str, tuple[str, ...]], ...] = ()
    confidence: bool = False
    offsets: bool = False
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
            from urdutools.models import tagger as tag

            self.tagger = tag.BlockTagger(plan.models, plan.exact, dict(plan.lexicon), plan.confidence)

    @cached_property
    def normalizer(self) -> Normalizer | None:
        return Normalizer(self.plan.spelling) if self.plan.spelling else None

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer(self.plan.lines, self.plan.wrapped)

    @cached_property
    def segmenter(self) -> "Segmenter | None":
        if not self.plan.segmenting:
            return None
        from urdutools.stages.segment.segmenter import Segmenter

        return Segmenter(self.plan.segmenting)

    def __call__(self, block: Block) -> bytes:
        plan, format = self.plan, block.layout.format
        if format != "jsonl":  # Reading the records checks those.
            block.check_decoded()
        if format in TABLES:
            if plan.offsets:
                raise OptionError(f"--offsets needs raw text, not {format}")
            table = read_table(block)
            for stage in () if plan.tokenize else (self.normalizer, self.segmenter):
                table = stage.table(table) if stage else table
            return writer.write_table(table, self.annotate(table), plan.to or format)
        records = Records.of(block) if format == "jsonl" else None
        text = records.text() if records else block.data
        if plan.tokenize:
            to = plan.to or ("jsonl" if records else "conllu")
            analysis = self.analyse(text, records.first_lines() if records else None)
            return writer.write_text(*analysis, to, block, records)
        if plan.to not in (None, format):
            raise OptionError(f"this command cannot turn {format} into {plan.to}; use urdu-tokenize")
        text = self.rewrite(text)
        return records.with_text(text, line_ends(text)) if records else text

    def rewrite(self, text: bytes) -> bytes:
        """Text to text, line for line."""
        text = self.normalizer.text(text) if self.normalizer else text
        return self.segmenter.text(self.tokenizer(text)) if self.segmenter else text

    def annotate(self, tokens: Tokens) -> list[Annotation]:
        return self.tagger(tokens) if self.tagger else []

    def analyse(self, text: bytes, documents: Index | None = None) -> tuple[Tokens, list[Annotation], Index]:
        """A text's tokens, their annotations, and the line, from 0, at which each sentence starts.

        Offsets count from the start of that line or, if the first lines of `documents` are given, of its document.
        """
        edits = self.normalizer.edits(text) if self.normalizer else None
        tokens = self.tokenizer(apply_edits(text, *edits) if edits else text)
        tokens = self.segmenter.tokens(tokens) if self.segmenter else tokens
        annotations = self.annotate(tokens)
        lines = line_ends(tokens.data).searchsorted(tokens.texts.starts)
        if self.plan.offsets:
            origins = lines if documents is None else documents.take(documents.searchsorted(lines, "right") - 1)
            starts = np.append(0, line_ends(text) + 1).take(origins)
            annotations.insert(0, token_ranges(tokens, text, edits, self.plan.spelling, starts))
        return tokens, annotations, lines
