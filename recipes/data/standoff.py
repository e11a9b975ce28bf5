"""Labels that are stored apart from their text, and joined to the pinned sources by line and hash."""

import hashlib
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from urdutools.stages.tokenize import Tokenizer

FOLDER = Path(__file__).with_name("labels")
OWN_TEXT = "written"  # The one source that is the project's own, and lies beside the labels.
_HELD_OUT = 10  # One document in this many.


class Labelled(NamedTuple):
    genre: str
    source: str  # A text in raw/.
    document: str
    line: int  # From 1.
    start: int  # The sentence's first token in that line, from 0.
    digest: str  # Of its tokens.
    labels: list[str]

    @property
    def held_out(self) -> bool:
        return int(digest([self.source, self.document]), 16) % _HELD_OUT == 0


def digest(forms: Sequence[str]) -> str:
    return hashlib.sha256(" ".join(forms).encode()).hexdigest()[:10]


@cache
def source_lines(corpora: Path, source: str) -> list[bytes]:
    return ((FOLDER if source == OWN_TEXT else corpora / "raw") / f"{source}.txt").read_bytes().split(b"\n")


def read_labels(name: str) -> Iterator[Labelled]:
    for row in (FOLDER / name).read_text("utf-8").splitlines():
        if not row.startswith("#"):
            genre, source, document, line, start, expected, labels = row.split("\t")
            yield Labelled(genre, source, document, int(line), int(start), expected, labels.split())


def joined(corpora: Path, name: str) -> Iterator[tuple[Labelled, list[str]]]:
    """Each sentence's labels and forms. The text is only tokenized, so that no change to another stage can move it."""
    tokenizer = Tokenizer(lines=True)
    for sentence in read_labels(name):
        tokens = tokenizer(source_lines(corpora, sentence.source)[sentence.line - 1] + b"\n")
        forms = tokens.forms.strings()[sentence.start :][: len(sentence.labels)]
        if digest(forms) != sentence.digest:
            raise SystemExit(f"line {sentence.line} of {sentence.source} is not the text that {name} labels")
        yield sentence, forms
