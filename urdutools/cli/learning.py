"""The flags that choose and set a learner."""

from typing import Any

import click

from urdutools.cli import options
from urdutools.errors import OptionError
from urdutools.models.lexicon import read_lexicon
from urdutools.script.keys import FOLDS
from urdutools.training.examples import preset_names
from urdutools.training.settings import ALGORITHMS, LEARNER_SETTINGS, Settings

_PENALTY = click.FloatRange(0, 1e6)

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
        type=click.Choice(FOLDS),
        help="How spelling variants are merged (default: urdu if the corpus is Urdu).",
    ),
    click.option("--iterations", type=click.IntRange(1, 100_000), metavar="N", help="The most passes over the data."),
    click.option("--algorithm", type=click.Choice(ALGORITHMS), help="crf: the optimiser (default: lbfgs)."),
    click.option("--c1", type=_PENALTY, metavar="X", help="crf: L1 penalty; more gives a smaller model."),
    click.option("--c2", type=_PENALTY, metavar="X", help="crf: L2 penalty."),
    click.option("--order", type=click.IntRange(2, 3), metavar="2|3", help="hmm: bigram or trigram (default: 3)."),
    options.seed,
)


def settings_from(learners: list[str], encoding: str, flags: dict[str, Any]) -> list[Settings]:
    """Settings for each learner from the flags given. A flag that none of them uses is an error."""
    given = {name: value for name, value in flags.items() if value is not None}
    particular = {name for names in LEARNER_SETTINGS.values() for name in names}
    for name in sorted(particular.intersection(given).difference(*(LEARNER_SETTINGS[each] for each in learners))):
        raise OptionError(f"--{name.replace('_', '-')} does not apply to --learner {', '.join(learners)}")
    if "lexicon" in given:
        given["lexicon"] = read_lexicon(given["lexicon"], encoding)
    if given.get("classes") == "none":
        given["classes"] = None
    return [Settings(learner, **given) for learner in learners]
