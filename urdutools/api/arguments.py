"""Checks what a caller passes, so that a wrong type gets a plain message."""

from collections.abc import Collection, Iterable, Mapping
from itertools import repeat
from numbers import Integral
from pathlib import Path
from typing import Any, TypeAlias

from urdutools.errors import InputError, OptionError
from urdutools.models.decoding.constraints import Lexicon, frozen

ModelName: TypeAlias = str | Path


def checked_string(value: object) -> str:
    if not isinstance(value, str):
        raise InputError(f"a string is needed, not {type(value).__name__}")
    return value


def checked_list(values: object, what: str) -> Iterable[Any]:
    """A string is iterable too, but would be taken letter by letter."""
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise InputError(f"a list of {what} is needed, not {type(values).__name__}")
    return values


def checked_strings(values: object, what: str) -> tuple[str, ...]:
    return tuple(map(checked_string, checked_list(values, what)))


def checked_integer(value: object, name: str, least: int) -> int:
    if not isinstance(value, Integral) or int(value) < least:
        raise OptionError(f"{name} must be a whole number from {least}, not {value!r}")
    return int(value)


def checked_words(sentence: object) -> list[str]:
    words = list(checked_list(sentence, "words"))
    if not all(map(isinstance, words, repeat(str))) or "" in words:
        raise InputError("a sentence must be a list of words, each a string and none empty")
    return words


def checked_model(value: object) -> ModelName:
    if not isinstance(value, ModelName):
        raise OptionError(f"a model is given by its name or path, not by {type(value).__name__}")
    if value == "":
        raise OptionError("a model's name cannot be empty")
    return value


def checked_lexicon(lexicon: Lexicon | None) -> tuple[tuple[str, tuple[str, ...]], ...]:
    if lexicon is None:
        return ()
    if not isinstance(lexicon, Mapping):
        raise OptionError(f"a lexicon is a dict from a word to its tags, not {type(lexicon).__name__}")
    for word, tags in lexicon.items():
        listed = tags if isinstance(tags, Collection) else [tags]
        if not all(isinstance(each, str) for each in (word, *listed)):
            raise OptionError(f"a lexicon's words and tags are strings, unlike its entry for {word!r}")
    return frozen(lexicon)
