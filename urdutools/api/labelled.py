"""Takes labelled data as a caller gives it: a file's path, or sentences of (word, tag) pairs."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeAlias

from urdutools.api.arguments import checked_list
from urdutools.corpus.corpus import Corpus
from urdutools.errors import InputError, OptionError
from urdutools.formats.labels import BLANK, UNTAGGED, missing_tag
from urdutools.formats.reader import Reader
from urdutools.formats.registry import LABELLED

Labelled: TypeAlias = str | os.PathLike[str] | Iterable[Iterable[Sequence[str]]]

PAIRS_SOURCE = "the sentences"  # It stands where a file's name would, in messages and in a model's header.
_CELL = re.compile(r"[^\t\r\n\ud800-\udfff]+")  # What a column of a UTF-8 file could hold.


def path_of(data: object) -> str | None:
    return os.fspath(data) if isinstance(data, str | os.PathLike) else None


def labelled_reader(encoding: object) -> Reader:
    if not isinstance(encoding, str):
        raise OptionError(f"encoding must be a name such as utf-8, not {encoding!r}")
    return Reader(LABELLED, encoding)


def corpus_of_pairs(data: object, field: str = "") -> Corpus:
    """`field` is the one that the tags are for, if that is known."""
    sentences = [_pairs(sentence, number) for number, sentence in enumerate(checked_list(data, "sentences"), 1)]
    corpus = replace(Corpus.of(sentences), sources=[PAIRS_SOURCE])
    labels = set(corpus.labels)
    if labels <= {BLANK}:
        raise InputError("hold no tagged words", PAIRS_SOURCE)
    if label := missing_tag(labels, field):
        number = next(number for number, pairs in enumerate(sentences, 1) if any(tag == label for _, tag in pairs))
        raise InputError(UNTAGGED.format(label), f"sentence {number}")
    return corpus


def _pairs(sentence: object, number: int) -> list[tuple[str, str]]:
    """Spaces around a word or a tag are dropped, as they are in a file."""
    if path_of(sentence) is not None:
        raise InputError("give one file's path, or a list of sentences that are each a list of (word, tag) pairs")
    pairs = list(checked_list(sentence, "(word, tag) pairs"))
    for pair in pairs:
        if not (isinstance(pair, tuple | list) and len(pair) == 2 and all(map(_is_cell, pair))):
            cause = f"{pair!r:.60} is not a (word, tag) pair of strings, each on one line and without a tab"
            raise InputError(cause, f"sentence {number}")
    return [(word.strip(" "), tag.strip(" ")) for word, tag in pairs]


def _is_cell(value: object) -> bool:
    return isinstance(value, str) and not value.isspace() and bool(_CELL.fullmatch(value))
