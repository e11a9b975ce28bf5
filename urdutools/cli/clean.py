"""urdu-clean"""

import os
from collections import Counter
from typing import Any

import click

from urdutools.cli.common import options
from urdutools.cli.common.filters import check_side_file, filter_options, run_filter
from urdutools.corpus.clean import Cleaner
from urdutools.formats.jsonl import posts
from urdutools.streams.blocks import Block
from urdutools.streams.output import open_output


@options.command("clean", "urdu-clean --dropped dropped.tsv news.txt | urdu-tag -m tweets --lines")
@click.option("--min-words", type=click.IntRange(0), default=4, metavar="N", help="Drop shorter posts (default: 4).")
@click.option("--dropped", type=options.PATH, metavar="FILE", help="Save each dropped post after its reason and a tab.")
@filter_options(("text", "jsonl"))
def command(min_words: int, dropped: str | None, **io: Any) -> None:
    """Drop duplicate, very short and non-Urdu posts.

    A post is a line or a JSONL record, and those that stay are not changed. Posts are duplicates
    if they differ only in spelling, retweet markers, mentions, links, emoji and punctuation; the
    first stays. Sindhi, Pashto, Punjabi, Arabic and Persian are told by their letters and commonest
    words. Each distinct post takes 8 bytes of memory, and briefly up to 20. One process does the work.
    """
    check_side_file("--dropped", dropped, *io["files"], io["output"], io["skip_bad"] or "")
    cleaner, counts = Cleaner(min_words), Counter[str]()

    def job(block: Block) -> bytes:
        records, text, first_lines = posts(block)
        reasons = [cleaner.reasons[index] for index in cleaner(text, first_lines).tolist()]
        counts.update(reasons)
        pairs = list(zip(records, reasons, strict=True))
        saved.write(b"".join([b"%b\t%b\n" % (reason.encode(), record) for record, reason in pairs if reason]))
        saved.flush()  # A full disk must show before the output, which may replace the input, is in place.
        return b"".join([record + b"\n" for record, reason in pairs if not reason])

    io["jobs"] = 1  # Whether a post stays depends on all before it.
    with open_output(dropped or os.devnull) as saved:
        run_filter(job, **io)
    if not io["quiet"]:
        reasons = ", ".join(f"{reason} {counts[reason]}" for reason in cleaner.reasons[1:])
        options.say(f"kept {counts['']} of {counts.total()} posts; dropped: {reasons}")
