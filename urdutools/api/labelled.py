"""Takes labelled data as a caller gives it: a file's path, or sentences of (word, tag) pairs."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeAlias

from urdutools.api.arguments import checked_list
from urdutools.corpus.corpus import Corpus
from urdutools.errors import InputError
from urdutools.formats.labels import BLANK, UNTAGGED, blank_is_missing

Labelled: TypeAlias = str | os.PathLike[str] | Iterable[Iterable[Sequence[str]]]

PAIRS_SOURCE = "the sentences"  # It stands where a file's name would, in messages and in a model's header.
_CELL = re.compile(r"[^\t\r\n\ud800-\udfff]+")  # What a column of a UTF-8 file could hold.


def path_of(data: object) -> str | None:
    return os.fspath(data) if isinstance(data, str | os.PathLike) else None


def corpus_of_pairs(data: object, field: str = "") -> Corpus:
    """`field` is the one that the tags are for, if that is known."""
    sentences = [_pairs(sentence, number) for number, sentence in enumerate(checked_list(data, "sentences"), 1)]
    corpus = replace(Corpus.of(sentences), sources=[PAIRS_SOURCE])
    labels = set(corpus.labels)
    if labels <= {BLANK}:
        raise InputError("hold no tagged words", PAIRS_SOURCE)
    if blank_is_missing(labels, field):
        number = next(number for number, pairs in enumerate(sentences, 1) if any(tag == BLANK for _, tag in pairs))
        raise InputError(UNTAGGED, f"sentence {number}")
    return corpus


def _pairs(sentence: object, number: int) -> list[Sequence[str]]:
    pairs = list(checked_list(sentence, "(word, tag) pairs"))
    for pair in pairs:
        if not (isinstance(pair, tuple | list) and len(pair) == 2 and all(map(_is_cell, pair))):
            cause = f"{pair!r:.60} is not a (word, tag) pair of strings, each on one line and without a tab"
            raise InputError(cause, f"sentence {number}")
    return pairs


def _is_cell(value: object) -> bool:
    return isinstance(value, str) and not value.isspace() and bool(_CELL.fullmatch(value))
