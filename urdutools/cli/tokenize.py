"""urdu-tokenize"""

from typing import Any

from urdutools.cli.common import options
from urdutools.cli.common.exports import BY_ENDING
from urdutools.cli.common.filters import filter_options, run_filter
from urdutools.formats.registry import EXPORTS, Reads, Writes, readable, writable
from urdutools.pipeline import Job, Plan

# Those that can go on to take tags come first.
_OUTPUTS = sorted(writable(Writes.WORDS), key=lambda name: name not in writable(Writes.TAGS))


@options.command(
    "tokenize",
    "urdu-normalize news.txt | urdu-tokenize > news.conllu",
    "urdu-tokenize --to text news.txt",
)
@options.paragraphs
@filter_options(
    readable(Reads.TEXT), [*_OUTPUTS, *EXPORTS], f"{BY_ENDING}; else conllu, but JSONL and Parquet stay as they are"
)
def command(lines: bool, offsets: bool, to: str | None, **io: Any) -> None:
    """Split text into sentences and tokens.

    A line is a paragraph. Punctuation is split off whether or not it is spaced. A URL, e-mail
    address, mention, hashtag, emoji, number, time or date is one token. No character is changed
    or lost. A sent_id is the input's line number and the sentence's number in that line.
    """
    run_filter(Job(Plan(tokenize=True, lines=lines, wrapped=io["wrapped"], offsets=offsets, to=to)), **io)
