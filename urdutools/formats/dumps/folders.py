"""Lists the files of a folder that are to be read."""

import os
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from urdutools.errors import InputError
from urdutools.formats.dumps import TABLE_ENDINGS
from urdutools.formats.registry import ending_of

_TEXT = "text"
_KINDS = {"": _TEXT, ".txt": _TEXT, ".text": _TEXT, ".conllu": "conllu"}
_KINDS |= dict.fromkeys((".jsonl", ".ndjson", ".json"), "jsonl")
_KINDS |= TABLE_ENDINGS
_HIDDEN = "hidden"
# Beside dot files: Spark's _SUCCESS and _temporary, __MACOSX, and the lock files of Excel.
_HIDDEN_STARTS = (".", "_SUCCESS", "_temporary", "__MACOSX", "~$")
_NOTES = ("readme", "license", "licence")  # These are about a corpus, and no part of it.
_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"


class Listing(NamedTuple):
    paths: list[str]
    is_text: bool
    passed_over: Counter[str]  # Files, by ending or by reason.


def list_folder(folder: str, format: str | None) -> Listing:
    """The files of one kind: that of `format`, or else the one with most bytes. So a table of metadata is not read."""
    passed_over = Counter[str]()
    kinds: dict[str, str] = {}  # By path.
    sizes = Counter[str]()
    for entry, hidden in _walk(folder, False, frozenset()):
        ending = ending_of(entry.name)
        kind = _KINDS.get("" if ending[1:].isdecimal() else ending, ending)
        if hidden:
            passed_over[_HIDDEN] += 1
        elif not entry.is_file():
            passed_over["not a file"] += 1
        elif entry.name.lower().partition(".")[0] in _NOTES:
            passed_over[entry.name] += 1
        else:
            kinds[entry.path] = kind
            sizes[kind] += entry.stat().st_size

    wanted = "tsv" if format == "columns" else format
    # With --from, files may have any ending.
    known = [kind for kind in sizes if format or kind in _KINDS.values()]
    chosen = wanted if wanted in sizes else max(known, key=sizes.__getitem__, default=None)
    passed_over.update(ending_of(path) or "no ending" for path, kind in kinds.items() if kind != chosen)
    if chosen is None:
        others = (
            f", only {described(passed_over)}; extract their text, or name their format with --from" if kinds else ""
        )
        raise InputError(f"holds no file to read{others}", folder)
    paths = [path for path, kind in kinds.items() if kind == chosen]
    return Listing(paths, (format or chosen) == _TEXT, passed_over)


def partition_of(name: str) -> dict[str, str | None]:
    """The columns that a path such as `topic=sport/0.parquet` stands for. Spark and pandas keep them nowhere else."""
    pairs = (part.partition("=") for part in os.path.dirname(name).split(os.sep))
    return {
        unquote(key): None if value == _NULL_PARTITION else unquote(value) for key, sign, value in pairs if key and sign
    }


def described(passed_over: Counter[str]) -> str:
    return ", ".join(f"{reason} ({count})" for reason, count in passed_over.most_common())


def _walk(folder: str, hidden: bool, above: frozenset[str]) -> Iterator[tuple[os.DirEntry[str], bool]]:
    """All below a folder in sorted order, each with whether it is hidden. A link to a folder above is not followed."""
    above |= {os.path.realpath(folder)}
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        is_hidden = hidden or entry.name.startswith(_HIDDEN_STARTS)
        if entry.is_dir() and os.path.realpath(entry.path) not in above:
            yield from _walk(entry.path, is_hidden, above)
        else:
            yield entry, is_hidden
