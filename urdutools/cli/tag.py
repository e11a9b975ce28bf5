"""urdu-tag"""

from typing import Any

import click

from urdutools.cli.common import options
from urdutools.cli.common.filters import filter_options, run_filter
from urdutools.formats.registry import FORMATS, Writes, writable
from urdutools.models.decoding.constraints import frozen, read_lexicon
from urdutools.pipeline import DEFAULT_MODELS, Job, Plan
from urdutools.script.spelling import Spelling
from urdutools.stages.segment.options import Segmenting


@options.command(
    "tag",
    "urdu-tag news.txt > news.conllu",
    "urdu-tag -m cle --to columns --confidence news.txt",
    "urdu-tag -m upos test.tsv | urdu-eval test.tsv -",
)
@click.option(
    "-m",
    "--model",
    "models",
    multiple=True,
    metavar="NAME|PATH",
    shell_complete=options.complete_model,
    help="A bundled model or a model file; repeatable (default: upos and cle).",
)
@click.option("--no-normalize", is_flag=True, help="Leave the letters of raw text as they are.")
@click.option("--no-segment", is_flag=True, help="Leave the word boundaries of raw text as they are.")
@click.option(
    "--lexicon", type=options.PATH, metavar="FILE", help="Lines of a word or <shape>, and the tags it may have."
)
@click.option("--confidence", is_flag=True, help="Give each tag's probability, in the next column or in MISC.")
@click.option("--exact", is_flag=True, help="Weigh every tag for every word, not only its likely ones. Slower.")
@options.paragraphs
@filter_options(FORMATS, writable(Writes.TAGS), "conllu for text, else that of the input")
def command(
    models: tuple[str, ...],
    no_normalize: bool,
    no_segment: bool,
    lexicon: str | None,
    confidence: bool,
    exact: bool,
    lines: bool,
    offsets: bool,
    to: str | None,
    **io: Any,
) -> None:
    """Tag raw text or CoNLL.

    Raw text is normalized, tokenized and segmented first. In CoNLL-U each model fills its own field and all
    else passes through; in columns each model adds a column. The bundled models are for
    non-commercial use: see urdu-models.
    """
    plan = Plan(
        spelling=None if no_normalize else Spelling(),
        tokenize=True,
        lines=lines,
        wrapped=io["wrapped"],
        segmenting=None if no_segment else Segmenting(),
        models=models or DEFAULT_MODELS,
        exact=exact,
        lexicon=frozen(read_lexicon(lexicon, io["encoding"])) if lexicon else (),
        confidence=confidence,
        offsets=offsets,
        to=to,
    )
    run_filter(Job(plan), **io)
