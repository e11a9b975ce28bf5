"""urdu-convert"""

import os
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

import click

from urdutools.cli.common import options
from urdutools.corpus.convert import Converter
from urdutools.corpus.reading import read_any
from urdutools.corpus.sentences import with_sentences
from urdutools.errors import OptionError
from urdutools.formats.conllu import id_part
from urdutools.formats.reader import Reader
from urdutools.formats.registry import FORMATS
from urdutools.formats.rows import Sheet
from urdutools.formats.sheets import SHEETS, read_csv, read_xlsx, write_csv, write_xlsx
from urdutools.formats.table import Table
from urdutools.formats.tagsets import read_tagset, tagset_names
from urdutools.streams.output import COMPRESSED, open_output
from urdutools.streams.reader import source_name

_ENDINGS = {".xlsx": "xlsx", ".xlsm": "xlsx", ".csv": "csv", ".conllu": "conllu", ".jsonl": "jsonl", ".tsv": "columns"}


@options.command(
    "convert",
    "urdu-convert train.tsv -o train.xlsx",
    "urdu-convert --columns form,upos train.xlsx -o again.tsv",
    "urdu-tag -m cle --to columns news.txt | urdu-convert --map cle --to conllu",
)
@options.files
@options.source((*FORMATS, "inline", *SHEETS))
@click.option(
    "--to",
    type=click.Choice((*FORMATS, *SHEETS)),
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
@options.output
@options.encoding
@options.jobs
@options.quiet
def command(files: Sequence[str], to: str | None, columns: str | None, tagset: str | None, **flags: Any) -> None:
    """Convert between formats, spreadsheets and tagsets.

    In a spreadsheet, title rows are passed over and numbers are read as text. An empty row, or a
    new value in a column named sentence, starts a sentence. Text is taken as tokenized: a sentence
    a line, with spaces between tokens. A cell that is written never becomes a formula.
    """
    wanted = [name.strip() for name in columns.split(",")] if columns else []
    if any(not name or (name.isdecimal() and not 0 < int(name) <= 16_384) for name in wanted):
        raise OptionError("--columns takes names, or numbers from 1, with commas between")
    mapping = read_tagset(tagset, flags["encoding"]) if tagset else None
    to = to or _format_of(flags["output"])
    if to == "xlsx" and flags["output"] == "-" and os.isatty(1):
        raise OptionError("a workbook is not text; name its file with -o")
    converter: Converter | None = None

    def tables() -> Iterator[tuple[Converter, Table]]:
        nonlocal converter
        for path in files:
            for table, chosen in _read(path, wanted, flags):
                converter = converter or Converter(to or ("conllu" if table.conllu else "columns"), chosen, mapping)
                converter.id_prefix = f"{id_part(path)}:" if len(files) > 1 else ""
                yield converter, table

    with open_output(flags["output"]) as stream:
        if to in SHEETS:
            rows = (row for convert, table in tables() for row in convert.rows(table))
            (write_csv if to == "csv" else write_xlsx)(rows, stream)
        else:
            stream.writelines(convert(table) for convert, table in tables())


def _format_of(path: str) -> str | None:
    stem, ending = os.path.splitext(path.lower())
    return _ENDINGS.get(os.path.splitext(stem)[1] if ending in COMPRESSED else ending)


def _read(path: str, wanted: list[str], flags: dict[str, Any]) -> Iterator[tuple[Table, list[str]]]:
    """A file's tables, each with the columns that are wanted of it."""
    formats, encoding, sheet = flags["formats"], flags["encoding"], None
    format = formats[0] if len(formats) == 1 else _format_of(path)
    if format in SHEETS:
        rows = read_xlsx(path, flags["sheet"]) if format == "xlsx" else read_csv(path, encoding)
        sheet = Sheet(rows, source_name(path), [name.partition("=")[0] for name in wanted])
        wanted = [f"{number}={name.partition('=')[2]}".rstrip("=") for number, name in enumerate(wanted, 1)]
    tables = filter(len, sheet.tables() if sheet else read_any(path, Reader(formats, encoding, field=flags["field"])))
    head = list(islice(tables, 2))
    unbroken = len(head) == 1 and len(head[0].sizes) == 1 and head[0].block.layout.format == "columns"
    find = flags["sentences"] == "find" or (unbroken and not flags["sentences"])
    for table in chain(head, tables):
        if find and table.conllu:
            raise OptionError("--sentences find would break the numbering of CoNLL-U; convert it to columns first")
        yield with_sentences(table) if find else table, wanted
    if sheet and sheet.wordless and not flags["quiet"]:
        options.say(f"{source_name(path)}: rows passed over for having no word: {sheet.wordless}")
