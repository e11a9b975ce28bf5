"""The `urdutools` command, which runs any other."""

from importlib import import_module

import click

from urdutools import __version__
from urdutools.cli import COMMANDS
from urdutools.cli.common.failure import Command


class _Group(Command, click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"urdutools.cli.{cmd_name}").command if cmd_name in COMMANDS else None


@click.command(
    "urdutools",
    cls=_Group,
    epilog="""\b
Examples:
  urdutools tag news.txt > news.conllu
  urdutools models upos""",
)
@click.version_option(__version__, message="urdutools %(version)s")
def command() -> None:
    """Tools for Urdu text that read and write CoNLL columns.

    'urdutools COMMAND' and 'urdu-COMMAND' are the same thing.
    """
