"""Makes room in a model for what it is to learn, without changing its scores."""

from dataclasses import fields, replace

import numpy as np

from urdutools.errors import InputError
from urdutools.models.attributes import SPELLING_ATTRIBUTES, WordTable
from urdutools.models.header import EnsembleHeader, HmmHeader, LinearHeader, TaggerHeader
from urdutools.models.model import Model
from urdutools.training.features import Features, read_templates

_BY_LABEL = ("output", "output_bias", "pruning.bias")  # Arrays whose last axis is the labels.


def with_labels(model: Model, new_labels: list[str]) -> Model:
    """A copy with further labels, which score zero everywhere."""
    old = model.header_of(TaggerHeader)
    if new_labels and isinstance(old, HmmHeader):
        raise InputError(f"is an HMM, which cannot take up the new tag {new_labels[0]}; train a new model", model.name)
    header = replace(old, labels=[*old.labels, *new_labels])
    if old.lemmas:
        header.lemmas = old.lemmas._replace(guiding_tags=[*old.lemmas.guiding_tags, *new_labels])
    arrays = dict(model.arrays)
    places = [len(old.labels)] * len(new_labels)  # In transitions, that is before the sentence boundary.
    for name in arrays.keys() & {*_BY_LABEL, "transitions"}:
        arrays[name] = np.insert(arrays[name], places, 0, axis=-1)
    if "transitions" in arrays:
        arrays["transitions"] = np.insert(arrays["transitions"], places, 0, axis=0)
    parts = {name: with_labels(part, new_labels) for name, part in model.parts.items()}
    return Model(header, arrays, parts)


def linear_part(model: Model) -> tuple[Model, float] | None:
    """The model if it is linear, or else a linear member of it; and its share in the scores."""
    if isinstance(model.header, LinearHeader):
        return model, 1
    shares = model.header.shares if isinstance(model.header, EnsembleHeader) else {}
    members = ((model.part(name), share) for name, share in shares.items())
    return next(((member, share) for member, share in members if isinstance(member.header, LinearHeader)), None)


def with_linear_part(model: Model) -> Model:
    """The model if it has such a part, or else an ensemble of it and a linear model with no weights."""
    if linear_part(model):
        return model
    shared = {each.name: getattr(model.header, each.name) for each in fields(TaggerHeader)}
    header = EnsembleHeader(**shared, shares={"base": 1.0, "linear": 1.0})
    table = WordTable(model.arrays)
    return Model(header, table.arrays(), {"base": model, "linear": _blank_linear(header, table)})


def _blank_linear(like: TaggerHeader, table: WordTable) -> Model:
    """It has those of the default templates that the word table can serve."""
    templates = [
        template.text
        for template in read_templates("default")
        if all(name in table.columns or SPELLING_ATTRIBUTES.fullmatch(name) for name, _, _ in template.cells)
    ]
    size = len(like.labels)
    header = LinearHeader(fold=like.fold, fold_version=like.fold_version, labels=like.labels, templates=templates)
    no_features = Features.of([], np.zeros((0, 0), np.uint64), table.arrays(), [])
    return Model(header, no_features.weighted(np.zeros((0, size)), np.zeros((size, size))))
