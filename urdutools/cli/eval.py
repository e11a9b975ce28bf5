"""urdu-eval"""

import json
from collections.abc import Sequence

import click

from urdutools.cli import options
from urdutools.errors import OptionError
from urdutools.evaluation.accuracy import score, training_counts
from urdutools.evaluation.tagged import Names, check_aligned
from urdutools.formats.blocks import TABLES
from urdutools.formats.reader import Reader
from urdutools.models.file import load_model


@options.command("eval", "urdu-tag -m upos test.tsv | urdu-eval -m upos test.tsv -")
@click.argument("gold", type=options.PATH)
@click.argument("predicted", type=options.PATH)
@click.option("-m", "--model", metavar="NAME|PATH", help="Score words that the model knows and does not know apart.")
@options.column
@click.option("--json", "as_json", is_flag=True, help="Write JSON.")
@options.source(TABLES)
@options.output
@options.encoding
@options.quiet
def command(
    gold: str,
    predicted: str,
    model: str | None,
    column: str | None,
    as_json: bool,
    formats: Sequence[str],
    output: str,
    encoding: str,
    quiet: bool,
) -> None:
    """Score PREDICTED tags against GOLD ones."""
    if gold == predicted == "-":
        raise OptionError("only one file can be standard input")
    names, reader = Names(), Reader(formats, encoding)
    files = [names.read(path, column, reader) for path in (gold, predicted)]
    check_aligned(files[0], files[1], names)
    scores = score(files[0], files[1], training_counts(load_model(model), names.forms) if model else None)
    parts: dict[str, dict[str, float]] = {
        "all": scores,
        **{name: scores[name] for name in ("known", "unknown") if name in scores},
    }
    table = "".join(f"{name}\t{part['tokens']}\t{part['accuracy'] or 0:.2f}\n" for name, part in parts.items())
    options.write_text(json.dumps(scores) + "\n" if as_json else "words\ttokens\taccuracy\n" + table, output)
