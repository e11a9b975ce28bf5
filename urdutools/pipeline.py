"""Takes a block through the stages that a plan names, and writes the result."""

from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from urdutools.arrays.types import Index
from urdutools.errors import OptionError
from urdutools.formats import writer
from urdutools.formats.documents import Documents, Origin
from urdutools.formats.registry import Format, Reads, Writes, format_named
from urdutools.formats.table import Table, read_table
from urdutools.script.spelling import Spelling
from urdutools.stages.normalize import Normalizer, apply_edits
from urdutools.stages.offsets import token_ranges
from urdutools.stages.segment.options import Segmenting
from urdutools.stages.tokenize import Tokenizer
from urdutools.streams.blocks import Block, Layout
from urdutools.tokens import Tokens, line_ends, with_solid_markers

if TYPE_CHECKING:
    from urdutools.models.model import Model
    from urdutools.models.tagger import BlockTagger
    from urdutools.stages.segment.cuts import Cuts
    from urdutools.stages.segment.segmenter import Segmenter, Watch

DEFAULT_MODELS = ("upos", "cle", "morph")
DEFAULT_FORMAT = "conllu"


@dataclass(frozen=True)
class Plan:
    """Which stages run, and how. A plan that tokenizes leaves the tokens of CoNLL input as they are."""

    spelling: Spelling | None = None
    tokenize: bool = False
    lines: bool = False
    wrapped: bool = False
    segmenting: Segmenting | None = None
    models: "tuple[str | Path | Model, ...]" = ()
    exact: bool = False
    lexicon: tuple[tuple[str, tuple[str, ...]], ...] = ()
    confidence: bool = False
    offsets: bool = False
    list_changes: bool = False
    to: str | None = None
    segmenter_named: bool = False  # By the user, so that it runs whatever the models' language.

    # The user chose no model. The last, `morph`, then fills only blank fields, and only where fields have names.
    default_models: bool = False

    def __post_init__(self) -> None:
        if self.lines and self.wrapped:
            raise OptionError("--lines and --wrapped contradict each other; choose one")


class Job:
    """The stages of a plan, with what they remember from block to block."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.changes = b""  # The rows that list what was segmented anew in the latest block, if the plan asks.
        self.tagger: BlockTagger | None = None
        if plan.models:
            from urdutools.models import tagger as tag

            self.tagger = tag.BlockTagger(plan.models, plan.exact, dict(plan.lexicon), plan.confidence)
        self._spelling = plan.spelling if self._suits("normalize") else None
        self._segmenting = plan.segmenting if plan.segmenter_named or self._suits("segment") else None
        if plan.segmenting and plan.segmenting.words and not self._segmenting:
            raise OptionError("--words needs --segmenter, as the bundled one does not suit a model of another language")

    def _suits(self, stage: str) -> bool:
        """Whether every model wants its raw text to go through a stage."""
        return not self.tagger or all(stage in predictor.stages for predictor in self.tagger.predictors)

    @cached_property
    def normalizer(self) -> Normalizer | None:
        return Normalizer(self._spelling) if self._spelling else None

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer(self.plan.lines, self.plan.wrapped)

    @cached_property
    def segmenter(self) -> "Segmenter | None":
        if not self._segmenting:
            return None
        from urdutools.stages.segment.segmenter import Segmenter

        return Segmenter(self._segmenting)

    def __call__(self, block: Block) -> bytes:
        self.changes = b""
        format = format_named(block.layout.format)
        if format.reads & Reads.TABLE:
            return self._run_table(block, format)
        documents: Documents = format.module.read_documents(block)
        if self.plan.tokenize:
            to = self._output_format(block.layout)
            tokens, lines = self.analyse(documents.text(), documents, to)
            write = writer.write_aligned if self.plan.lines else writer.write
            return write(tokens, documents.origin(lines), to)
        if self.plan.to not in (None, format.name, block.layout.written_back):
            source = block.layout.dump or format.name
            raise OptionError(f"this command cannot turn {source} into {self.plan.to}; use urdu-tokenize")
        watch = partial(self._list_changes, block, documents) if self.plan.list_changes else None
        return documents.with_text(self.rewrite(documents.text(), watch))

    def _list_changes(self, block: Block, documents: Documents | None, cuts: "Cuts") -> None:
        from urdutools.stages.segment.changes import list_changes

        tokens = cuts.tokens

        def lines_of(chosen: Index) -> Index:
            if isinstance(tokens, Table):
                return tokens.source_lines(chosen)
            assert documents is not None
            return documents.origin(line_ends(tokens.data).searchsorted(tokens.starts.take(chosen))).lines()

        self.changes = list_changes(cuts, block.source, lines_of)

    def _run_table(self, block: Block, format: Format) -> bytes:
        block.check_decoded()
        if self.plan.offsets:
            raise OptionError(f"--offsets needs raw text, not {format.name}")
        if self.plan.tokenize and self._segmenting and (self.plan.segmenter_named or self._segmenting.words):
            raise OptionError(f"--segmenter and --words need raw text; pass {format.name} through urdu-segment first")
        table = read_table(block)
        if not self.plan.tokenize:
            table = self.normalizer.table(table) if self.normalizer else table
            watch = partial(self._list_changes, block, None) if self.plan.list_changes else None
            table = self.segmenter.table(table, watch) if self.segmenter else table
        to = self._output_format(block.layout)
        self.annotate(table, to.named)
        return writer.write(table, Origin.of_table(table), to)

    def _output_format(self, layout: Layout) -> Format:
        """The one that the plan names, or else that of the input if it can hold tags."""
        source = format_named(layout.format)
        if layout.written_back:
            return source
        if name := self.plan.to or layout.output:
            return format_named(name)
        return source if source.writes & Writes.TAGS else format_named(DEFAULT_FORMAT)

    def rewrite(self, text: bytes, watch: "Watch | None" = None) -> bytes:
        """Text to text, line for line."""
        text = self.normalizer.text(text) if self.normalizer else text
        return self.segmenter.text(self.tokenizer(text), watch) if self.segmenter else text

    def annotate(self, tokens: Tokens, named: bool = True) -> None:
        """Adds the models' annotations to those that the tokens have. `named` says that the output names its fields."""
        if not self.tagger:
            return
        tokens.annotations += self.tagger(tokens, -1 if self.plan.default_models and not named else None)
        if self.plan.default_models:
            from urdutools.models.inputs import keep_given_morphology

            keep_given_morphology(tokens)

    def analyse(
        self, text: bytes, documents: Documents | None = None, to: Format | None = None
    ) -> tuple[Tokens, Index]:
        """A text's tokens, annotated, and the line, from 0, at which each sentence starts.

        Offsets count from the start of that line or, if the text is that of `documents`, of its document.
        """
        edits = self.normalizer.edits(text) if self.normalizer else None
        tokens = self.tokenizer(apply_edits(text, *edits) if edits else text)
        tokens = self.segmenter.tokens(tokens) if self.segmenter else tokens
        if to and to.name == "conllu":  # UD allows no space in an Urdu form, nor in the lemma made of it.
            tokens = with_solid_markers(tokens)
        named = to.named if to else True
        lines = line_ends(tokens.data).searchsorted(tokens.texts.starts)
        if documents is not None and self.tagger:
            tokens.recorded = documents.recorded(tokens, lines, self.plan.default_models and named)
        self.annotate(tokens, named)
        if self.plan.offsets:
            counted_from = lines
            if documents is not None:
                first_lines = documents.first_lines()
                counted_from = first_lines.take(first_lines.searchsorted(lines, "right") - 1)
            starts = np.append(0, line_ends(text) + 1).take(counted_from)
            tokens.annotations.insert(0, token_ranges(tokens, text, edits, self._spelling, starts))
        return tokens, lines
