"""urdu-tag"""

from typing import Any

import click

from urdutools.cli.common import options
from urdutools.cli.common.exports import BY_ENDING
from urdutools.cli.common.filters import filter_options, run_filter
from urdutools.errors import OptionError
from urdutools.formats.lexicon import read_lexicon
from urdutools.formats.lists import read_word_list
from urdutools.formats.registry import FORMATS, Writes, writable
from urdutools.models.decoding.constraints import frozen
from urdutools.pipeline import DEFAULT_MODELS, Job, Plan
from urdutools.script.spelling import Spelling
from urdutools.stages.segment.options import Segmenting


@options.command(
    "tag",
    "urdu-tag news.txt > news.conllu",
    "urdu-tag -m cle --to columns --confidence news.txt",
    "urdu-tag --confidence news.txt -o news.html",
    "urdu-tag -m upos test.tsv | urdu-eval test.tsv -",
)
@click.option(
    "-m",
    "--model",
    "models",
    multiple=True,
    metavar="NAME|PATH",
    shell_complete=options.complete_model,
    help="A bundled model or a model file; repeatable (default: upos and cle, and morph for blank LEMMA and FEATS).",
)
@click.option("--no-normalize", is_flag=True, help="Leave the letters of raw text as they are.")
@click.option("--no-segment", is_flag=True, help="Leave the word boundaries of raw text as they are.")
@click.option(
    "--segmenter",
    metavar="NAME|PATH",
    shell_complete=options.complete_model,
    help="Repair the word boundaries of raw text with this model (default: segment, if the models are of Urdu).",
)
@click.option(
    "--words",
    type=options.PATH,
    metavar="FILE",
    help="Words to keep whole and !phrases to keep apart, as in urdu-segment.",
)
@click.option(
    "--lexicon",
    type=options.PATH,
    metavar="FILE",
    help="Lines of a word or <shape>, the tags it may have, and any lemma and features.",
)
@click.option("--confidence", is_flag=True, help="Give each tag's probability, in the next column or in MISC.")
@click.option("--exact", is_flag=True, help="Weigh every tag for every word, not only its likely ones. Slower.")
@options.paragraphs
@filter_options(
    FORMATS,
    writable(Writes.TAGS | Writes.EXPORT),
    f"{BY_ENDING}; else conllu for text, tables and folders, or that of the input",
)
def command(**flags: Any) -> None:
    """Tag raw text or CoNLL.

    Raw text is tokenized first and, for models of Urdu, normalized and segmented. Tokens that come
    as CoNLL, from urdu-segment for one, stay as they are. In CoNLL-U each model fills its own field and all
    else passes through; in columns each model adds a column. The bundled models are for
    non-commercial use: see urdu-models.
    """
    plan, io = read_flags(**flags)
    run_filter(Job(plan), **io)


def read_flags(
    models: tuple[str, ...],
    no_normalize: bool,
    no_segment: bool,
    segmenter: str | None,
    words: str | None,
    lexicon: str | None,
    confidence: bool,
    exact: bool,
    lines: bool,
    offsets: bool,
    to: str | None,
    **io: Any,
) -> tuple[Plan, dict[str, Any]]:
    """The plan that the flags ask for, and the rest of them, which concern input and output."""
    if no_segment and (segmenter or words):
        raise OptionError("--no-segment leaves nothing for --segmenter or --words to do")
    listed = read_word_list(words, io["encoding"]) if words else ()
    plan = Plan(
        spelling=None if no_normalize else Spelling(),
        tokenize=True,
        lines=lines,
        wrapped=io["wrapped"],
        segmenting=None if no_segment else Segmenting(segmenter or "segment", words=listed),
        segmenter_named=bool(segmenter),
        models=models or DEFAULT_MODELS,
        default_models=not models,
        exact=exact,
        lexicon=frozen(read_lexicon(lexicon, io["encoding"], for_morph=True)) if lexicon else (),
        confidence=confidence,
        offsets=offsets,
        to=to,
    )
    return plan, io
