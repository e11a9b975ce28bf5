"""Scores a tagger on labelled data, as `urdu-tag` and `urdu-eval` do it together."""

from functools import partial

import numpy as np

from urdutools.api.arguments import checked_integer
from urdutools.api.labelled import PAIRS_SOURCE, Labelled, corpus_of_pairs, labelled_reader, path_of
from urdutools.api.tagging import Tagger
from urdutools.arrays.pieces import Pieces
from urdutools.corpus.reading import read_tables
from urdutools.errors import OptionError
from urdutools.evaluation import scores
from urdutools.evaluation.checks import check_gold, check_predicted
from urdutools.evaluation.tagged import LabelledPart, Names
from urdutools.models.header import TaggerHeader
from urdutools.pipeline import Job
from urdutools.tokens import Annotation, Tokens


def evaluate(
    tagger: Tagger, data: Labelled, *, column: str | int | None = None, encoding: str = "utf-8", seed: int = 0
) -> scores.Figures:
    """The figures of `urdu-eval --json -m MODEL`, for a file or for sentences of (word, tag) pairs."""
    if not isinstance(tagger, Tagger):
        raise OptionError(f"a Tagger is needed, not {type(tagger).__name__}")
    seed = checked_integer(seed, "seed", least=0)
    model = tagger._model
    if not isinstance(model.header, TaggerHeader):
        raise OptionError(f"{model.name} fills several fields; score each with urdu-eval --column")
    field = model.header.field
    column = None if column is None else str(column)
    path = path_of(data)
    if path is None and column:
        raise OptionError("column names a file's column, and (word, tag) pairs have none")

    if path is None:
        column = field
        gold_parts = [_part_of_pairs(data, field)]
    else:
        tables = list(read_tables([path], labelled_reader(encoding)))
        column = column or (field if any(table.conllu for table in tables) else None)
        gold_parts = [LabelledPart.of(table, column) for table in tables]
    names = Names()
    gold = names.of_parts(path or PAIRS_SOURCE, gold_parts, column)
    check_gold(gold, names)

    predicted_parts = [part._replace(labels=_tags(tagger, part.tokens)) for part in gold_parts]
    predicted = names.of_parts(model.name, predicted_parts, field)
    check_predicted(gold, predicted, names)
    return scores.tag_scores(gold, predicted, names, seed) | scores.word_scores(gold, predicted, names, model)


def _part_of_pairs(data: Labelled, field: str) -> LabelledPart:
    corpus = corpus_of_pairs(data, field)
    tokens = corpus.tokens()
    lines = np.arange(1, len(tokens.sizes) + 1).repeat(tokens.sizes)  # A sentence counts as a line.
    return LabelledPart(tokens, lines, Annotation.of(field, corpus.labels).pieces())


def _tags(tagger: Tagger, tokens: Tokens) -> Pieces:
    tagger._runner.run(partial(Job.annotate, tokens=tokens))
    return tokens.annotations[0].pieces()
