"""Takes files from one format to another, finding sentences on the way."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import IO, NamedTuple

from urdutools.corpus.reading import read_any
from urdutools.corpus.selection import Selection, Wanted, mapped_tags
from urdutools.corpus.sentences import with_sentences
from urdutools.errors import OptionError
from urdutools.formats import writer
from urdutools.formats.conllu import id_part
from urdutools.formats.documents import Origin
from urdutools.formats.labels import label_column
from urdutools.formats.reader import Reader
from urdutools.formats.registry import Format, Reads, Writes, format_named, format_of_path
from urdutools.formats.sheets import Sheet
from urdutools.formats.table import Table
from urdutools.formats.tagsets import Meaning
from urdutools.formats.text import as_text
from urdutools.streams.reader import source_name


@dataclass(frozen=True)
class Conversion:
    reader: Reader
    to: Format | None = None  # By default CoNLL-U stays so, and the rest become columns.
    columns: Sequence[Wanted] = ()
    tagset: Mapping[str, Meaning] | None = None  # Maps the last of the columns to UPOS.
    sheet: str | None = None
    find_sentences: bool | None = None  # By default, only in a file that has no sentence breaks.
    # Is told of a spreadsheet's name, and how many of its rows were passed over for having no word.
    on_wordless: Callable[[str, int], object] | None = None


class _Input(NamedTuple):
    table: Table
    columns: Sequence[Wanted]  # As this table numbers or names them.
    id_prefix: str


def convert(paths: Sequence[str], conversion: Conversion, stream: IO[bytes]) -> None:
    """Writes the files as one. The first table settles the columns for all."""
    inputs = chain.from_iterable(_read(path, conversion, several=len(paths) > 1) for path in paths)
    to = conversion.to
    if to and to.writes & Writes.SHEET:
        to.module.write_rows(_sheet_rows(inputs, to, conversion), stream)
    else:
        stream.writelines(_blocks(inputs, conversion))


def _blocks(inputs: Iterator[_Input], conversion: Conversion) -> Iterator[bytes]:
    first = next(inputs, None)
    if first is None:
        return
    to = conversion.to or format_named("conllu" if first.table.conllu else "columns")
    selection = Selection(to, first.columns, conversion.tagset)
    for table, _, id_prefix in chain([first], inputs):
        origin = Origin.of_table(table)
        if table.conllu and to.name == table.block.layout.format and not first.columns:
            # Comments, ranges and the tree all stay as they are.
            if conversion.tagset:
                table.annotations.append(mapped_tags(table, label_column(table, "xpos"), conversion.tagset))
            yield writer.write(table, origin, to)
        else:
            origin = replace(origin, block=replace(table.block, id_prefix=id_prefix), converted=True)
            yield writer.write(as_text(selection.tokens(table)), origin, to)


def _sheet_rows(inputs: Iterator[_Input], to: Format, conversion: Conversion) -> Iterator[Sequence[str]]:
    """A header, a row a token, and an empty row after each sentence."""
    first = next(inputs, None)
    if first is None:
        return
    selection = Selection(to, first.columns, conversion.tagset)
    for table, _, _ in chain([first], inputs):
        tokens = selection.tokens(table)
        if table is first.table:
            yield ["form", *(annotation.field for annotation in tokens.annotations)]
        columns = [tokens.forms.strings(), *(annotation.strings() for annotation in tokens.annotations)]
        for last, *cells in zip(tokens.last.tolist(), *columns, strict=True):
            yield cells
            if last:
                yield []


def _read(path: str, conversion: Conversion, several: bool) -> Iterator[_Input]:
    reader = conversion.reader
    columns = conversion.columns
    id_prefix = f"{id_part(path)}:" if several else ""
    format = format_named(reader.formats[0]) if len(reader.formats) == 1 else format_of_path(path)
    sheet = None
    if format and format.reads & Reads.SHEET:
        rows = format.module.read_rows(path, reader.encoding, conversion.sheet)
        sheet = Sheet(rows, source_name(path), [column.name for column in columns])
        # Its tables have just the wanted columns, in their order.
        columns = [Wanted(str(number), column.field) for number, column in enumerate(columns, 1)]
    tables = filter(len, sheet.tables() if sheet else read_any(path, reader))
    for table in _in_sentences(tables, conversion.find_sentences):
        yield _Input(table, columns, id_prefix)
    if sheet and sheet.wordless and conversion.on_wordless:
        conversion.on_wordless(source_name(path), sheet.wordless)


def _in_sentences(tables: Iterator[Table], find: bool | None) -> Iterator[Table]:
    head = list(islice(tables, 2))  # A second table shows that the file has a sentence break.
    if find is None:
        find = len(head) == 1 and _lacks_breaks(head[0])
    for table in chain(head, tables):
        if find and table.conllu:
            raise OptionError("--sentences find would break the numbering of CoNLL-U; convert it to columns first")
        yield with_sentences(table) if find else table


def _lacks_breaks(table: Table) -> bool:
    """Whether it is a bare run of rows, with no blank line among them."""
    return len(table.sizes) == 1 and table.block.layout.multiline and not table.conllu
