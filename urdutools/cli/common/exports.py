"""Chooses a format by the ending of -o, and opens the stream that a filter's results go to."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

import click
from click.core import ParameterSource

from urdutools.cli.common.guard import Guard
from urdutools.errors import InputError, OptionError
from urdutools.formats.dumps.folders import list_folder
from urdutools.formats.registry import EXPORTS, Format, Writes, ending_of, format_named, format_of_path
from urdutools.streams.output import STANDARD_OUTPUT, open_output

BY_ENDING = "the one that -o ends in, but for .tsv"


def by_ending(ctx: click.Context, param: click.Parameter, to: str | None) -> str | None:
    """The callback of --to. click comes to a flag that was not given after all those that were."""
    assert isinstance(param.type, click.Choice)
    format = None if to else format_of_path(ctx.params.get("output") or "-")
    # The ending of columns is also that of a table of documents, so it says too little.
    if not format or format.name == "columns" or format.name not in param.type.choices:
        return to
    return None if format.name == "parquet" and _reads_parquet(ctx) else format.name


def _reads_parquet(ctx: click.Context) -> bool:
    """Then the output keeps the input's rows, unless --to asks for a table of tokens."""
    if ctx.get_parameter_source("formats") is ParameterSource.COMMANDLINE:
        return ctx.params["formats"] == ("parquet",)
    return any(map(_holds_parquet, ctx.params.get("files") or ()))


def _holds_parquet(path: str) -> bool:
    if os.path.isdir(path):
        with suppress(InputError, OSError):  # Reading the folder will report it.
            path = list_folder(path, None).paths[0]
    return ending_of(path) == ".parquet"


def check_output(to: Format, output: str) -> None:
    if to.binary and output in STANDARD_OUTPUT and os.isatty(1):
        raise OptionError(f"{to.name} is not text; name its file with -o")
    if to.writes == Writes.EXPORT:
        _check_not_in_place(to)


def _check_not_in_place(to: Format) -> None:
    if Guard(click.get_current_context()).rewrites_input:
        raise OptionError(f"the input cannot be rebuilt from its tokens in {to.name}; give another -o")


@contextmanager
def filter_stream(output: str) -> Iterator[IO[bytes]]:
    """Where the running filter writes its blocks' results."""
    to = click.get_current_context().params.get("to")
    if to not in EXPORTS:
        with open_output(output) as stream:
            yield stream
        return
    from urdutools.formats.exports.collection import exporting

    format = format_named(to)
    check_output(format, output)
    _check_not_in_place(format)
    with open_output(output) as stream, exporting(format, stream) as excerpts:
        yield excerpts
