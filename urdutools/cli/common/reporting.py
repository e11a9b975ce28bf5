"""The flags and output of the commands that report figures."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

import click

from urdutools.cli.common import options
from urdutools.errors import OptionError
from urdutools.evaluation.report import Grid, as_table, as_tsv

report_options = options.together(
    click.option("--to", type=click.Choice(("table", "tsv", "json")), default="table", help="Default: table."),
    click.option("--json", "as_json", is_flag=True, help="The same as --to json."),
    options.output,
    options.encoding,
    options.jobs,
    options.quiet,
)


def write_report(figures: Mapping[str, Any], tables: Iterable[Grid], flags: Mapping[str, Any]) -> None:
    if flags["as_json"] and flags["to"] == "tsv":
        raise OptionError("--json and --to tsv contradict each other; choose one")
    if flags["as_json"] or flags["to"] == "json":
        text = json.dumps(figures, ensure_ascii=False, indent=1) + "\n"
    else:
        text = as_tsv(tables) if flags["to"] == "tsv" else as_table(tables)
    options.write_text(text, flags["output"])
