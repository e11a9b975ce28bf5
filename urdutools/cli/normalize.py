"""urdu-normalize"""

from typing import Any

import click

from urdutools.cli.common import options
from urdutools.cli.common.filters import filter_options, run_filter
from urdutools.formats.registry import FORMATS, Writes, writable
from urdutools.pipeline import Job, Plan
from urdutools.script.letters import DIGITS
from urdutools.script.spelling import Spelling


@options.command(
    "normalize",
    "urdu-normalize news.txt > clean.txt",
    "urdu-normalize --strip-diacritics --digits ascii news.txt -o plain.txt",
)
@click.option("--strip-diacritics", is_flag=True, help="Remove short vowels, tanwin, shadda and the like.")
@click.option("--digits", type=click.Choice(list(DIGITS)), help="Write all numbers in one set of digits.")
@click.option("--urdu-punctuation", is_flag=True, help="Write ASCII , ; ? and . in Urdu text as the Urdu marks.")
@filter_options(FORMATS, writable(Writes.TOKENS), "that of the input")
def command(strip_diacritics: bool, digits: str | None, urdu_punctuation: bool, to: str | None, **io: Any) -> None:
    """Put text, or the forms of CoNLL, into standard Urdu letters.

    Arabic and Persian look-alikes and presentation forms become Urdu letters; tatweel, direction
    marks and stray byte order marks go; odd spaces become a space; the result is NFC. Diacritics,
    digits, Latin text, emoji and URLs stay. Sentences and quotations in Arabic, Persian and other
    languages keep their letters. The number of lines never changes.
    """
    run_filter(Job(Plan(Spelling(strip_diacritics, digits, urdu_punctuation), to=to)), **io)
