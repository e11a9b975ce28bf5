"""The flags that choose and set a learner."""

from pathlib import Path
from typing import Any

import click

from urdutools.cli.common import options
from urdutools.corpus.corpus import read_corpus
from urdutools.formats.reader import Reader
from urdutools.formats.registry import LABELLED
from urdutools.models.decoding.constraints import read_lexicon
from urdutools.script.keys import FOLDINGS
from urdutools.training.features import preset_names
from urdutools.training.learners import LEARNERS, learner_module
from urdutools.training.options import Flag
from urdutools.training.settings import Settings, check_settings_apply, settings_read_by

_FLAGS: dict[str, Flag] = {
    name: flag for learner in LEARNERS for name, flag in learner_module(learner).Options.flags().items()
}
_METAVARS = {int: "N", float: "X", Path: "FILE"}


def _readers(setting: str) -> str:
    return ", ".join(learner for learner in LEARNERS if setting in settings_read_by(learner))


def _option(name: str, flag: Flag) -> options.Decorator:
    """Its value is None unless it is given, so that the learner's own default applies."""
    default = "" if flag.default is None or flag.kind is bool else f" (default: {flag.default})"
    kind: Any = options.PATH if flag.kind is Path else flag.kind
    if flag.choices:
        kind = click.Choice(flag.choices)
    elif flag.bounds:
        kind = (click.IntRange if flag.kind is int else click.FloatRange)(*flag.bounds)
    return click.option(
        f"--{name.replace('_', '-')}",
        type=kind,
        is_flag=flag.kind is bool,
        default=None,
        multiple=flag.repeatable,
        callback=lambda ctx, param, value: None if value == () else value,
        metavar=flag.metavar or _METAVARS.get(flag.kind),
        help=f"{_readers(name)}: {flag.help}{default}.",
    )


learner_options = options.together(
    click.option(
        "--features",
        metavar="NAME|FILE",
        help=f"A preset ({', '.join(preset_names())}) or a CRF++ template file. Beside %x[row,column], templates "
        "take %prefixN, %suffixN, %length, %shape, %tag, %tags, %class64, %class256, %class1024, "
        "%upos and %cle.",
    ),
    click.option(
        "--classes", metavar="FILE|none", help="Word classes from --task classes (default: the bundled ones)."
    ),
    click.option(
        "--lexicon", type=options.PATH, metavar="FILE", help="Tags that the model always gives a word or <shape>."
    ),
    click.option(
        "--fold",
        type=click.Choice(FOLDINGS),
        help="How spelling variants are merged (default: urdu if the corpus is Urdu).",
    ),
    click.option("--iterations", type=click.IntRange(1, 100_000), metavar="N", help="The most passes over the data."),
    click.option(
        "--silver",
        type=options.PATH,
        metavar="FILE",
        help=f"{_readers('silver')}: machine-tagged text, to count for less.",
    ),
    *(_option(name, flag) for name, flag in _FLAGS.items()),
    click.option(
        "--decompose",
        type=click.Choice(("none", "single", "pair", "triple")),
        help="Learn A=x|B=y tags whole, or by classifiers of one to three attributes (default: by their number).",
    ),
    click.option("--voting", type=click.Choice(("majority", "hierarchical")), help="How those classifiers are joined."),
    options.seed,
)


def settings_from(learners: list[str], encoding: str, flags: dict[str, Any]) -> list[Settings]:
    """Settings for each learner from the flags given. A flag that none of them uses is an error."""
    given = {name: value for name, value in flags.items() if value is not None}
    check_settings_apply(given, learners)
    file_readers = {"lexicon": read_lexicon} | {name: flag.read for name, flag in _FLAGS.items() if flag.read}
    given |= {name: read(given[name], encoding) for name, read in file_readers.items() if name in given}
    if "silver" in given:
        given["silver"] = read_corpus([given["silver"]], reader=Reader(LABELLED, encoding))
    if given.get("classes") == "none":
        given["classes"] = None
    return [Settings.of(learner, **given) for learner in learners]
