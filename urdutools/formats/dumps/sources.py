"""Reads whatever a filter is given as blocks: files, tables of documents, and folders."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from urdutools.errors import InputError
from urdutools.formats.conllu import id_part
from urdutools.formats.dumps import DUMPS, FOLDER, TABLE_ENDINGS
from urdutools.formats.dumps.folders import described, list_folder, partition_of
from urdutools.formats.dumps.output import placed
from urdutools.formats.dumps.records import DocumentTable, Numbered, Reading, blocks_of, stop
from urdutools.formats.reader import Reader
from urdutools.formats.registry import ending_of
from urdutools.streams.blocks import Block, Layout

_TOKEN_ENDINGS = {".conllu": "conllu", ".jsonl": "jsonl"}
_TEXT_ENDINGS = {".jsonl": "jsonl"}
_PARAGRAPH = re.compile(r"(?:^[^\S\n]*\S.*\n)+", re.MULTILINE)
_LINE = re.compile(r"^[^\S\n]*\S.*\n", re.MULTILINE)


@dataclass
class Sources:
    """The input of one command. The formats of `reader` may include `DUMPS`."""

    reader: Reader
    to: str | None = None  # The output format that the user chose.
    output_path: str = "-"  # Without `to`, its ending can choose the format for a table or a folder.
    tokenizes: bool = False
    field_named: bool = False  # By the user, which makes TSV a table of documents, and not of tokens.
    sheet: str | None = None
    blank_lines: bool = False  # They part the documents of plain text.
    id_prefix: str = ""
    on_bad: Callable[[bytes, InputError], None] = stop
    on_note: Callable[[str], object] | None = None
    tables: list[DocumentTable] = field(default_factory=list)  # Those so far whose rows are to be written back.

    def __post_init__(self) -> None:
        formats = self.reader.formats
        self._named = formats[0] if len(formats) == 1 else None
        self._files = replace(self.reader, formats=[name for name in formats if name not in DUMPS])

    def blocks(self, paths: Sequence[str]) -> Iterator[Block]:
        several = len(paths) > 1
        for path in paths:
            if os.path.isdir(path):
                yield from self._folder(path, several)
            else:
                yield from self._prefixed(self._file(path), path if several else "")

    def _prefixed(self, blocks: Iterator[Block], name: str) -> Iterator[Block]:
        prefix = f"{self.id_prefix}{id_part(name)}:" if name else self.id_prefix
        return (replace(block, id_prefix=prefix) for block in blocks)

    def _layout(self, dump: str, text_key: str = "text") -> Layout:
        """That of records made from a kind of dump."""
        ending = ending_of(self.output_path)
        if self.tokenizes:
            output = self.to or _TOKEN_ENDINGS.get(ending) or ("parquet" if dump == "parquet" else "conllu")
            written_back = output == "parquet" and not self.to
        else:
            output = self.to or _TEXT_ENDINGS.get(ending) or ("jsonl" if dump == FOLDER else dump)
            written_back = output in (dump, "text")
        layout = Layout("jsonl", field=text_key, sentences_key=self.reader.sentences_key, dump=dump, output=output)
        return replace(layout, written_back=output) if written_back else layout

    def _file(self, path: str, name_in_folder: str = "") -> Iterator[Block]:
        if dump := self._table_kind(path):
            yield from self._table(path, dump, partition_of(name_in_folder))
            return
        parted = self.blank_lines or self.reader.wrapped
        for block in replace(self._files, wrapped=parted).blocks(path):
            if block.layout.format == "text" and (self.blank_lines or self.to == "jsonl"):
                empty = replace(block, layout=self._layout("text"))
                yield from blocks_of(self._passages(block, _PARAGRAPH if parted else _LINE), empty, len(block.data) * 2)
            else:
                yield block

    def _passages(self, block: Block, pattern: re.Pattern[str]) -> Iterator[Numbered]:
        """A text's lines or paragraphs, each as a record."""
        text = block.data.decode(errors="surrogateescape")
        number = block.line
        position = 0
        for match in pattern.finditer(text):
            number += text.count("\n", position, match.start())
            position = match.start()
            passage = replace(block, data=match[0].encode(errors="surrogateescape"), line=number)
            if (decoded := self._decoded(passage)) is not None:
                yield number, {"text": decoded[:-1]}

    def _decoded(self, block: Block) -> str | None:
        try:
            return block.check_decoded()
        except InputError as error:
            self.on_bad(block.original(), error)
            return None

    def _table_kind(self, path: str) -> str | None:
        if self._named:
            return self._named if self._named in DUMPS else None
        ending = ending_of(path)
        kind = TABLE_ENDINGS.get(ending)
        if kind == "tsv" and not self.field_named:
            return None
        return kind or ("tsv" if self.reader.field.isdecimal() and ending != ".jsonl" else None)

    def _table(self, path: str, dump: str, partition: dict[str, str | None]) -> Iterator[Block]:
        reader = self.reader
        written_back = self._layout(dump).written_back == dump
        reading = Reading(
            field=reader.field,
            encoding=reader.encoding,
            sheet=self.sheet,
            sentences_key=reader.sentences_key,
            written_back=written_back,
            on_bad=self.on_bad,
            on_read=reader.on_read,
            partition=partition,
        )
        table = _open_table(path, dump, reading)
        records = table.records()
        if written_back:
            first = self.tables[0] if self.tables else table
            if type(table) is not type(first) or table.columns != first.columns:
                cause = f"cannot be written as one table with {first.source}; run the two apart, or give --to jsonl"
                raise InputError(cause, table.source)
            records = placed(records, len(self.tables))
            self.tables.append(table)
        return blocks_of(records, Block(b"", self._layout(dump, table.field), table.source), reader.block_bytes)

    def _folder(self, folder: str, several: bool) -> Iterator[Block]:
        listing = list_folder(folder, self._named)
        if listing.passed_over and self.on_note:
            self.on_note(f"{folder}: files read: {len(listing.paths)}; passed over: {described(listing.passed_over)}")
        start = 0 if several else len(os.path.join(folder, ""))
        names = {path: os.path.normpath(path[start:]) for path in listing.paths}
        if listing.is_text:
            records = enumerate(self._documents(names), 1)
            blocks = blocks_of(records, Block(b"", self._layout(FOLDER), folder), self.reader.block_bytes)
            yield from self._prefixed(blocks, os.path.normpath(folder) if several else "")
        else:
            for path, name in names.items():
                yield from self._prefixed(self._file(path, os.path.relpath(path, folder)), name)

    def _documents(self, names: dict[str, str]) -> Iterator[dict[str, str]]:
        """A record for each text file. One that is longer than a block, or parted by blank lines, has several."""
        # With tables ruled out, a file of a word or two is text, and needs no --from.
        formats = [name for name in self._files.formats if name in ("text", "jsonl")]
        reader = replace(self._files, formats=formats, wrapped=self.blank_lines or self.reader.wrapped)
        for path, name in names.items():
            name = os.fsencode(name).decode(errors="backslashreplace")
            for number, text in self._texts(path, reader):
                yield {"id": name if number == 1 else f"{name}:{number}", "folder": os.path.dirname(name), "text": text}

    def _texts(self, path: str, reader: Reader) -> Iterator[tuple[int, str]]:
        for block in reader.blocks(path):
            if block.layout.format != "text":
                raise InputError(f"looks like {block.layout.format}; say what the folder holds with --from", path)
            if self.blank_lines:
                yield from ((number, values["text"]) for number, values in self._passages(block, _PARAGRAPH))
            elif (text := self._decoded(block)) is not None:
                yield block.line, text.removesuffix("\n")


def _open_table(path: str, dump: str, reading: Reading) -> DocumentTable:
    """Each module is imported on first use, so that a command pays only for the formats that it meets."""
    if dump == "parquet":
        from urdutools.formats.dumps.shards import Shard

        return Shard(path, reading)
    if dump == "xlsx":
        from urdutools.formats.dumps.workbook import Workbook

        return Workbook(path, reading)
    from urdutools.formats.dumps.delimited import Delimited

    return Delimited(path, reading, tabs=dump == "tsv")
