"""urdu-segment"""

from typing import Any

import click

from urdutools.cli.common import options
from urdutools.cli.common.filters import Report, filter_options, run_filter
from urdutools.formats.lists import read_word_list
from urdutools.formats.registry import FORMATS, Writes, writable
from urdutools.pipeline import Job, Plan
from urdutools.stages.segment.changes import HEADING
from urdutools.stages.segment.options import METHODS, Segmenting

# A word that is split or joined has no tag, so a format must be able to do without.
_UNTAGGED = writable(Writes.WORDS)


@options.command(
    "segment",
    "urdu-normalize news.txt | urdu-segment > spaced.txt",
    "urdu-segment --changes changes.tsv news.txt > spaced.txt",
    "tr -d ' ' < news.txt | urdu-segment --from-scratch",
    "urdu-tokenize news.txt | urdu-segment --compounds --joiner _ | urdu-tag",
)
@click.option("--from-scratch", is_flag=True, help="Ignore the spaces between Urdu letters, as for OCR output.")
@click.option("--compounds", is_flag=True, help="Join compounds, reduplications, affixed words and abbreviations.")
@click.option("--joiner", metavar="TEXT", help="What stands between the parts of a compound (default: ZWNJ).")
@click.option(
    "--words",
    type=options.PATH,
    metavar="FILE",
    help="A list, one a line: words to keep whole, phrases to join, and !phrases to keep apart.",
)
@click.option(
    "--changes",
    type=options.SIDE_FILE,
    metavar="FILE",
    help="List every change in FILE, as TSV: its file and line, what was typed, what it became, and its context.",
)
@click.option(
    "-m",
    "--model",
    default="segment",
    metavar="NAME|PATH",
    shell_complete=options.complete_model,
    help="A model from urdu-train --task segment (default: segment).",
)
@click.option("--method", type=click.Choice(METHODS), default="crf", help="maxmatch is the dictionary baseline.")
@filter_options([name for name in FORMATS if name in _UNTAGGED], _UNTAGGED, "that of the input")
def command(
    from_scratch: bool,
    compounds: bool,
    joiner: str | None,
    words: str | None,
    changes: str | None,
    model: str,
    method: str,
    to: str | None,
    **io: Any,
) -> None:
    """Repair word boundaries, in text or CoNLL.

    Glued words are split and words broken by a stray space are mended, where the model is
    confident. Only spaces and ZWNJ change. URLs, hashtags, numbers, Latin text and rows that
    already have annotation stay as they are. In CoNLL-U a joined word is written in FORM and
    in the text, and MISC keeps its old spelling as Typed.
    """
    listed = read_word_list(words, io["encoding"]) if words else ()
    choices = Segmenting(model, from_scratch, compounds, joiner, listed, method)
    job = Job(Plan(lines=True, segmenting=choices, list_changes=bool(changes), to=to))
    report = Report(changes, HEADING, lambda: job.changes) if changes else None
    run_filter(job, report=report, **io)
