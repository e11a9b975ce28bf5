"""urdu-train"""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import click

from urdutools.cli.common import options
from urdutools.cli.common.learning import learner_options, settings_from
from urdutools.cli.common.progress import Progress
from urdutools.corpus.corpus import base_names, read_corpus
from urdutools.corpus.reading import read_tokens
from urdutools.errors import OptionError
from urdutools.formats.reader import Reader
from urdutools.formats.registry import LABELLED
from urdutools.models.file import to_bytes
from urdutools.streams.output import open_output
from urdutools.training.classes import train_classes
from urdutools.training.learners import LEARNERS
from urdutools.training.segmenter import train_segmenter, word_runs
from urdutools.training.train import train


@options.command(
    "train",
    "urdu-train -o my.model train.tsv",
    "urdu-train --learner hmm --dev test.tsv -o hmm.model train.tsv",
    "urdu-train --task classes -o my.classes train.tsv",
    "urdu-train --classes my.classes --features khan2019 -o khan.model train.tsv",
)
@options.files
@click.option("-o", "--output", type=options.OUTPUT, default="-", metavar="FILE", help="The model file to write.")
@click.option(
    "--task", type=click.Choice(("tag", "segment", "classes")), default="tag", help="What to learn (default: tag)."
)
@click.option("--learner", type=click.Choice(list(LEARNERS)), default="crf", help="How to learn it (default: crf).")
@options.column
@click.option("--lemmas", metavar="NAME|N", help="Learn the lemmas of this column too, guided by the tags.")
@click.option("--dev", type=options.PATH, metavar="FILE", help="Score on FILE and record the result in the model.")
@click.option(
    "--field", metavar="NAME", help="The CoNLL-U field or MISC key that the model fills (default: by its tags)."
)
@click.option("--terms", metavar="TEXT", help="The data's credit and terms, to record in the model.")
@click.option(
    "--raw", multiple=True, type=options.PATH, metavar="FILE", help="segment: more text to count words in; repeatable."
)
@learner_options
@options.source(("text", *LABELLED))
@options.encoding
@options.jobs
@options.quiet
def command(
    files: Sequence[str],
    output: str,
    task: str,
    learner: str,
    column: str | None,
    lemmas: str | None,
    dev: str | None,
    terms: str | None,
    raw: Sequence[str],
    formats: Sequence[str],
    encoding: str,
    jobs: int | None,
    quiet: bool,
    **flags: Any,
) -> None:
    """Train a model, for any tagset and language.

    A tagger learns from columns, CoNLL-U, word/TAG pairs or inline entity markup. A segmenter
    learns from rightly spaced text or CoNLL, in which a ZWNJ or _ parts a compound. Word classes
    are learnt from raw text, for later training to use. The same data and settings give the same file.
    """
    if output == "-" and os.isatty(1):
        raise OptionError("a model is not text; name its file with -o")
    for flag, given, tasks in (
        ("--learner", learner != "crf", "tag"),
        ("--dev", dev, "tag"),
        ("--column", column, "tag"),
        ("--lemmas", lemmas, "tag"),
        ("--raw", raw, "segment"),
    ):
        if given and task != tasks:
            raise OptionError(f"{flag} does not apply to --task {task}")
    with open_output(output, compress=False) as stream, Progress(quiet) as progress:
        settings = replace(settings_from([learner], encoding, flags)[0], progress=progress.set)
        if task == "classes":
            model = train_classes(read_tokens(files, Reader(formats, encoding)), ", ".join(base_names(files)), settings)
        elif task == "segment":
            reader = Reader(formats, encoding)
            runs = word_runs(read_tokens(files, reader))
            model = train_segmenter(runs, read_tokens(raw, Reader(("text",), encoding)), settings)
            model.header.data["files"] = base_names([*files, *raw])
        else:
            reader = Reader(formats if len(formats) == 1 else LABELLED, encoding)
            corpus = read_corpus(files, column, reader, lemmas)
            model = train(corpus, replace(settings, dev=read_corpus([dev], column, reader, lemmas) if dev else None))
        if terms:
            model.header.terms = terms
        stream.write(to_bytes(model))
    if not quiet:
        for name, score in model.header.scores.items():
            click.echo(f"{name}: {score}", err=True)
