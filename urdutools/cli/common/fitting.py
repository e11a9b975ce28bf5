"""Checks that a filter's files fit its flags, and one another."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import click
from click.core import ParameterSource

from urdutools.errors import InputError, OptionError
from urdutools.formats.dumps import DUMPS, FOLDER
from urdutools.formats.headers import headers_clash
from urdutools.formats.registry import EXPORTS
from urdutools.streams.blocks import Block

# The formats in which a flag has any effect.
_DOCUMENTS = ("text", "jsonl", FOLDER, *DUMPS)
_NEEDS_INPUT = {
    "field": ("jsonl", *DUMPS),
    "sheet": ("xlsx",),
    "blank_lines": ("text", FOLDER),
    "lines": _DOCUMENTS,
    "wrapped": _DOCUMENTS,
    "id_prefix": (*_DOCUMENTS, "columns", "slash"),
}
_NEEDS_OUTPUT = {
    "id_prefix": ("conllu", *EXPORTS),
    "offsets": ("conllu", "columns", "jsonl", "slash", *EXPORTS),
}


def fitting(blocks: Iterable[Block]) -> Iterator[Block]:
    """The blocks of the running command. They make one output, in one format and with at most one header."""
    context = click.get_current_context()
    first: Block | None = None
    for block in blocks:
        if block.heading or block.layout.written_back or (block.data and not block.data.isspace()):
            _check_flags(block, context)
            if first and _output(block, context) != _output(first, context):
                cause = f"would be written unlike {first.source}; run the two apart, or choose a format with --to"
                raise InputError(cause, block.source)
            if first and block.heading:
                _check_header(block, first, context)
                block = replace(block, heading=b"")
            first = first or replace(block, data=b"")
        yield block


def _output(block: Block, context: click.Context) -> tuple[str, int]:
    """The format that a block is written in, and how many columns it brings along."""
    source = block.layout.format
    tokenizes = "lines" in context.params
    format = block.layout.output or context.params.get("to") or ("conllu" if source == "text" and tokenizes else source)
    return format, block.layout.width if source == format == "columns" else 1


def _check_header(block: Block, first: Block, context: click.Context) -> None:
    if _output(block, context)[0] == "columns" and headers_clash(first.layout.header, block.layout.header):
        cause = f"its header names other columns than that of {first.source}; join the files with urdu-convert first"
        raise InputError(cause, block.source)


def _check_flags(block: Block, context: click.Context) -> None:
    source = block.layout.dump or block.layout.format
    sides = (("input", source, _NEEDS_INPUT), ("output", _output(block, context)[0], _NEEDS_OUTPUT))
    for side, format, needs in sides:
        for name, formats in needs.items():
            if format not in formats and context.get_parameter_source(name) is ParameterSource.COMMANDLINE:
                flag = "--" + name.replace("_", "-")
                remedy = "drop it, or give --from if that is a table" if name == "field" else "drop it"
                raise OptionError(f"{flag} has no effect on {format} {side} ({block.source}); {remedy}")
