"""urdu-models"""

import json

import click

from urdutools.cli import options
from urdutools.models.describe import describe
from urdutools.models.file import bundled_names, load_model


@options.command("models", "urdu-models", "urdu-models cle", "urdu-models --json upos")
@click.argument("names", nargs=-1, metavar="[NAME|PATH]...", shell_complete=options.complete_model)
@click.option("--json", "as_json", is_flag=True, help="Write each model's whole header, as a line of JSON.")
@options.output
@options.quiet
def command(names: tuple[str, ...], as_json: bool, output: str, quiet: bool) -> None:
    """List the bundled models, or describe some.

    A description gives the tagset, the training data and its terms, the settings and the scores.
    """
    models = [load_model(name) for name in names or bundled_names()]
    if as_json:
        text = "".join(json.dumps({"name": model.name, **model.header}, ensure_ascii=False) + "\n" for model in models)
    elif names:
        text = "\n".join(map(describe, models))
    else:
        text = "".join(f"{model.name:<12}{model.header['summary']}\n" for model in models)
    options.write_text(text, output)
