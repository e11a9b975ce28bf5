"""urdu-clean"""

import os
from typing import Any

import click

from urdutools.cli.common import options
from urdutools.cli.common.filters import filter_options, run_filter
from urdutools.corpus.clean import DROPPED_LANGUAGES, Cleaner
from urdutools.corpus.sifting import Sifter
from urdutools.streams.output import open_output


@options.command("clean", "urdu-clean --dropped dropped.tsv news.txt | urdu-tag -m tweets --lines")
@click.option("--min-words", type=click.IntRange(0), default=4, metavar="N", help="Drop shorter posts (default: 4).")
@click.option(
    "--keep",
    type=click.Choice(DROPPED_LANGUAGES),
    multiple=True,
    help="Keep posts in this language too; repeatable. latin is Roman Urdu, English and all else in Latin letters.",
)
@click.option(
    "--dropped", type=options.SIDE_FILE, metavar="FILE", help="Save each dropped post after its reason and a tab."
)
@filter_options(("text", "jsonl"))
def command(min_words: int, keep: tuple[str, ...], dropped: str | None, **io: Any) -> None:
    """Drop duplicate, very short and non-Urdu posts.

    A post is a line, a record, a row or a file in a folder, and those that stay are not changed.
    Posts are duplicates
    if they differ only in spelling, retweet markers, mentions, links, emoji and punctuation; the
    first stays. Other languages are told by their script, letters and
    words. Each distinct post takes 8 bytes of memory, and briefly up to 20. One process does the work.
    """
    cleaner = Cleaner(min_words, keep)
    io["jobs"] = 1  # Whether a post stays depends on all before it.
    with open_output(dropped or os.devnull) as saved:
        sifter = Sifter(cleaner, saved)
        run_filter(sifter, **io)
    if not io["quiet"]:
        counts = sifter.counts
        reasons = ", ".join(f"{reason} {counts[reason]}" for reason in cleaner.reasons[1:])
        options.say(f"kept {counts['']} of {counts.total()} posts; dropped: {reasons}")
