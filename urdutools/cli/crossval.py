"""urdu-crossval"""

from collections.abc import Sequence
from functools import partial
from typing import Any

import click

from urdutools.cli.common import options
from urdutools.cli.common.learning import learner_options
from urdutools.cli.common.pool import parallel_map
from urdutools.cli.common.progress import Progress
from urdutools.cli.common.reporting import report_options, write_report
from urdutools.corpus.corpus import read_corpus
from urdutools.corpus.splits import deal
from urdutools.evaluation import plots
from urdutools.evaluation.report import listed
from urdutools.formats.reader import Reader
from urdutools.formats.registry import LABELLED
from urdutools.learning import settings_from
from urdutools.training.crossval import Trial, run_trial, summary
from urdutools.training.learners import LEARNERS


def _percents(ctx: click.Context, param: click.Parameter, text: str) -> list[int]:
    return sorted({click.IntRange(1, 100)(size, param, ctx) for size in text.split(",")})


@options.command(
    "crossval",
    "urdu-crossval --folds 5 --learner crf --learner hmm train.tsv",
    "urdu-crossval --folds 3 --learner hmm --sizes 25,50,100 --plot curve.png --json train.tsv",
)
@options.files
@click.option(
    "--learner", "learners", multiple=True, type=click.Choice(list(LEARNERS)), help="Repeatable (default: crf)."
)
@click.option("--folds", type=click.IntRange(2, 100), default=10, metavar="K", help="Default: 10.")
@options.by
@click.option("--sizes", default="100", callback=_percents, metavar="LIST", help="Train on these percents of the data.")
@click.option("--plot", type=options.OUTPUT, metavar="FILE", help="Draw the learning curves: .png, .svg or .pdf.")
@options.column
@learner_options
@options.source(LABELLED)
@report_options
def command(
    files: Sequence[str], learners: Sequence[str], folds: int, by: str, sizes: list[int], plot: str | None, **flags: Any
) -> None:
    """Compare learners by k-fold cross-validation.

    Each row gives the mean accuracy, its standard deviation and range over the folds, the accuracy
    on unknown words, and the processor seconds of one training. All learners get the same folds,
    and a flag applies to those learners that have it.
    """
    column, formats, encoding, jobs = map(flags.pop, ("column", "formats", "encoding", "jobs"))
    report = {name: flags.pop(name) for name in ("to", "as_json", "output", "quiet")}
    if plot:
        plots.check_picture(plot)
    chosen = settings_from(list(dict.fromkeys(learners or ["crf"])), encoding, flags, column)
    corpus = read_corpus(files, column, Reader(formats, encoding))
    parts = deal(corpus.documents, [1] * folds, by, flags["seed"], ", ".join(corpus.sources))
    trials = [Trial(settings, size, fold) for settings in chosen for size in sizes for fold in range(folds)]
    outcomes = []
    with Progress(report["quiet"], "fold", len(trials)) as progress:
        for outcome in parallel_map(partial(run_trial, corpus, parts), trials, jobs):
            outcomes.append(outcome)
            progress.add(1)
    groups = [outcomes[start : start + folds] for start in range(0, len(trials), folds)]
    rows = list(map(summary, trials[::folds], groups))
    results = [row | {"folds": [each.accuracy for each in group]} for row, group in zip(rows, groups, strict=True)]
    write_report({"results": results}, [listed(rows)], report)
    if plot:
        plots.plot_curves(rows, plot)
