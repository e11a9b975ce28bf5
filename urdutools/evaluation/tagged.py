"""Reads files to be compared as arrays of numbers, and lines two of them up."""

import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from urdutools.arrays.pieces import Pieces, join
from urdutools.arrays.types import Index, Mask
from urdutools.arrays.vocabulary import Vocabulary
from urdutools.corpus.reading import read_blocks, read_tables
from urdutools.errors import InputError
from urdutools.formats.labels import label_column
from urdutools.formats.reader import Reader
from urdutools.formats.table import CONLLU_FIELDS, Table, read_table
from urdutools.script.letters import ZWNJ
from urdutools.stages.chunks import find_chunks
from urdutools.streams.reader import source_name
from urdutools.tokens import Tokens, line_ends

_TAGGED_CELLS = [CONLLU_FIELDS.index(field) for field in ("lemma", "upos", "xpos", "feats")]
_JOINERS = str.maketrans("", "", f" _{ZWNJ}\N{NO-BREAK SPACE}")


@dataclass
class Tagged:
    """For each token: its form and label as numbers, whether it ends a sentence, and its line."""

    source: str
    forms: Index
    labels: Index
    last: Mask
    lines: Index
    column: str | None = None  # The one that the labels came from, unless it is the default.
    width: int = 0  # The number of columns, in a file whose columns are not fixed.
    checksum: int = 0  # In CoNLL-U, of the fields that a tagger fills.

    def __len__(self) -> int:
        return len(self.forms)


class LabelledPart(NamedTuple):
    """A block's tokens, with the line and the label of each."""

    tokens: Tokens
    lines: Index
    labels: Pieces

    @classmethod
    def of(cls, table: Table, column: str | None) -> "LabelledPart":
        return cls(table, table.source_lines(np.arange(len(table))), label_column(table, column))


class _NumberedPart(NamedTuple):
    """A block's share of the arrays of a `Tagged`."""

    forms: Index
    labels: Index
    last: Mask
    lines: Index


class Names:
    """The strings behind the numbers, which all the files of one comparison share. Number 0 is the empty string."""

    def __init__(self) -> None:
        self.forms: list[str] = []
        self.labels: list[str] = []
        self._forms = Vocabulary(self.forms.extend)
        self._labels = Vocabulary(self.labels.extend)

    def read(self, path: str, column: str | None, reader: Reader, field: str | None = None) -> Tagged:
        """In CoNLL-U, `field` is read if no column is named."""
        parts = []
        width = 0
        checksum = 0
        for table in read_tables([path], reader):
            column = column or (field if table.conllu else None)
            parts.append(self._numbered(LabelledPart.of(table, column)))
            if table.conllu:
                checksum = zlib.crc32(join(*map(table.cells, _TAGGED_CELLS)), checksum)
            else:
                width = table.block.layout.width
        return replace(_joined(path, parts, column), width=width, checksum=checksum)

    def of_parts(self, source: str, parts: Iterable[LabelledPart], column: str | None) -> Tagged:
        """The same for labels that are in memory."""
        return _joined(source, list(map(self._numbered, parts)), column)

    def read_words(self, path: str, reader: Reader) -> Tagged:
        """The tokens alone. In text, spaces part them and a line is a sentence."""
        parts = []
        for tokens, lines in _words(path, reader):
            no_labels = np.zeros(len(lines), np.intp)
            parts.append(_NumberedPart(self._forms.lookup(tokens.forms), no_labels, tokens.last, lines))
        return _joined(path, parts)

    def _numbered(self, part: LabelledPart) -> _NumberedPart:
        forms = self._forms.lookup(part.tokens.forms)
        labels = self._labels.lookup(part.labels)
        return _NumberedPart(forms, labels, part.tokens.last, part.lines)


def _joined(path: str, parts: list[_NumberedPart], column: str | None = None) -> Tagged:
    if not any(len(part.forms) for part in parts):
        raise InputError("holds no tokens", source_name(path))
    forms, labels, last, lines = map(np.concatenate, zip(*parts, strict=True))
    return Tagged(source_name(path), forms, labels, last, lines, column)


def _words(path: str, reader: Reader) -> Iterator[tuple[Tokens, Index]]:
    for block in read_blocks([path], reader):
        if block.layout.format == "text":
            starts, ends = find_chunks(block.data)
            lines = line_ends(block.data).searchsorted(starts)
            # No line has a negative number, so the first token and the end are bounds too.
            bounds = np.diff(lines, prepend=-1, append=-2).nonzero()[0]
            yield Tokens(block.data, starts, ends, bounds), lines + block.line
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
    gold_ends = bare.lengths.take(gold.forms).cumsum()
    predicted_ends = bare.lengths.take(predicted.forms).cumsum()
    gold_text = np.frombuffer(join(bare.take(gold.forms)), np.uint8)
    predicted_text = np.frombuffer(join(bare.take(predicted.forms)), np.uint8)
    if not np.array_equal(gold_text, predicted_text):
        size = min(len(gold_text), len(predicted_text))
        first_difference = np.append(gold_text[:size] != predicted_text[:size], True).argmax()
        there = gold.lines.take(gold_ends.searchsorted(first_difference, "right"), mode="clip")
        here = predicted.lines.take(predicted_ends.searchsorted(first_difference, "right"), mode="clip")
        cause = f"its letters differ from those at line {there} of {gold.source}; normalize both files or neither"
        raise InputError(cause, predicted.source, int(here))
    return gold_ends, predicted_ends


def compound_points(file: Tagged, ends: Index, names: Names) -> Index:
    """The places in that text where a joiner stands inside a token."""
    joints = [_joints(form) for form in names.forms]
    compounds = np.array(list(map(bool, joints))).take(file.forms).nonzero()[0]
    points = [ends[token] - back for token in compounds.tolist() for back in joints[file.forms[token]]]
    return np.array(points, np.intp)


def _joints(form: str) -> list[int]:
    """For each joiner inside a form, the bytes of letters after it."""
    parts = form.replace(ZWNJ, " ").replace("_", " ").split()
    return list(accumulate(len(part.encode()) for part in reversed(parts[1:])))
