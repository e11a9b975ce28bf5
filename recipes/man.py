"""Writes the man pages and the bin/ stubs from the commands' own definitions."""

import inspect
from importlib import import_module
from pathlib import Path

import click

from urdutools import __version__
from urdutools.cli import COMMANDS

ROOT = Path(__file__).parents[1]
MODULES = {"urdutools": "main", **{f"urdu-{name}": name for name in COMMANDS}}
STUB = """#!/usr/bin/env python3
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from urdutools.cli.{module} import command

command()
"""
STATUS = "0 on success, 1 on bad input or a failure to read or write, 2 on wrong usage, 141 after a closed pipe."


def roff(text: str) -> str:
    text = text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")
    text = "".join(c if c.isascii() else rf"\[u{ord(c):04X}]" for c in text)
    return "\n".join(rf"\&{line}" if line.startswith(".") else line for line in text.split("\n"))


def page(name: str) -> str:
    command: click.Command = import_module(f"urdutools.cli.{MODULES[name]}").command
    context = click.Context(command, info_name=name, **command.context_settings)
    summary, *paragraphs = inspect.cleandoc(command.help or "").split("\n\n")
    lines = [
        f'.TH {roff(name.upper())} 1 "" "urdutools {__version__}" "User Commands"',
        ".SH NAME",
        rf"{roff(name)} \- {roff(summary[0].lower() + summary[1:].rstrip('.'))}",
        ".SH SYNOPSIS",
        f".B {roff(name)}",
        roff(" ".join(command.collect_usage_pieces(context))),
        ".SH DESCRIPTION",
        "\n.PP\n".join(map(roff, (summary, *paragraphs))),
        ".SH OPTIONS",
    ]
    for parameter in command.get_params(context):
        if isinstance(parameter, click.Option) and (record := parameter.get_help_record(context)):
            lines += [".TP", rf"\fB{roff(record[0])}\fR", roff(record[1])]
    examples = (command.epilog or "").partition("Examples:\n")[2]
    lines += [".SH EXAMPLES", ".nf", roff(inspect.cleandoc("\n" + examples)), ".fi", ".SH EXIT STATUS", STATUS]
    lines += [".SH SEE ALSO", ",\n".join(rf"\fB{roff(other)}\fR(1)" for other in MODULES if other != name)]
    return "\n".join(lines) + "\n"


def main() -> None:
    for name, module in MODULES.items():
        (ROOT / f"man/{name}.1").write_text(page(name))
        (ROOT / f"bin/{name}").write_text(STUB.format(module=module))
        (ROOT / f"bin/{name}").chmod(0o755)


if __name__ == "__main__":
    main()
