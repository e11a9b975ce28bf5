"""urdu-models"""

import json

import click

from urdutools.cli.common import options
from urdutools.errors import OptionError
from urdutools.formats.tagsets import read_tagset, tagset_names
from urdutools.models.describe import describe
from urdutools.models.file import bundled_names, header_json, load_model


@options.command("models", "urdu-models", "urdu-models cle", "urdu-models --json upos", "urdu-models --tagset untpos")
@click.argument("names", nargs=-1, metavar="[NAME|PATH]...", shell_complete=options.complete_model)
@click.option("--json", "as_json", is_flag=True, help="Write each model's whole header, as a line of JSON.")
@click.option("--tagset", type=click.Choice(tagset_names()), help="List a tagset: tag, universal tag, description.")
@options.output
@options.quiet
def command(names: tuple[str, ...], as_json: bool, tagset: str | None, output: str, quiet: bool) -> None:
    """List the bundled models, or describe some.

    A description gives the tagset, the training data and its terms, the settings and the scores.
    """
    if tagset and (names or as_json):
        raise OptionError("--tagset takes no model and no --json")
    models = [] if tagset else [load_model(name) for name in names or bundled_names()]
    if tagset:
        text = "".join("\t".join((tag, *meaning)) + "\n" for tag, meaning in read_tagset(tagset).items())
    elif as_json:
        text = "".join(
            json.dumps({"name": model.name, **header_json(model)}, ensure_ascii=False) + "\n" for model in models
        )
    elif names:
        text = "\n".join(map(describe, models))
    else:
        text = "".join(f"{model.name:<12}{model.header.summary}\n" for model in models)
    options.write_text(text, output)
