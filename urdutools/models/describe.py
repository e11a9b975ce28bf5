"""Puts a model's header into words."""

import textwrap
from typing import Any

from urdutools.formats.tagsets import fitting_tagset
from urdutools.models.model import Model

_WIDTH = 100
# The parts of a header that are shown, and their titles.
_TITLES = {
    "summary": "summary",
    "task": "task",
    "learner": "learner",
    "field": "field",
    "inputs": "reads",
    "data": "data",
    "terms": "terms",
    "sources": "sources",
    "scores": "scores",
    "settings": "settings",
    "fold": "folding",
    "stages": "raw text",
    "labels": "tagset",
    "lexicon": "fixed tags",
    "templates": "templates",
}


def describe(model: Model) -> str:
    header = model.header.to_json()
    if header.get("stages") == []:
        header["stages"] = "is only tokenized"
    lines = [model.name]
    for key, title in _TITLES.items():
        if value := header.get(key):
            indent = f"  {title:<12}"
            for line in _lines(_tagset(value) if key == "labels" else value):
                lines += textwrap.wrap(line, _WIDTH, initial_indent=indent, subsequent_indent=" " * len(indent))
                indent = " " * len(indent)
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
