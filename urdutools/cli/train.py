"""urdu-train"""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import click
from click.core import ParameterSource

from urdutools.cli.common import options
from urdutools.cli.common.learning import check_adapting, learner_options, say_terms, stopping_at_once
from urdutools.cli.common.progress import Progress
from urdutools.corpus.corpus import base_names, read_corpus
from urdutools.corpus.reading import read_tokens
from urdutools.errors import InputError, OptionError
from urdutools.formats.reader import Reader
from urdutools.formats.registry import LABELLED
from urdutools.learning import column_for, settings_from
from urdutools.models.file import to_bytes
from urdutools.models.header import TaggerHeader
from urdutools.models.model import Model
from urdutools.models.sources import Source
from urdutools.streams.output import open_output
from urdutools.training.adaptation.adapt import adapt, load_base
from urdutools.training.classes import train_classes
from urdutools.training.learners import LEARNERS
from urdutools.training.segmenter import train_segmenter, word_runs
from urdutools.training.train import train

_EVERY_TASK = ("files", "output", "task", "terms", "formats", "encoding", "seed", "jobs", "quiet")
# What else each task reads. Tagging reads all but --raw.
_TASK_FLAGS = {
    "segment": ("raw", "features", "classes", "iterations", "algorithm", "c1", "c2"),
    "classes": ("fold",),
}


@options.command(
    "train",
    "urdu-train -o my.model train.tsv",
    "urdu-train --learner hmm --dev test.tsv -o hmm.model train.tsv",
    "urdu-train --base upos -o adapted.model train.tsv",
    "urdu-train --task classes -o my.classes train.tsv",
    "urdu-train --classes my.classes -o own.model train.tsv",
)
@options.files
@click.option("-o", "--output", type=options.OUTPUT, default="-", metavar="FILE", help="The model file to write.")
@click.option(
    "--task", type=click.Choice(("tag", "segment", "classes")), default="tag", help="What to learn (default: tag)."
)
@click.option("--learner", type=click.Choice(list(LEARNERS)), default="crf", help="How to learn it (default: crf).")
@click.option(
    "--base",
    metavar="NAME|PATH",
    shell_complete=options.complete_model,
    help="Adapt this tagger to the files, which may be a few sentences.",
)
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
    base: str | None,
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

    With --base, a bundled or own tagger takes up your corrections and keeps what else it knew.
    """
    if output == "-" and os.isatty(1):
        raise OptionError("a model is not text; name its file with -o")
    _check_flags(task)
    if base is not None:
        check_adapting(["learner", "lemmas", *flags])
    _check_writable(output)
    base_model = None if base is None else load_base(base)
    with stopping_at_once(), Progress(quiet) as progress:
        settings = replace(
            settings_from([learner], encoding, flags, column)[0], terms=terms or "", progress=progress.set
        )
        if task == "classes":
            # Keys fold the spelling of Urdu, and text in another language must keep its own.
            tokens = read_tokens(files, Reader(formats, encoding), normalize=False)
            model = train_classes(tokens, ", ".join(base_names(files)), settings)
        elif task == "segment":
            reader = Reader(formats, encoding)
            runs = word_runs(read_tokens(files, reader))
            model = train_segmenter(runs, read_tokens(raw, Reader(("text",), encoding)), settings)
            model.header.data["files"] = base_names([*files, *raw])
            own = Source(", ".join(model.header.data["files"]), settings.terms)
            model.header.sources = [own, *model.header.sources]
        else:
            reader = Reader(formats if len(formats) == 1 else LABELLED, encoding)
            if base_model and not column:
                column = column_for(base_model, files[0] if files else "-", reader)
            corpus = read_corpus(files, column, reader, lemmas)
            settings = replace(settings, dev=read_corpus([dev], column, reader, lemmas) if dev else None)
            model = adapt(base_model, corpus, settings) if base_model else train(corpus, settings)
    with open_output(output, compress=False) as stream:
        stream.write(to_bytes(model))
    if not quiet:
        say_terms(model, adapted=base_model is not None)
        if base_model:
            _say_new_tags(model, base_model)
        for name, score in model.header.scores.items():
            click.echo(f"{name}: {score}", err=True)


def _say_new_tags(model: Model, base: Model) -> None:
    """A new tag may be a slip of the pen."""
    old_count = len(base.header_of(TaggerHeader).labels)
    if new_tags := model.header_of(TaggerHeader).labels[old_count:]:
        options.say(f"added tags that {base.name} lacks: {' '.join(new_tags)}")


def _check_flags(task: str) -> None:
    """Refuses a flag that the task would ignore."""
    context = click.get_current_context()
    for name, value in context.params.items():
        applies = name != "raw" if task == "tag" else name in (*_EVERY_TASK, *_TASK_FLAGS[task])
        if name == "learner" and task == "segment":
            applies = value == "crf"
        if not applies and context.get_parameter_source(name) is ParameterSource.COMMANDLINE:
            raise OptionError(f"--{name.replace('_', '-')} does not apply to --task {task}")


def _check_writable(output: str) -> None:
    """The model is written only after training, which is too late to learn that it cannot be."""
    path = os.path.realpath(output)
    if output == "-" or (os.path.exists(output) and not os.path.isfile(output) and not os.path.isdir(output)):
        return
    if os.path.isdir(path) or not os.access(os.path.dirname(path), os.W_OK):
        raise InputError("cannot be written; name a file in a folder that exists and that you may write to", output)
