"""Finds the input's columns, other than the forms, that models read or must leave."""

import numpy as np

from urdutools.arrays.pieces import Coded, Pieces
from urdutools.errors import InputError
from urdutools.formats.fields import own_field
from urdutools.formats.misc import confidence_key
from urdutools.formats.table import CONLLU_FIELDS, Table
from urdutools.grammar.features import UPOS
from urdutools.tokens import Tokens

_OFTEN_BLANK = ("feats", "deps", "misc")  # Here `_` is a value like any other.
_SAMPLE = 200  # Values of a column that tell whether it holds universal tags.
_MOSTLY = 0.8


def input_column(tokens: Tokens, column: int, field: str | None, model_name: str) -> Coded | Pieces:
    """Column `column` of the training data, which held `field` if the model records that.

    An earlier model's values come before the input's own. In plain columns that have no such
    name the place decides, and each earlier annotation counts as a further column, as after a pipe.
    """
    if tokens.width > 1 and not isinstance(tokens, Table):
        return tokens.column(column)  # A corpus in memory is laid out as the training data was.
    in_conllu = isinstance(tokens, Table) and tokens.conllu
    in_columns = isinstance(tokens, Table) and not in_conllu
    likely = field
    if field is None and not in_columns and column + 1 < len(CONLLU_FIELDS):
        likely = CONLLU_FIELDS[column + 1]
    if likely and (annotation := tokens.annotation(likely)):
        return annotation.values
    if likely and (given := given_values(tokens, likely)) is not None:
        return given
    if in_columns and column < tokens.width and field != "upos" and not (field and _own_field(tokens, column)):
        return tokens.column(column)
    if not in_conllu and not field and 0 <= column - tokens.width < len(tokens.annotations):
        return tokens.annotations[column - tokens.width].values
    wanted = f"column {column + 1}"
    if likely:
        wanted = likely.upper() if field else f"{likely.upper()} or {wanted}"
    raise InputError(f"reads {wanted}, which the input lacks; add it, or name a model for it first", model_name)


def given_values(tokens: Tokens, field: str) -> Pieces | None:
    """The input's own values of a field, unless it has none. Universal tags need no title to be known."""
    values = tokens.given(field)
    if values is None:
        return _untitled_upos(tokens) if field == "upos" else None
    return None if field not in _OFTEN_BLANK and values.equal(b"_").all() else values


def _own_field(tokens: Tokens, column: int) -> str:
    titles = tokens.names[column : column + 1] if isinstance(tokens, Table) else ()
    return own_field("".join(titles))


def _untitled_upos(tokens: Tokens) -> Pieces | None:
    for column in reversed(range(1, tokens.width)):
        sample = tokens.column(column).take(np.arange(min(len(tokens), _SAMPLE))).strings()
        tags = [tag for tag in sample if tag != "_"]
        if not _own_field(tokens, column) and sum(tag in UPOS for tag in tags) > len(tags) * _MOSTLY:
            return tokens.column(column)
    return None


def keep_given_morphology(tokens: Tokens) -> None:
    """Puts the input's own lemmas and features back in place of the annotations'.

    A word that has a lemma, in a sentence that has features, is taken to have none on purpose.
    """
    lemmas, features = (tokens.given(field) for field in ("lemma", "feats"))
    has_lemma = np.zeros(len(tokens), bool) if lemmas is None else ~lemmas.equal(b"_")
    has_features = np.zeros(len(tokens), bool) if features is None else ~features.equal(b"_")
    if has_features.any():
        has_features |= has_lemma & np.logical_or.reduceat(has_features, tokens.bounds[:-1]).repeat(tokens.sizes)
    for field, given, kept in (("lemma", lemmas, has_lemma), ("feats", features, has_features)):
        if given is None or not kept.any():
            continue
        rows = kept.nonzero()[0]
        predicted = tokens.annotation(field)
        for place, annotation in enumerate(tokens.annotations):
            if annotation.field == field:
                values = annotation.pieces().replaced(rows, given.take(rows))
                tokens.annotations[place] = annotation._replace(values=values)
            elif annotation.field == confidence_key(field) and predicted and isinstance(annotation.values, Coded):
                # A confidence rates our value, so it stays only where the input has the same.
                differs = np.not_equal(predicted.pieces().take(rows).strings(), given.take(rows).strings())
                ids = annotation.values.ids.copy()
                ids[rows[differs]] = len(annotation.values.values)
                tokens.annotations[place] = annotation._replace(values=Coded([*annotation.values.values, b""], ids))
