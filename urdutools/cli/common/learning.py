"""The flags that choose and set a learner."""

import math
import os
import signal
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from urdutools.cli.common import options
from urdutools.corpus.corpus import base_names, read_corpus
from urdutools.corpus.reading import read_tables
from urdutools.errors import OptionError
from urdutools.formats.reader import Reader
from urdutools.formats.registry import LABELLED
from urdutools.models.decoding.constraints import read_lexicon
from urdutools.models.header import TaggerHeader
from urdutools.models.model import Model
from urdutools.models.sources import Source
from urdutools.script.keys import FOLDINGS
from urdutools.training.adaptation.adapt import SETTINGS_READ
from urdutools.training.features import preset_names
from urdutools.training.learners import LEARNERS, learner_module
from urdutools.training.options import Flag
from urdutools.training.settings import Settings, check_settings_apply, settings_read_by


def merged_flags(by_learner: Mapping[str, Mapping[str, Flag]]) -> dict[str, Flag]:
    """A command has one flag of each name, so learners that share a name must state it alike."""
    merged: dict[str, Flag] = {}
    for learner, flags in by_learner.items():
        for name, flag in flags.items():
            if merged.setdefault(name, flag) != flag:
                raise ValueError(f"the learner {learner} states the flag {name} unlike an earlier one; rename it")
    return merged


_FLAGS = merged_flags({learner: learner_module(learner).Options.flags() for learner in LEARNERS})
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
        "%upos and %cle; of the presets only other-tags has the last two.",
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


def settings_from(
    learners: list[str], encoding: str, flags: dict[str, Any], column: str | None = None
) -> list[Settings]:
    """Settings for each learner from the flags given. A flag that none of them uses is an error.

    `column` names the tags of the corpus, and so those of any silver text.
    """
    given = {name: value for name, value in flags.items() if value is not None}
    check_settings_apply(given, learners)
    for name, value in given.items():
        if isinstance(value, float) and math.isnan(value):
            raise OptionError(f"--{name} needs a number")
    if "analyser_weights" in given and "analyser" not in given:
        raise OptionError("--analyser-weights needs --analyser")
    data_flags = ["lexicon", "silver", *(name for name, flag in _FLAGS.items() if flag.kind is Path)]
    given["sources"] = [Source(f"{base_names([given[name]])[0]} (--{name})") for name in data_flags if name in given]
    file_readers = {"lexicon": read_lexicon} | {name: flag.read for name, flag in _FLAGS.items() if flag.read}
    given |= {name: read(given[name], encoding) for name, read in file_readers.items() if name in given}
    if "silver" in given:
        given["silver"] = read_corpus([given["silver"]], column, Reader(LABELLED, encoding))
    if given.get("classes") == "none":
        given["classes"] = None
    return [Settings.of(learner, **given) for learner in learners]


def check_adapting(flags: Collection[str]) -> None:
    """Refuses those of these flags that the command line has and that the base model has settled."""
    context = click.get_current_context()
    for name in flags:
        if name not in SETTINGS_READ and context.get_parameter_source(name) is ParameterSource.COMMANDLINE:
            raise OptionError(f"--{name.replace('_', '-')} does not apply when a --base model is adapted")


def column_for(base: Model, path: str, reader: Reader) -> str | None:
    """In CoNLL-U, the field that the model fills. A pipe can be read only once, so it is not looked into."""
    if path == "-" or not os.path.isfile(path):
        return None
    first = next(read_tables([path], reader), None)
    return base.header_of(TaggerHeader).field if first and first.conllu else None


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
        remedy = "They come with its base" if adapted else "--classes none omits them"
        options.say(f"the model is not for commercial use, as it holds tables from {tables}. {remedy}")
