"""Puts a model's header into words."""

import textwrap
from typing import Any

from urdutools.formats.tagsets import fitting_tagset
from urdutools.models.file import Model, reading

_SHOWN = (
    "summary",
    "task",
    "learner",
    "field",
    "data",
    "terms",
    "outside",
    "scores",
    "settings",
    "fold",
    "labels",
    "lexicon",
    "templates",
)
_TITLES = {"outside": "also uses", "labels": "tagset", "fold": "folding", "lexicon": "fixed tags"}


def describe(model: Model) -> str:
    lines = [model.name]
    with reading(model.name):
        for key in _SHOWN:
            if value := model.header.get(key):
                value = _tagset(value) if key == "labels" else value
                title = f"  {_TITLES.get(key, key):<12}"
                for line in _lines(value):
                    lines += textwrap.wrap(line, 100, initial_indent=title, subsequent_indent=" " * len(title))
                    title = " " * len(title)
    return "\n".join(lines) + "\n"


def _tagset(labels: list[str]) -> list[str]:
    known = fitting_tagset(labels)
    return [f"{tag:<8}{known[tag].description}" if known else tag for tag in sorted(set(labels))]


def _lines(value: Any) -> list[str]:
    if isinstance(value, dict):
        return [f"{key}: {' '.join(_lines(item))}" for key, item in value.items()]
    if isinstance(value, list):
        texts = list(map(str, value))
        return texts if any(" " in text for text in texts) else [" ".join(texts)]
    return [str(value)]
