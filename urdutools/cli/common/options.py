"""The flags that commands share."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeAlias

import click
from click.shell_completion import CompletionItem

from urdutools import __version__
from urdutools.cli.common.failure import Command
from urdutools.cli.common.guard import Written
from urdutools.streams.output import open_output

Decorator: TypeAlias = Callable[[Callable[..., Any]], Callable[..., Any]]

# The type of a file's parameter tells the guard what the command does with the file.
PATH = click.Path(allow_dash=True, readable=False)  # It is read.
OUTPUT = Written()
SIDE_FILE = Written(side=True)
POSITIVE = click.IntRange(1)


def together(*decorators: Decorator) -> Decorator:
    def apply(function: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


def command(name: str, *examples: str) -> Callable[[Callable[..., Any]], click.Command]:
    def build(function: Callable[..., Any]) -> click.Command:
        epilog = "\b\nExamples:\n" + "\n".join(f"  {example}" for example in examples)
        built = click.command(name, cls=Command, epilog=epilog)(function)
        return click.version_option(__version__, message="urdutools %(version)s")(built)

    return build


files = click.argument("files", nargs=-1, type=PATH, callback=lambda ctx, param, value: value or ("-",))
_output = partial(
    click.option,
    "-o",
    "--output",
    default="-",
    metavar="FILE",
    help="Write to FILE, which appears only on success; .gz, .bz2, .xz and .zst compress.",
)
output = _output(type=OUTPUT)
filter_output = _output(type=Written(in_place=True))
encoding = click.option(
    "--encoding", default="utf-8", metavar="NAME", help="Encoding of input with no byte order mark (default: utf-8)."
)
jobs = click.option("-j", "--jobs", type=POSITIVE, metavar="N", help="Use at most N processes (default: one per core).")
quiet = click.option("-q", "--quiet", is_flag=True, help="Show no progress bar or summary.")
seed = click.option("--seed", type=click.IntRange(0), default=0, metavar="N", help="Seed of all random choices.")
column = click.option(
    "--column",
    metavar="NAME|N",
    help="The column of tags, by name, from 1, or as a MISC key; commas join several "
    "(default: the last; in CoNLL-U, upos).",
)
by = click.option(
    "--by",
    type=click.Choice(("sentence", "document")),
    default="sentence",
    help="What stays together (default: sentence). A file, or a # newdoc comment, starts a document.",
)
text_field = click.option(
    "--field", default="text", metavar="KEY", help="The key of the text in JSONL (default: text)."
)
documents = together(
    click.option(
        "--field",
        default="text",
        metavar="NAME|N",
        help="The column or key of the text (default: text). A number counts columns from 1, and a dot nests keys.",
    ),
    click.option("--sheet", metavar="NAME", help="The sheet to read, where a workbook has several."),
    click.option("--blank-lines", is_flag=True, help="In plain text, end a document at each blank line."),
)
paragraphs = together(
    click.option("--lines", is_flag=True, help="Take each line as one sentence."),
    click.option("--wrapped", is_flag=True, help="End a paragraph only at a blank line."),
    click.option(
        "--offsets",
        is_flag=True,
        help="Give each token's TokenRange: its characters in the line, or JSONL text, as it came in.",
    ),
    click.option("--id-prefix", default="", metavar="TEXT", help="Start every sent_id with TEXT."),
    click.option(
        "--sentences-key",
        default="sentences",
        metavar="KEY",
        help="The key or column that is added to JSONL or Parquet (default: sentences).",
    ),
)


def source(formats: Sequence[str]) -> Decorator:
    """--from, whose value is the formats that the input may be in."""
    return click.option(
        "--from",
        "formats",
        type=click.Choice(formats),
        callback=lambda ctx, param, value: (value,) if value else tuple(formats),
        help="Input format (default: as the file's ending shows, or else its first lines).",
    )


def complete_model(ctx: click.Context, param: click.Parameter, start: str) -> list[CompletionItem]:
    from urdutools.models.file import bundled_names

    names = [CompletionItem(name) for name in bundled_names() if name.startswith(start)]
    return names or [CompletionItem(start, type="file")]


def write_text(text: str, path: str) -> None:
    """Writes UTF-8 whatever the locale."""
    with open_output(path) as stream:
        stream.write(text.encode(errors="replace"))


def say(message: str) -> None:
    """A line on standard error, under the command's name."""
    click.echo(f"{click.get_current_context().command_path}: {message}", err=True)
