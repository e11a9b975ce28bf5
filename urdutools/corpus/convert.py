"""Takes files from one format to another, finding sentences on the way."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import IO, NamedTuple

from urdutools.corpus.reading import block_tables, read_blocks
from urdutools.corpus.selection import Selection, Wanted, mapped_tags
from urdutools.corpus.sentences import with_sentences
from urdutools.errors import OptionError
from urdutools.formats import writer
from urdutools.formats.checks import check_forms
from urdutools.formats.comments import has_remarks, sentence_comments
from urdutools.formats.conllu import id_part
from urdutools.formats.documents import Origin
from urdutools.formats.exports.collection import exporting
from urdutools.formats.exports.excerpt import packed
from urdutools.formats.headers import with_header
from urdutools.formats.jsonrecords import Records, read_documents
from urdutools.formats.labels import label_column
from urdutools.formats.reader import Reader
from urdutools.formats.registry import Format, Reads, Writes, format_named, format_of_path
from urdutools.formats.sheets import Sheet
from urdutools.formats.sniff import HEAD_LINES
from urdutools.formats.spool import spooled
from urdutools.formats.table import Table
from urdutools.formats.tagsets import Meaning
from urdutools.formats.text import as_text
from urdutools.streams.blocks import DOCUMENT_START, Block, Layout
from urdutools.streams.reader import source_name
from urdutools.tokens import Tokens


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
    # Is told of an output format's name, and of what the input has that it has no place for.
    on_left_out: Callable[[str, Sequence[str]], object] | None = None


class _Input(NamedTuple):
    table: Table
    columns: Sequence[Wanted]  # As this table numbers or names them.
    id_prefix: str
    records: Records | None = None  # Those of the JSONL that the table was read from.
    heading: bytes = b""  # The header row of its file and any lines above that, if it is columns.

    def origin(self) -> Origin:
        origin = Origin.of_table(self.table)
        if self.records:
            origin = self.records.origin_at(origin.lines())
        block = replace(self.table.block, id_prefix=self.id_prefix)
        return replace(origin, block=block, converted=True, document_starts=self.table.document_starts())


def convert(paths: Sequence[str], conversion: Conversion, stream: IO[bytes]) -> None:
    """Writes the files as one, with the fields of them all."""
    inputs: Iterator[_Input] = (each for path in paths for each in _read(path, conversion, several=len(paths) > 1))
    first = next(inputs, None)
    to = conversion.to or format_named("conllu" if first and first.table.conllu else "columns")
    inputs = chain([first] if first else [], inputs)
    selection = Selection(to, conversion.columns, conversion.tagset)
    if not (to.multiline or to.writes & (Writes.SHEET | Writes.EXPORT)):
        inputs = _noting_documents(inputs, selection)
    if to.writes & Writes.SHEET:
        to.module.write_rows(_sheet_rows(_with_all_fields(inputs, selection)), stream)
    elif to.writes & Writes.EXPORT:
        _export(inputs, selection, to, stream)
    elif to.named:
        stream.writelines(_named_block(each, selection, to, conversion) for each in inputs)
    else:
        blocks = (writer.write(*selected, to) for selected in _with_all_fields(inputs, selection))
        opening = next(blocks, b"")  # By now all the input has been read, and so the fields are known.
        if first and first.heading and to.name == "columns":
            opening = _heading(first, selection, opening) + opening
        stream.writelines(chain([opening], blocks))
    left_out = [*selection.left_out, *(() if to.writes & ~Writes.WORDS else selection.fields)]
    if left_out and conversion.on_left_out and not conversion.columns:
        conversion.on_left_out(to.name, left_out)


def _heading(first: _Input, selection: Selection, rows: bytes) -> bytes:
    """The first file's heading, with the names of the columns that are kept, unless those would read as a token."""
    *above, _ = first.heading.decode(errors="replace").split("\n")[:-1]
    titles = selection.titles(first.table, first.columns)
    heading = [*above, "\t".join(titles)]
    lines = heading + rows.decode().split("\n", HEAD_LINES)[:-1]
    if with_header(Layout("columns"), len(titles), lines, first.table.block.source).skip != len(heading):
        selection.left_out["the header row"] = None
        return b""
    return "\n".join([*heading, ""]).encode()


def _export(inputs: Iterator[_Input], selection: Selection, to: Format, stream: IO[bytes]) -> None:
    with exporting(to, stream) as excerpts:
        for each in inputs:
            if len(each.table):
                excerpts.write(packed(selection.tokens(each.table, each.columns), each.origin(), each.table))


def _noting_documents(inputs: Iterator[_Input], selection: Selection) -> Iterator[_Input]:
    """For a format that has no place for a -DOCSTART- row."""
    for each in inputs:
        if each.table.document_starts():
            selection.left_out["document boundaries"] = None
        yield each


def _named_block(source: _Input, selection: Selection, to: Format, conversion: Conversion) -> bytes:
    """For a format in which each sentence names its own fields."""
    table = source.table
    if table.conllu and to.name == "conllu" and not source.columns:
        # Comments, ranges and the tree all stay as they are.
        if conversion.tagset:
            table.annotations.append(mapped_tags(table, label_column(table, "xpos"), conversion.tagset))
        return writer.write(table, Origin.of_table(table), to)
    if source.records and to.name == "jsonl":
        edited = source.columns or conversion.tagset or conversion.find_sentences
        if not len(table) or (source.records.all_tokenized() and not edited):
            return source.records.as_written()
    elif source.records and to.name != "conllu":
        selection.left_out |= dict.fromkeys(key for key in source.records.other_keys() if key != "id")
    if not len(table):
        return b""
    origin = source.origin()
    if table.conllu and to.name == "jsonl":
        origin = replace(origin, comments=sentence_comments(table))
    return writer.write(as_text(selection.tokens(table, source.columns)), origin, to)


def _with_all_fields(inputs: Iterator[_Input], selection: Selection) -> Iterator[tuple[Tokens, Origin]]:
    """For a format whose rows all have the same columns. A field may first appear in the last table of all."""

    def selected() -> Iterator[tuple[Tokens, Origin]]:
        for each in inputs:
            table = each.table
            if has_remarks(table):
                selection.left_out["comments"] = None
            if each.records:
                selection.left_out |= dict.fromkeys(each.records.other_keys())
            if len(table):
                lines = table.source_lines(table.bounds[:-1])
                origin = Origin(replace(table.block, data=b""), lines.copy, converted=True)
                origin = replace(origin, document_starts=table.document_starts())
                yield as_text(selection.tokens(table, each.columns)), origin

    for tokens, origin in spooled(selected()):
        selection.fill(tokens)
        yield tokens, origin


def _sheet_rows(selected: Iterator[tuple[Tokens, Origin]]) -> Iterator[Sequence[str]]:
    """A header, a row a token, and an empty row after each sentence."""
    for index, (tokens, origin) in enumerate(selected):
        if index == 0:
            yield ["form", *(annotation.field for annotation in tokens.annotations)]
        columns = [tokens.forms.strings(), *(annotation.strings() for annotation in tokens.annotations)]
        opening = set(tokens.bounds[list(origin.document_starts)].tolist())
        for token, (last, *cells) in enumerate(zip(tokens.last.tolist(), *columns, strict=True)):
            if token in opening:
                yield [DOCUMENT_START.decode(), *["O"] * len(tokens.annotations)]
                yield []
            yield cells
            if last:
                yield []


def _read(path: str, conversion: Conversion, several: bool) -> Iterator[_Input]:
    reader = conversion.reader
    columns = conversion.columns
    id_prefix = f"{id_part(path)}:" if several else ""
    is_named = len(reader.formats) == 1
    format = format_named(reader.formats[0]) if is_named else format_of_path(path)
    if format and format.reads & Reads.SHEET:
        rows = format.module.read_rows(path, reader.encoding, conversion.sheet)
        sheet = Sheet(rows, source_name(path), [column.name for column in columns], delimited=not format.binary)
        # Its tables have just the wanted columns, in their order.
        columns = [Wanted(str(number), column.field) for number, column in enumerate(columns, 1)]
        tables = sheet.tables() if is_named else _of_tokens(sheet.tables(), format)
        inputs: Iterator[_Input] = (_Input(table, columns, id_prefix) for table in tables if len(table))
        yield from _in_sentences(inputs, conversion.find_sentences)
        if sheet.wordless and conversion.on_wordless:
            conversion.on_wordless(source_name(path), sheet.wordless)
    else:
        inputs = _block_inputs(read_blocks([path], reader), columns, id_prefix)
        yield from _in_sentences(inputs, conversion.find_sentences)


def _of_tokens(tables: Iterator[Table], format: Format) -> Iterator[Table]:
    """Stops at a spreadsheet whose rows are documents."""
    remedy = f"for a column of texts use urdu-tokenize --field, or give --from {format.name} if each row is a token"
    for table in tables:
        check_forms(table.forms, table.block, table.line_numbers.take(table.rows), remedy)
        yield table


def _block_inputs(blocks: Iterator[Block], columns: Sequence[Wanted], id_prefix: str) -> Iterator[_Input]:
    heading = b""
    for block in blocks:
        heading = heading or block.heading
        if block.layout.format != "jsonl":
            tables = filter(len, block_tables(block))
            yield from (_Input(table, columns, id_prefix, heading=heading) for table in tables)
        elif block.data.strip():
            records = read_documents(block)
            yield _Input(records.table(), columns, id_prefix, records)


def _in_sentences(inputs: Iterator[_Input], find: bool | None) -> Iterator[_Input]:
    head = list(islice(inputs, 2))  # A second table shows that the file has a sentence break.
    if find is None:
        find = len(head) == 1 and not head[0].records and _lacks_breaks(head[0].table)
    for each in chain(head, inputs):
        if find and each.table.conllu:
            raise OptionError("--sentences find would break the numbering of CoNLL-U; convert it to columns first")
        yield each._replace(table=with_sentences(each.table)) if find and len(each.table) else each


def _lacks_breaks(table: Table) -> bool:
    """Whether it is a bare run of rows, with no blank line among them."""
    return len(table.sizes) == 1 and table.block.layout.multiline and not table.conllu
