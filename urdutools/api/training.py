"""Trains or adapts a tagger, as `urdu-train` does it."""

import math
from collections.abc import Mapping
from dataclasses import replace
from numbers import Integral, Real
from pathlib import Path
from typing import Any

from urdutools.api.arguments import ModelName, checked_lexicon
from urdutools.api.labelled import Labelled, corpus_of_pairs, labelled_reader, path_of
from urdutools.api.tagging import Tagger, model_of
from urdutools.corpus.corpus import Corpus, read_corpus
from urdutools.errors import OptionError
from urdutools.learning import LEARNER_FLAGS, SHARED_FLAGS, column_for, settings_from
from urdutools.models.file import from_bytes, load_model, to_bytes
from urdutools.models.model import Model
from urdutools.training.adaptation.adapt import SETTINGS_READ, adapt, load_base
from urdutools.training.options import Flag
from urdutools.training.settings import DEFAULT_LEARNER, Settings
from urdutools.training.train import train as train_model

_FLAGS = SHARED_FLAGS | LEARNER_FLAGS
# For each kind of flag: the types that Python may give it, and what a message calls them.
_KINDS: dict[type, tuple[Any, str]] = {
    str: (str, "a string"),
    Path: (str, "a path"),
    int: (Integral, "a whole number"),
    float: (Real, "a number"),
    bool: (bool, "True or False"),
}


def train(
    data: Labelled,
    *,
    base: ModelName | Tagger | None = None,
    dev: Labelled | None = None,
    column: str | int | None = None,
    lemmas: str | int | None = None,
    terms: str | None = None,
    encoding: str = "utf-8",
    **settings: Any,
) -> Tagger:
    """A tagger learnt from a file, or from sentences of (word, tag) pairs. `settings` are `urdu-train`'s flags."""
    given = {name: value for name, value in settings.items() if value is not None}
    column = None if column is None else str(column)
    lemmas = None if lemmas is None else str(lemmas)
    reader = labelled_reader(encoding)
    chosen = replace(_settings(given, encoding, column), terms=str(terms or ""))
    base_model = None if base is None else _base(base, given, lemmas)
    _check_columns(data, dev, column, lemmas)

    def read(source: Labelled) -> Corpus:
        path = path_of(source)
        if path is None:
            return corpus_of_pairs(source, chosen.field or "")
        tag_column = column or (column_for(base_model, path, reader) if base_model else None)
        return read_corpus([path], tag_column, reader, lemmas)

    corpus = read(data)
    chosen = replace(chosen, dev=None if dev is None else read(dev))
    model = adapt(base_model, corpus, chosen) if base_model else train_model(corpus, chosen)
    # By way of the file's bytes, so that it tags as the saved model will.
    return Tagger(from_bytes(to_bytes(model), "the trained model"))


def _check_columns(data: Labelled, dev: Labelled | None, column: str | None, lemmas: str | None) -> None:
    data_is_file = path_of(data) is not None
    dev_is_file = path_of(dev) is not None
    if not data_is_file and (lemmas or (column and not dev_is_file)):
        raise OptionError("column and lemmas name a file's columns, and (word, tag) pairs have none")
    if lemmas and dev is not None and not dev_is_file:
        raise OptionError("with lemmas, dev must be a file that has them too")


def _base(base: ModelName | Tagger, given: Mapping[str, Any], lemmas: str | None) -> Model:
    unread = [name for name in given if name not in SETTINGS_READ]
    if lemmas:
        unread.append("lemmas")
    if unread:
        raise OptionError(f"{unread[0]} does not apply when a base model is adapted")
    return load_base(load_model(model_of(base)))


def _settings(given: Mapping[str, Any], encoding: str, column: str | None) -> Settings:
    flags = dict(given)
    lexicon = flags.pop("lexicon") if isinstance(flags.get("lexicon"), Mapping) else None
    flags = {name: _checked(name, value) for name, value in flags.items()}
    (settings,) = settings_from([flags.pop("learner", DEFAULT_LEARNER)], encoding, flags, column)
    return replace(settings, lexicon=dict(checked_lexicon(lexicon))) if lexicon else settings


def _checked(name: str, value: object) -> Any:
    """The value as the command line would give it."""
    if name not in _FLAGS:
        raise OptionError(f"train has no setting {name}; give one of {', '.join(sorted(_FLAGS))}")
    flag = _FLAGS[name]
    if not flag.repeatable:
        return _checked_value(name, value, flag)
    values = value if isinstance(value, list | tuple) else [value]
    return tuple(_checked_value(name, each, flag) for each in values)


def _checked_value(name: str, value: Any, flag: Flag) -> Any:
    value = path_of(value) or value
    kind, wanted = _KINDS[flag.kind]
    if not isinstance(value, kind):
        raise OptionError(f"{name} must be {wanted}, not {type(value).__name__}")
    if flag.choices and value not in flag.choices:
        raise OptionError(f"{name} must be one of {', '.join(flag.choices)}, not {value!r}")
    if flag.bounds:
        least, most = flag.bounds
        if not least <= value <= (math.inf if most is None else most):
            limits = f"at least {least}" if most is None else f"from {least} to {most}"
            raise OptionError(f"{name} must be {limits}, not {value}")
    return value if flag.kind is Path else flag.kind(value)
