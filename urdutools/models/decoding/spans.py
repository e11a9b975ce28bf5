"""Keeps the spans of a BIO model well formed: an I- label only continues a span of its class."""

from collections.abc import Sequence

import numpy as np

from urdutools.arrays.types import Index, Mask
from urdutools.formats.tagsets import is_bio, is_outside
from urdutools.models.header import Pruning

# An HMM has too many states to weigh them all. The three or four that suit tags cost it 3 points of entity F1.
HMM_PRUNING = Pruning(width=16, margin=12.0)


def marks_spans(labels: Sequence[str]) -> bool:
    """Whether the labels are BIO, and not IO or a scheme that marks ends too."""
    return is_bio(labels) and {label[0] for label in labels if not is_outside(label)} == {"B", "I"}


def _opener(label: str, labels: Sequence[str]) -> str:
    opener = f"B{label[1:]}"
    return opener if label.startswith("I") and opener in labels else label


def stray_moves(labels: Sequence[str]) -> Mask:
    """(earlier, later): whether the later label would be a stray I-. The last of each is the sentence's edge."""

    def is_stray(earlier: str, later: str) -> bool:
        opener = _opener(later, labels)
        return opener != later and earlier not in (opener, later)

    names = [*labels, ""]
    return np.array([[is_stray(earlier, later) for later in names] for earlier in names])


class SpanMender:
    """Makes each stray I- open a span. A lexicon, pruning or a foreign word can leave one."""

    def __init__(self, labels: Sequence[str]) -> None:
        self._stray = stray_moves(labels)
        self._openers = np.array([labels.index(_opener(label, labels)) for label in labels])

    def __call__(self, labels: Index, bounds: Index) -> None:
        earlier = np.roll(labels, 1)
        earlier[bounds[:-1]] = len(self._stray) - 1
        stray = self._stray.take(earlier * len(self._stray) + labels).nonzero()[0]
        labels[stray] = self._openers.take(labels.take(stray))
