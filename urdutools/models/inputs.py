"""Finds the columns, other than the forms, that a model's templates read."""

from urdutools.arrays.pieces import Coded, Pieces
from urdutools.errors import InputError
from urdutools.formats.table import CONLLU_FIELDS, Table
from urdutools.tokens import Tokens

_OFTEN_BLANK = ("feats", "deps", "misc")  # Here `_` is a value like any other.


def input_column(tokens: Tokens, column: int, field: str | None, model_name: str) -> Coded | Pieces:
    """Column `column` of the training data, which held `field` if the model records that.

    An earlier model's values come before the input's own. In plain columns that have no such
    name the place decides, and each earlier annotation counts as a further column, as after a pipe.
    """
    in_conllu = isinstance(tokens, Table) and tokens.conllu
    in_columns = not in_conllu and (isinstance(tokens, Table) or tokens.width > 1)
    if field is None and not in_columns and column + 1 < len(CONLLU_FIELDS):
        field = CONLLU_FIELDS[column + 1]
    if field and (annotation := tokens.annotation(field)):
        return annotation.values
    if field and (given := given_values(tokens, field)) is not None:
        return given
    if in_columns and column < tokens.width:
        return tokens.column(column)
    if in_columns and not field and column < tokens.width + len(tokens.annotations):
        return tokens.annotations[column - tokens.width].values
    wanted = f"{field.upper()} (column {column + 1} of its training data)" if field else f"column {column + 1}"
    raise InputError(f"reads {wanted}, which the input lacks; add it, or name a model for it first", model_name)


def given_values(tokens: Tokens, field: str) -> Pieces | None:
    """The input's own values of a field, unless it has none."""
    values = tokens.given(field)
    if values is None or field in _OFTEN_BLANK:
        return values
    return None if values.equal(b"_").all() else values
