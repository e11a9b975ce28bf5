"""The flags that choose and set a learner."""

from typing import Any

import click

from urdutools.cli.common import options
from urdutools.corpus.corpus import read_corpus
from urdutools.errors import OptionError
from urdutools.formats.reader import Reader
from urdutools.formats.registry import LABELLED
from urdutools.models.decoding.constraints import read_lexicon
from urdutools.models.scorers.guesser import GUESSERS
from urdutools.models.scorers.smoothing import SMOOTHERS
from urdutools.script.keys import FOLDINGS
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
        type=click.Choice(FOLDINGS),
        help="How spelling variants are merged (default: urdu if the corpus is Urdu).",
    ),
    click.option("--iterations", type=click.IntRange(1, 100_000), metavar="N", help="The most passes over the data."),
    click.option("--algorithm", type=click.Choice(ALGORITHMS), help="crf: the optimiser (default: lbfgs)."),
    click.option("--c1", type=_PENALTY, metavar="X", help="crf: L1 penalty; more gives a smaller model."),
    click.option("--c2", type=_PENALTY, metavar="X", help="crf: L2 penalty."),
    click.option(
        "--cost", type=click.FloatRange(1e-6, 1e6), metavar="X", help="svm: the cost of an error (default: 0.1)."
    ),
    click.option(
        "--silver", type=options.PATH, metavar="FILE", help="svm, lstm: machine-tagged text, to count for less."
    ),
    click.option("--min-count", type=options.POSITIVE, metavar="N", help="lstm: drop rarer features (default: 3)."),
    click.option("--forward", is_flag=True, default=None, help="lstm: read in one direction only."),
    click.option(
        "--hidden", type=click.IntRange(1, 1024), metavar="N", help="lstm: the size of its state (default: 96)."
    ),
    click.option(
        "--dropout", type=click.FloatRange(0, 0.9), metavar="X", help="lstm: the share dropped (default: 0.3)."
    ),
    click.option(
        "--vectors", type=options.PATH, metavar="FILE", help="lstm: word2vec text (default: those of --classes)."
    ),
    click.option("--order", type=click.IntRange(2, 3), metavar="2|3", help="hmm: bigram or trigram (default: 3)."),
    click.option("--smoothing", type=click.Choice(list(SMOOTHERS)), help="hmm: how transitions are smoothed."),
    click.option(
        "--lexicalize", type=click.IntRange(0), metavar="N", help="hmm: give N frequent words their own states."
    ),
    click.option(
        "--guesser",
        multiple=True,
        type=click.Choice([*GUESSERS, "none"]),
        callback=lambda ctx, param, names: [name for name in names if name != "none"] if names else None,
        help="hmm: how unknown words are guessed; repeatable (default: all that apply).",
    ),
    click.option(
        "--mixing", type=click.Choice(("linear", "product")), help="hmm: how guesses combine (default: product)."
    ),
    click.option("--rare", type=options.POSITIVE, metavar="N", help="hmm: guess from words seen at most N times."),
    click.option("--prune", type=options.POSITIVE, metavar="N", help="hmm: drop affixes that fewer than N words have."),
    click.option("--augmented", metavar="LETTERS", help="hmm: the letters that the pattern guesser keeps."),
    click.option("--analyser", type=options.PATH, metavar="FILE", help="hmm: lines of a word and its possible tags."),
    click.option(
        "--analyser-weights",
        type=click.Choice(("uniform", "proportional")),
        help="hmm: weigh those tags alike, or by their frequency (the default).",
    ),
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
    particular = {name for names in LEARNER_SETTINGS.values() for name in names}
    for name in sorted(particular.intersection(given).difference(*(LEARNER_SETTINGS[each] for each in learners))):
        raise OptionError(f"--{name.replace('_', '-')} does not apply to --learner {', '.join(learners)}")
    given |= {name: read_lexicon(given[name], encoding) for name in ("lexicon", "analyser") if name in given}
    if "silver" in given:
        given["silver"] = read_corpus([given["silver"]], reader=Reader(LABELLED, encoding))
    if given.get("classes") == "none":
        given["classes"] = None
    return [Settings(learner, **given) for learner in learners]
