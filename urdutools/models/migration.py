"""Brings the header of a model saved by an earlier release up to today's format."""

from collections.abc import Mapping
from typing import Any

from urdutools.arrays.types import Array
from urdutools.models import sources
from urdutools.models.decoding.spans import HMM_PRUNING, marks_spans
from urdutools.models.header import URDU_STAGES, typed
from urdutools.models.sources import Source, merged

_KINDS_BY_LEARNER = {"crf": "linear", "svm": "linear", "lstm-crf": "lstm"}
# Format 1 credits sources in prose. These are the phrases by which it names the bundled ones.
_SOURCES_BY_PHRASE = {
    "UNER (Khan": sources.UNER,
    "corpus of Zia": sources.ZIA,
    "UD Urdu-UDTB (": sources.UDTB,
    "MM-POST (": sources.MMPOST,
    "from Makhzan, Urdu news headlines": sources.RAW_TEXT,
    "name lists of urduhack": sources.NAME_LISTS,
    "XLM-RoBERTa (": sources.XLM_ROBERTA,
}
_BUNDLED_TERMS = "Non-commercial use only. Built from "
_UNNAMED_CLASSES = Source("word classes that it does not name", "non-commercial use, if they were the bundled ones")


def from_format_1(header: dict[str, Any], arrays: Mapping[str, Array]) -> dict[str, Any]:
    """Format 1 states no kind and no folding version, and keeps some of what decoding needs among the settings."""
    settings = typed(header.get("settings", {}), dict[str, Any])
    upgraded = {**header, "kind": _kind(header), "fold_version": 1}
    if marks_spans(typed(header.get("labels", []), list[str])):
        # Its four candidates often cut off the right label.
        upgraded["pruning"] = list(HMM_PRUNING) if upgraded["kind"] == "hmm" else None
    upgraded |= {name: settings[name] for name in ("order", "smoothing", "voting") if name in settings}
    if "lemmas" in header:
        rules = typed(header["lemmas"], dict[str, Any])
        upgraded["lemmas"] = [header.get("guides"), rules.get("words"), rules.get("edits")]
    parts = typed(header.get("parts", {}), dict[str, dict[str, Any]])
    upgraded["parts"] = {name: from_format_1(part, {}) for name, part in parts.items()}
    upgraded["stages"] = list(URDU_STAGES) if header.get("fold", "urdu") == "urdu" else []
    credit = typed(header.get("credit", {}), dict[str, str])
    upgraded["credit"] = {name: _named_in(text) for name, text in credit.items()}
    borrowed = merged(_borrowed(header), *upgraded["credit"].values(), *map(_borrowed, parts.values()))
    if not borrowed and "usage.classes" in arrays and arrays["usage.classes"].any():
        borrowed = [_UNNAMED_CLASSES]
    upgraded["sources"] = merged(_own_sources(header), borrowed)
    return upgraded


def _own_sources(header: dict[str, Any]) -> list[Source]:
    """Those of the training data."""
    terms = typed(header.get("terms", ""), str)
    if terms.startswith(_BUNDLED_TERMS):
        return _named_in(terms)
    files = typed(typed(header.get("data", {}), dict[str, Any]).get("files", []), list[str])
    return [Source(", ".join(files) or "its training data", terms)] if files or terms else []


def _borrowed(header: dict[str, Any]) -> list[Source]:
    return merged(*map(_named_in, typed(header.get("outside", []), list[str])))


def _named_in(text: str) -> list[Source]:
    return [source for phrase, source in _SOURCES_BY_PHRASE.items() if phrase in text] or [Source(text)]


def _kind(header: dict[str, Any]) -> Any:
    if "task" not in header:
        return "gaps"
    if header["task"] != "tag":
        return header["task"]
    if "groups" in header:
        return "voting"
    learner = typed(header.get("learner"), str)
    return _KINDS_BY_LEARNER.get(learner, learner)
