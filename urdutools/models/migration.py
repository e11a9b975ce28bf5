"""Brings the header of a model saved by an earlier release up to today's format."""

from typing import Any

from urdutools.models.header import typed

_KINDS_BY_LEARNER = {"crf": "linear", "svm": "linear", "lstm-crf": "lstm"}


def from_format_1(header: dict[str, Any]) -> dict[str, Any]:
    """Format 1 states no kind and no folding version, and keeps some of what decoding needs among the settings."""
    settings = typed(header.get("settings", {}), dict[str, Any])
    upgraded = {**header, "kind": _kind(header), "fold_version": 1}
    upgraded |= {name: settings[name] for name in ("order", "smoothing", "voting") if name in settings}
    if "lemmas" in header:
        rules = typed(header["lemmas"], dict[str, Any])
        upgraded["lemmas"] = [header.get("guides"), rules.get("words"), rules.get("edits")]
    parts = typed(header.get("parts", {}), dict[str, dict[str, Any]])
    upgraded["parts"] = {name: from_format_1(part) for name, part in parts.items()}
    return upgraded


def _kind(header: dict[str, Any]) -> Any:
    if "task" not in header:
        return "gaps"
    if header["task"] != "tag":
        return header["task"]
    if "groups" in header:
        return "voting"
    learner = typed(header.get("learner"), str)
    return _KINDS_BY_LEARNER.get(learner, learner)
