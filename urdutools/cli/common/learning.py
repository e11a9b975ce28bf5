"""The flags that choose and set a learner."""

import signal
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from urdutools.cli.common import options
from urdutools.errors import OptionError
from urdutools.learning import ITERATIONS, LEARNER_FLAGS, SHARED_FLAGS
from urdutools.models.model import Model
from urdutools.script.keys import FOLDINGS
from urdutools.training.adaptation.adapt import SETTINGS_READ
from urdutools.training.features import preset_names
from urdutools.training.learners import LEARNERS
from urdutools.training.options import Flag
from urdutools.training.settings import settings_read_by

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
        "%use and %uses; and, not for commercial use, %readings, %reading, %upos and %cle.",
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
    click.option("--iterations", type=click.IntRange(*ITERATIONS), metavar="N", help="The most passes over the data."),
    click.option(
        "--silver",
        type=options.PATH,
        metavar="FILE",
        help=f"{_readers('silver')}: machine-tagged text, to count for less.",
    ),
    *(_option(name, flag) for name, flag in LEARNER_FLAGS.items()),
    click.option(
        "--decompose",
        type=click.Choice(SHARED_FLAGS["decompose"].choices),
        help="Learn A=x|B=y tags whole, or by classifiers of one to three attributes (default: by their number).",
    ),
    click.option(
        "--voting", type=click.Choice(SHARED_FLAGS["voting"].choices), help="How those classifiers are joined."
    ),
    options.seed,
)


def check_adapting(flags: Collection[str]) -> None:
    """Refuses those of these flags that the command line has and that the base model has settled."""
    context = click.get_current_context()
    for name in flags:
        if name not in SETTINGS_READ and context.get_parameter_source(name) is ParameterSource.COMMANDLINE:
            raise OptionError(f"--{name.replace('_', '-')} does not apply when a --base model is adapted")


@contextmanager
def stopping_at_once() -> Iterator[None]:
    """Lets a signal end the process outright, so nothing inside may need to be cleaned up.

    Python's handlers wait for crfsuite or liblinear to return, which can take hours.
    """
    stopping = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    handled = [number for number in stopping if callable(signal.getsignal(number))]
    handlers = {number: signal.signal(number, signal.SIG_DFL) for number in handled}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


def say_terms(model: Model, adapted: bool) -> None:
    """Tells the user of what restricts a model that they may take for their own."""
    if restricting := [str(source) for source in model.header.sources if source.noncommercial]:
        tables = "; ".join(restricting)
        remedy = "It has them from the --base model" if adapted else "Plain --features and --classes omit them"
        options.say(f"the model is not for commercial use, as it holds tables from {tables}. {remedy}")
