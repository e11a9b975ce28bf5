"""urdu-convert"""

from collections.abc import Sequence

import click

from urdutools.cli.common import options
from urdutools.cli.common.exports import check_output
from urdutools.cli.common.guard import Guard
from urdutools.corpus.convert import Conversion, convert
from urdutools.corpus.selection import parse_columns
from urdutools.errors import OptionError
from urdutools.formats.reader import Reader
from urdutools.formats.registry import REGISTRY, ending_of, format_named, format_of_path
from urdutools.formats.tagsets import read_mapping, tagset_names
from urdutools.streams.output import open_output


@options.command(
    "convert",
    "urdu-convert train.tsv -o train.xlsx",
    "urdu-convert --columns form,upos train.xlsx -o again.tsv",
    "urdu-tag -m cle --to columns news.txt | urdu-convert --map cle --to conllu",
)
@options.files
@options.source([format.name for format in REGISTRY if format.reads])
@click.option(
    "--to",
    type=click.Choice([format.name for format in REGISTRY if format.writes]),
    help="Output format (default: as the ending of -o shows; else conllu for conllu, and columns for the rest).",
)
@click.option(
    "--columns",
    metavar="LIST",
    help="The columns to keep, by name or from 1, the form first. NAME=FIELD says which CoNLL-U field one fills.",
)
@click.option("--sheet", metavar="NAME", help="The sheet to read, where a workbook has several.")
@click.option(
    "--map",
    "tagset",
    metavar="NAME|FILE",
    help=f"Map the last column, or XPOS, to UPOS from a tagset ({', '.join(tagset_names())}), or by a file of pairs.",
)
@click.option(
    "--sentences",
    type=click.Choice(("keep", "find")),
    help="find ends a sentence at each stop (default: only in a file that has no sentence breaks).",
)
@options.text_field
@options.filter_output
@options.encoding
@options.jobs
@options.quiet
def command(
    files: Sequence[str],
    formats: Sequence[str],
    to: str | None,
    columns: str | None,
    sheet: str | None,
    tagset: str | None,
    sentences: str | None,
    field: str,
    output: str,
    encoding: str,
    jobs: int | None,
    quiet: bool,
) -> None:
    """Convert between formats, spreadsheets and tagsets.

    In a spreadsheet, title rows are passed over and numbers are read as text. An empty row, or a
    new value in a column named sentence, starts a sentence. Text is taken as tokenized: a sentence
    a line, with spaces between tokens. A cell that is written never becomes a formula.
    """
    in_place = Guard(click.get_current_context()).rewrites_input
    if in_place and (sheet or ending_of(output) in format_named("xlsx").endings):
        raise OptionError("replacing a workbook would lose its other sheets, titles and formulas; give another -o")
    report_left_out = None if quiet else _report_left_out
    conversion = Conversion(
        columns=parse_columns(columns) if columns else (),
        tagset=read_mapping(tagset, encoding) if tagset else None,
        reader=Reader(formats, encoding, field=field),
        to=format_named(to) if to else format_of_path(output),
        sheet=sheet,
        find_sentences=sentences == "find" if sentences else None,
        on_wordless=None if quiet else _report_wordless,
        on_left_out=_refuse_loss if in_place else report_left_out,
    )
    if conversion.to:
        check_output(conversion.to, output)
    with open_output(output) as stream:
        convert(files, conversion, stream)


def _report_wordless(source: str, rows: int) -> None:
    options.say(f"{source}: rows passed over for having no word: {rows}")


def _refuse_loss(format: str, names: Sequence[str]) -> None:
    raise OptionError(f"{format} has no place for {', '.join(names)}, and -o would replace the input; give another -o")


def _report_left_out(format: str, names: Sequence[str]) -> None:
    options.say(f"left out of {format}: {', '.join(names)}; see --columns and --to")
