"""urdu-eval"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import click

from urdutools.cli.common import options
from urdutools.cli.common.reporting import report_options, write_report
from urdutools.corpus.corpus import read_corpus
from urdutools.errors import InputError, OptionError
from urdutools.evaluation import plots, scores
from urdutools.evaluation.comparison import TagComparison, compare_tokens
from urdutools.evaluation.report import SECTIONS, grids
from urdutools.formats.reader import Reader
from urdutools.formats.registry import LABELLED, TABLES
from urdutools.models.file import load_model
from urdutools.models.header import TaggerHeader
from urdutools.models.model import Model
from urdutools.streams.reader import check_encoding

_NEED_SAME_TOKENS = ("model", "train", "compare", "show", "errors", "plot_confusion", "plot_tags")


@options.command(
    "eval",
    "urdu-tag -m upos test.tsv | urdu-eval -m upos --show tags --errors 5 test.tsv -",
    "urdu-tag -m upos test.tsv | urdu-eval --json --train train.tsv --compare test.tsv test.tsv -",
    "tr -d ' ' < news.txt | urdu-segment --from-scratch | urdu-eval --task segment news.txt -",
)
@click.argument("gold", type=options.PATH)
@click.argument("predicted", type=options.PATH)
@click.option("--task", type=click.Choice(("tag", "segment")), default="tag", help="segment scores the tokens alone.")
@click.option("--align", is_flag=True, help="Allow different tokens, and score as the CoNLL 2018 scorer does.")
@options.column
@click.option("--predicted-column", metavar="NAME|N", help="The column of tags in PREDICTED, if it is another.")
@click.option(
    "--predicted-encoding",
    metavar="NAME",
    help="The encoding of PREDICTED and --compare, if it is another "
    "(default: utf-8 for standard input, as the commands write it).",
)
@click.option(
    "-m",
    "--model",
    metavar="NAME|PATH",
    help="Split the errors by what this model's training saw of a word; in CoNLL-U, score the field that it fills.",
)
@click.option("--train", type=options.PATH, metavar="FILE", help="The same, from the training file.")
@click.option("--compare", type=options.PATH, metavar="FILE", help="Test the difference from another system's output.")
@click.option("--show", multiple=True, type=click.Choice((*SECTIONS, "all")), help="Add a table; repeatable.")
@click.option("--errors", type=options.POSITIVE, metavar="N", help="List the first N wrong tokens in context.")
@click.option("--plot-confusion", type=options.OUTPUT, metavar="FILE", help="Draw a heat map: .png, .svg or .pdf.")
@click.option("--plot-tags", type=options.OUTPUT, metavar="FILE", help="Draw each tag's precision, recall and F1.")
@options.seed
@options.source(("text", *LABELLED))
@report_options
def command(
    gold: str, predicted: str, task: str, align: bool, formats: Sequence[str], encoding: str, **flags: Any
) -> None:
    """Score PREDICTED tags or tokens against GOLD ones.

    Files whose tokens differ are refused, unless --align or --task segment is given. BIO, IOBES and BILOU
    labels are scored as entities too. All shares are in percent, and intervals come from resampling sentences.
    """
    predicted_encoding = flags["predicted_encoding"] or ("utf-8" if predicted == "-" else encoding)
    outputs = {predicted, flags["compare"]} - {None, gold}
    encodings = dict.fromkeys(outputs, flags["predicted_encoding"] or encoding)
    if predicted != gold:
        encodings[predicted] = predicted_encoding
    in_doubt = not flags["predicted_encoding"] and check_encoding(encoding).name != "utf-8"
    if [gold, predicted, flags["compare"], flags["train"]].count("-") > 1:
        raise OptionError("only one file can be standard input")
    if (align or task == "segment") and (given := [name for name in _NEED_SAME_TOKENS if flags[name]]):
        raise OptionError(f"--{given[0].replace('_', '-')} needs files with the same tokens")
    if flags["model"] and flags["train"]:
        raise OptionError("--model and --train both say which words are known; give one")
    if task == "segment" and (flags["column"] or flags["predicted_column"]):
        raise OptionError("--task segment scores no tags, and so takes no column; to score both, use --align")
    readable = ("text", *TABLES) if task == "segment" else LABELLED
    reader = Reader(formats if len(formats) == 1 else readable, encoding, other_encodings=encodings)
    with _doubting_encoding(outputs if in_doubt else (), encoding):
        if task == "segment":
            figures = compare_tokens(gold, predicted, reader)
        else:
            figures = _tag_figures(gold, predicted, reader, align, flags)
    sections = SECTIONS if "all" in flags["show"] else flags["show"]
    if "matrix" in sections:
        figures["matrix"] = scores.confusion_matrix(figures).tolist()
    write_report(figures, grids(figures, sections), flags)


@contextmanager
def _doubting_encoding(paths: Collection[str], encoding: str) -> Iterator[None]:
    """The commands write UTF-8, which an older encoding reads as other letters without complaint."""
    try:
        yield
    except InputError as error:
        if error.source not in paths:
            raise
        cause = f"{error.cause}. It was read as {encoding}; if it is not in that, give --predicted-encoding utf-8"
        raise InputError(cause, error.source, error.line) from None


def _tag_figures(gold: str, predicted: str, reader: Reader, align: bool, flags: dict[str, Any]) -> scores.Figures:
    model = load_model(flags["model"]) if flags["model"] else None
    if model and not isinstance(model.header, TaggerHeader):
        raise OptionError(f"{flags['model']} is no tagger; give -m the model that made the tags")
    field = model.header_of(TaggerHeader).field if model else None
    comparison = TagComparison(gold, predicted, reader, flags["column"], flags["predicted_column"], align, field)
    figures = comparison.figures(flags["seed"])
    if model or flags["train"]:
        figures |= comparison.by_word(model or _training(flags, reader))
    if flags["compare"]:
        figures["compared"] = comparison.against(flags["compare"], flags["seed"])
    if flags["errors"]:
        figures["mistakes"] = comparison.mistakes(flags["errors"])
    for name, draw in (("plot_confusion", plots.plot_confusion), ("plot_tags", plots.plot_tags)):
        if flags[name]:
            draw(figures, flags[name])
    return figures


def _training(flags: dict[str, Any], reader: Reader) -> Model:
    from urdutools.training.examples import words_seen

    return words_seen(read_corpus([flags["train"]], flags["column"], reader))
