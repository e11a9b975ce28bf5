"""urdu-bootstrap"""

from dataclasses import replace
from typing import Any

import click
from click.core import ParameterSource

from urdutools.bootstrap.loop import CHOICES, Loop
from urdutools.cli.common import options
from urdutools.cli.common.learning import learner_options, say_terms, settings_from, stopping_at_once
from urdutools.cli.common.progress import Progress
from urdutools.corpus.corpus import read_corpus
from urdutools.corpus.reading import read_tokens
from urdutools.errors import OptionError
from urdutools.formats.reader import Reader
from urdutools.formats.registry import LABELLED, TABLES
from urdutools.formats.tagsets import read_tagset
from urdutools.models.file import load_model
from urdutools.script.keys import fitting_fold
from urdutools.training.learners import LEARNERS

# The flags of each step. All that are not named here are the learner's.
_STEPS = {
    "start": ("train", "dev", "raw", "tagset", "column"),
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
)
@click.argument("step", type=click.Choice(list(_STEPS)))
@click.argument("folder", type=click.Path(file_okay=False))
@click.option("--train", type=options.PATH, metavar="FILE", help="start: the sentences that are tagged already.")
@click.option("--dev", type=options.PATH, metavar="FILE", help="start: tagged sentences to score on.")
@click.option("--raw", type=options.PATH, metavar="FILE", help="start: text or CoNLL to pick batches from.")
@click.option("--tagset", metavar="NAME|FILE", help="start: allow these tags too, beside those of the two files.")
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

    start fills FOLDER. train learns from all that is corrected, and logs the dev score in log.tsv.
    pick writes round-N.todo.tsv, with ? after each doubtful tag; correct it, and save it as
    round-N.corrected.tsv. check lists that file's faults by line, and add takes it in if it has none.
    Neither of those two files is ever overwritten, and an interrupted step can be run again.
    """
    context, owners = click.get_current_context(), {name: each for each, names in _STEPS.items() for name in names}
    for name in context.params:
        given = context.get_parameter_source(name) is ParameterSource.COMMANDLINE and name not in _COMMON
        if given and owners.get(name, "train") != step:
            raise OptionError(f"--{name.replace('_', '-')} is for the step {owners.get(name, 'train')}")
    loop, own = Loop(folder), {name: flags.pop(name) for name in owners}
    if step == "start":
        if not (own["train"] and own["dev"] and own["raw"]):
            raise OptionError("start needs --train, --dev and --raw")
        seed, dev = (read_corpus([own[name]], own["column"], Reader(LABELLED, encoding)) for name in ("train", "dev"))
        raw = read_tokens(
            [own["raw"]], Reader(("text", *TABLES), encoding), normalize=fitting_fold(seed.forms) == "urdu"
        )
        loop.start(seed, dev, raw, read_tagset(own["tagset"], encoding) if own["tagset"] else ())
        message = f"started {folder}; the next step is train"
    elif step == "train":
        with stopping_at_once(), Progress(quiet) as progress:
            figures = loop.train(replace(settings_from([learner], encoding, flags)[0], progress=progress.set))
        if not quiet:
            say_terms(load_model(loop.file(int(figures["round"]), "model")))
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
