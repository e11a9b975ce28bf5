"""Turns the running command's flags into the way that its input is read."""

from collections.abc import Callable

import click
from click.core import ParameterSource

from urdutools.cli.common import options
from urdutools.formats.dumps.sources import Sources
from urdutools.formats.reader import Reader


def command_sources(on_read: Callable[[int], object] | None = None) -> Sources:
    """For a command with the flags of `options.documents`."""
    context = click.get_current_context()
    flags = context.params
    reader = Reader(
        flags["formats"],
        flags["encoding"],
        flags.get("wrapped", False),
        flags["field"],
        on_read=on_read,
        sentences_key=flags.get("sentences_key", Reader.sentences_key),
    )
    return Sources(
        reader,
        to=flags.get("to"),
        output_path=flags.get("output", "-"),
        tokenizes="lines" in flags,
        field_named=context.get_parameter_source("field") is ParameterSource.COMMANDLINE,
        sheet=flags["sheet"],
        blank_lines=flags["blank_lines"],
        id_prefix=flags.get("id_prefix", ""),
        on_note=None if flags["quiet"] else options.say,
    )
