"""Reads files to be compared as arrays of numbers, and lines two of them up."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from urdutools.arrays.pieces import Pieces, join
from urdutools.arrays.types import Index, Mask
from urdutools.arrays.vocabulary import Vocabulary
from urdutools.corpus.reading import read_blocks, read_tables
from urdutools.errors import InputError
from urdutools.formats.labels import label_column
from urdutools.formats.reader import Reader
from urdutools.formats.table import read_table
from urdutools.script.letters import ZWNJ
from urdutools.stages.chunks import find_chunks
from urdutools.streams.reader import source_name
from urdutools.tokens import Tokens, line_ends

_JOINERS = str.maketrans("", "", f" _{ZWNJ}\N{NO-BREAK SPACE}")


@dataclass
class Tagged:
    """For each token: its form and label as numbers, whether it ends a sentence, and its line."""

    source: str
    forms: Index
    labels: Index
    last: Mask
    lines: Index

    def __len__(self) -> int:
        return len(self.forms)


class Names:
    """The strings behind the numbers, which all the files of one comparison share."""

    def __init__(self) -> None:
        self.forms: list[str] = []
        self.labels: list[str] = []
        self._forms, self._labels = Vocabulary(self.forms.extend), Vocabulary(self.labels.extend)

    def read(self, path: str, column: str | None, reader: Reader) -> Tagged:
        parts = [
            self._part(
                table, table.source_lines(np.arange(len(table))), self._labels.lookup(label_column(table, column))
            )
            for table in read_tables([path], reader)
        ]
        return self._whole(path, parts)

    def read_words(self, path: str, reader: Reader) -> Tagged:
        """The tokens alone. In text, spaces part them and a line is a sentence."""
        return self._whole(
            path, [self._part(*found, np.zeros(len(found[1]), np.intp)) for found in _words(path, reader)]
        )

    def _part(self, tokens: Tokens, lines: Index, labels: Index) -> tuple[Index, ...]:
        return self._forms.lookup(tokens.forms), labels, tokens.last, lines

    def _whole(self, path: str, parts: list[tuple[Index, ...]]) -> Tagged:
        if not sum(len(part[0]) for part in parts):
            raise InputError("holds no tokens", source_name(path))
        return Tagged(source_name(path), *map(np.concatenate, zip(*parts, strict=True)))


def _words(path: str, reader: Reader) -> Iterator[tuple[Tokens, Index]]:
    for block in read_blocks([path], reader):
        if block.layout.format == "text":
            starts, ends = find_chunks(block.data)
            lines = line_ends(block.data).searchsorted(starts)
            yield (
                Tokens(block.data, starts, ends, np.diff(lines, prepend=-1, append=-2).nonzero()[0]),
                lines + block.line,
            )
        else:
            table = read_table(block)
            yield table, table.source_lines(np.arange(len(table)))


def check_aligned(gold: Tagged, predicted: Tagged, names: Names) -> None:
    size = min(len(gold), len(predicted))
    differing = (gold.forms[:size] != predicted.forms[:size]) | (gold.last[:size] != predicted.last[:size])
    if not differing.any() and len(gold) == len(predicted):
        return
    at = int(differing.argmax()) if differing.any() else size - 1
    there = f"line {gold.lines[at]} of {gold.source}"
    if gold.forms[at] != predicted.forms[at]:
        cause = f"has {names.forms[predicted.forms[at]]!r} where {there} has {names.forms[gold.forms[at]]!r}"
    elif at == size - 1:
        cause = f"ends here, but {there} is not its last" if len(gold) > size else f"goes on past {there}, its last"
    elif predicted.last[at]:
        cause = f"ends a sentence here, but {there} does not"
    else:
        cause = f"goes on where {there} ends a sentence"
    raise InputError(f"{cause}; give both the same tokens, or use --align", predicted.source, int(predicted.lines[at]))


def common_text(gold: Tagged, predicted: Tagged, names: Names) -> tuple[Index, Index]:
    """Where each file's tokens end in the text that both spell, spaces and joiners aside."""
    bare = Pieces.of([(form.translate(_JOINERS) or form).encode() for form in names.forms])
    ends = [bare.lengths.take(file.forms).cumsum() for file in (gold, predicted)]
    first, second = (np.frombuffer(join(bare.take(file.forms)), np.uint8) for file in (gold, predicted))
    if not np.array_equal(first, second):
        size = min(len(first), len(second))
        at = np.append(first[:size] != second[:size], True).argmax()
        there, here = (
            file.lines.take(end.searchsorted(at, "right"), mode="clip")
            for file, end in zip((gold, predicted), ends, strict=True)
        )
        cause = f"its letters differ from those at line {there} of {gold.source}; normalize both files or neither"
        raise InputError(cause, predicted.source, int(here))
    return ends[0], ends[1]


def compound_points(file: Tagged, ends: Index, names: Names) -> Index:
    """The places in that text where a joiner stands inside a token."""
    inner = [
        np.cumsum([len(part.encode()) for part in form.replace(ZWNJ, " ").replace("_", " ").split()[:0:-1]]).tolist()
        for form in names.forms
    ]
    joined = np.array(list(map(bool, inner))).take(file.forms).nonzero()[0]
    return np.array([ends[token] - back for token in joined.tolist() for back in inner[file.forms[token]]], np.intp)
