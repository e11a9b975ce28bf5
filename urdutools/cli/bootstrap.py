"""urdu-bootstrap"""

from dataclasses import replace
from typing import Any

import click
from click.core import ParameterSource

from urdutools.bootstrap.loop import CHOICES, Loop
from urdutools.cli.common import options
from urdutools.cli.common.learning import check_adapting, learner_options, say_terms, stopping_at_once
from urdutools.cli.common.progress import Progress
from urdutools.corpus.corpus import Corpus, read_corpus
from urdutools.corpus.reading import read_tokens
from urdutools.errors import OptionError
from urdutools.formats.reader import Reader
from urdutools.formats.registry import LABELLED, TABLES
from urdutools.formats.tagsets import read_tagset
from urdutools.learning import column_for, settings_from
from urdutools.models.file import load_model
from urdutools.models.header import TaggerHeader
from urdutools.script.keys import fitting_fold
from urdutools.training.adaptation.adapt import load_base
from urdutools.training.learners import LEARNERS

# The flags of each step. All that are not named here are the learner's.
_STEPS = {
    "start": ("base", "train", "dev", "raw", "tagset", "column"),
    "train": (),
    "pick": ("size", "choose"),
    "check": (),
    "add": (),
}
_COMMON = ("step", "folder", "seed", "encoding", "jobs", "quiet")


@options.command(
    "bootstrap",
    "urdu-bootstrap start loop --train train.tsv --dev test.tsv --raw news.txt --tagset upos",
    "urdu-bootstrap train loop",
    "urdu-bootstrap pick loop --size 3",
    "cp loop/round-1.todo.tsv loop/round-1.corrected.tsv  # and correct its tags",
    "urdu-bootstrap add loop",
    "urdu-bootstrap train loop",
    "urdu-bootstrap start adapting --base upos --raw news.txt",
)
@click.argument("step", type=click.Choice(list(_STEPS)))
@click.argument("folder", type=click.Path(file_okay=False))
@click.option(
    "--base",
    metavar="NAME|PATH",
    shell_complete=options.complete_model,
    help="start: a tagger that each round adapts. Then --train is not needed.",
)
@click.option("--train", type=options.PATH, metavar="FILE", help="start: the sentences that are tagged already.")
@click.option("--dev", type=options.PATH, metavar="FILE", help="start: tagged sentences to score on.")
@click.option("--raw", type=options.PATH, metavar="FILE", help="start: text or CoNLL to pick batches from.")
@click.option("--tagset", metavar="NAME|FILE", help="start: allow these tags, beside those of the files and base.")
@options.column
@click.option("--size", type=options.POSITIVE, default=100, metavar="N", help="pick: sentences (default: 100).")
@click.option("--choose", type=click.Choice(CHOICES), default=CHOICES[0], help=f"pick: how (default: {CHOICES[0]}).")
@click.option("--learner", type=click.Choice(list(LEARNERS)), default="crf", help="train: how (default: crf).")
@learner_options
@options.encoding
@options.jobs
@options.quiet
def command(step: str, folder: str, learner: str, encoding: str, jobs: int | None, quiet: bool, **flags: Any) -> None:
    """Grow a tagged corpus by correcting a tagger's guesses, round by round.

    start fills FOLDER. train learns from all that is corrected, and logs any dev score in log.tsv.
    pick writes round-N.todo.tsv, with ? after each doubtful tag; correct it, and save it as
    round-N.corrected.tsv. check lists that file's faults by line, and add takes it in if it has none.
    Neither of those two files is ever overwritten, and an interrupted step can be run again.
    """
    context = click.get_current_context()
    owners = {name: each for each, names in _STEPS.items() for name in names}
    for name in context.params:
        given = context.get_parameter_source(name) is ParameterSource.COMMANDLINE and name not in _COMMON
        if given and owners.get(name, "train") != step:
            raise OptionError(f"--{name.replace('_', '-')} is for the step {owners.get(name, 'train')}")
    loop = Loop(folder)
    own = {name: flags.pop(name) for name in owners}
    if step == "start":
        _start(loop, own, encoding)
        message = f"started {folder}; the next step is train"
    elif step == "train":
        if loop.base.exists():
            check_adapting(["learner", *flags])
        with stopping_at_once(), Progress(quiet) as progress:
            figures = loop.train(replace(settings_from([learner], encoding, flags)[0], progress=progress.set))
        if not quiet:
            say_terms(load_model(loop.file(int(figures["round"]), "model")), adapted=loop.base.exists())
        message = ", ".join(map(" ".join, figures.items()))
    elif step == "pick":
        todo = str(loop.pick(own["size"], own["choose"], flags["seed"]))
        message = f"correct {todo} and save it as {todo.removesuffix('todo.tsv')}corrected.tsv"
    else:
        batches, faults = loop.check(encoding)
        for fault in faults[:-1]:
            options.say(str(fault))
        if faults:
            raise faults[-1]
        if step == "add":
            loop.add(batches)
        message = f"round {max(batches)} {'is added' if step == 'add' else 'has no fault'}"
    if not quiet:
        options.say(message)


def _start(loop: Loop, flags: dict[str, Any], encoding: str) -> None:
    if not (flags["raw"] and (flags["train"] or flags["base"])):
        raise OptionError("start needs --raw, and --train or --base")
    base = load_base(flags["base"]) if flags["base"] else None
    reader = Reader(LABELLED, encoding)

    def tagged(path: str | None) -> Corpus | None:
        if not path:
            return None
        column = flags["column"] or (column_for(base, path, reader) if base else None)
        return read_corpus([path], column, reader)

    seed = tagged(flags["train"])
    if base:
        normalize = "normalize" in base.header_of(TaggerHeader).stages
    else:
        normalize = seed is not None and fitting_fold(seed.forms) == "urdu"
    raw = read_tokens([flags["raw"]], Reader(("text", *TABLES), encoding), normalize=normalize)
    tags = read_tagset(flags["tagset"], encoding) if flags["tagset"] else ()
    loop.start(seed, tagged(flags["dev"]), raw, tags, base)
