"""Reads tagged files as arrays of numbers, and checks that two of them line up."""

from dataclasses import dataclass

import numpy as np

from urdutools.arrays.types import Index, Mask
from urdutools.arrays.vocabulary import Vocabulary
from urdutools.errors import InputError
from urdutools.formats.reader import Reader, source_name
from urdutools.training.corpus import label_column, read_tables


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
        parts = []
        for table in read_tables([path], reader):
            labels = self._labels.lookup(label_column(table, column))
            parts.append(
                (self._forms.lookup(table.forms), labels, table.last, table.source_lines(np.arange(len(table))))
            )
        if not parts:
            raise InputError("holds no tokens", source_name(path))
        return Tagged(source_name(path), *map(np.concatenate, zip(*parts, strict=True)))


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
    else:
        cause = (
            f"ends a sentence here, but {there} does not"
            if predicted.last[at]
            else f"goes on where {there} ends a sentence"
        )
    raise InputError(f"{cause}; both files need the same tokens", predicted.source, int(predicted.lines[at]))
