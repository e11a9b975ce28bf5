"""Finds the entities that a column of labels marks."""

from typing import NamedTuple

import numpy as np

from urdutools.arrays.pieces import Coded, Pieces, ranges, weave, where
from urdutools.arrays.types import Index, Mask
from urdutools.arrays.vocabulary import coded
from urdutools.formats.tagsets import SPAN_MARKS, is_outside
from urdutools.tokens import Tokens

_OPENING_MARKS = ("B", "S", "U")
_CLOSING_MARKS = ("E", "L", "S", "U")


class Entities(NamedTuple):
    """In order. Entity `i` is tokens `starts[i]` up to `ends[i]`, which lie in one sentence."""

    starts: Index
    ends: Index
    classes: Coded

    def texts(self, forms: Pieces) -> Pieces:
        """Each one's forms, with a space between them."""
        sizes = self.ends - self.starts
        members = ranges(self.starts, sizes)
        words = weave(forms.take(members), where(members + 1 < self.ends.repeat(sizes), b" "))
        ends = sizes.cumsum()
        starts = words.starts.take(ends - sizes)
        return Pieces(words.data, starts, words.ends.take(ends - 1) - starts)


def _mark(label: str) -> str:
    """The letter that gives a token's place in its entity, if the label has one."""
    return label[0] if label and label[0] in SPAN_MARKS and label[1:2] in ("", "-") else ""


def entity_class(label: str) -> str:
    """Empty outside an entity. A bare mark, such as B, has the class "entity", and a label with no mark is its own."""
    if label in ("", "_") or is_outside(label):
        return ""
    return (label[2:] or "entity") if _mark(label) else label


def find_entities(labels: Coded, last: Mask) -> Entities:
    """`last` says which tokens end a sentence. As in conlleval, a stray I- opens an entity."""
    names = [value.decode() for value in labels.values]
    class_names = list(map(entity_class, names))
    classes = sorted(set(class_names) - {""})
    outside = -1
    class_of = np.array([classes.index(name) if name else outside for name in class_names], np.intp)
    opens = np.array([_mark(name) in _OPENING_MARKS for name in names], bool)
    closes = np.array([_mark(name) in _CLOSING_MARKS for name in names], bool)

    token_classes = class_of.take(labels.ids)
    starts_run = opens.take(labels.ids)
    starts_run[:1] = True
    starts_run[1:] |= (last | closes.take(labels.ids))[:-1] | (token_classes[1:] != token_classes[:-1])
    bounds = np.concatenate((starts_run.nonzero()[0], [len(last)]))
    run_classes = token_classes.take(bounds[:-1])
    inside = run_classes != outside
    encoded = [name.encode() for name in classes]
    return Entities(bounds[:-1][inside], bounds[1:][inside], Coded(encoded, run_classes[inside]))


def entities_of(tokens: Tokens) -> Entities | None:
    """Those of the tokens' NER annotation, if they have one."""
    annotation = tokens.annotation("NER")
    if annotation is None:
        return None
    values = annotation.values
    return find_entities(values if isinstance(values, Coded) else coded(values), tokens.last)
