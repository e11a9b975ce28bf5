"""Adds up the weights of the features at each gap."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache

import numpy as np

from urdutools.arrays.hashing import KeyIndex
from urdutools.arrays.types import Array, Codes, Scores
from urdutools.models.templates import Cell, Hasher, Template
from urdutools.stages.segment.evidence import Evidence

_MOST_TABLE_ROWS = 20_000  # For one template. A table of this many takes about a millisecond to make.
_SLICE_GAPS = 4096  # The hashes of so many gaps stay in the processor's cache.
_ROW_WIDTH = 4  # Rows of weights are padded to this many, as numpy copies 16 bytes far faster than 12.


class GapWeights:
    """Most templates read only values of few `categories`, and so have few features.

    The weights of those are laid out in a table, where a feature's row follows from its values. Only the features of
    the other templates are hashed and searched for.
    """

    def __init__(
        self, templates: Sequence[Template], features: KeyIndex, weights: Scores, categories: Mapping[str, Array]
    ) -> None:
        self._features = features
        self._label_count = weights.shape[1]
        self._weights = np.zeros((len(weights), max(_ROW_WIDTH, self._label_count)), np.float32)
        self._weights[:, : self._label_count] = weights

        def shape(template: Template) -> list[int]:
            return [len(categories[cell.attribute]) for cell in template.cells]

        small = [each for each in templates if all(cell.attribute in categories for cell in each.cells)]
        small = [each for each in small if math.prod(shape(each)) <= _MOST_TABLE_ROWS]
        self._hasher = Hasher([each for each in templates if each not in small])
        self._cells = sorted({cell for template in small for cell in template.cells})

        # A feature's row in the table is its template's first row, plus each cell's category times a stride.
        # strides: (small templates, cells + 1), with the first rows in the last column, so that one product finds all.
        # They are floats, which numpy multiplies faster, and which are exact at this size.
        self._strides = np.zeros((len(small), len(self._cells) + 1), np.float32)
        hashes = [np.zeros(0, np.uint64)]
        for number, template in enumerate(small):
            self._strides[number, -1] = sum(map(len, hashes))
            for axis, cell in enumerate(template.cells):
                self._strides[number, self._cells.index(cell)] += math.prod(shape(template)[axis + 1 :])
            hashes.append(_all_features(template, categories))
        self._table = self._weights_of(np.concatenate(hashes))

    def _weights_of(self, hashes: Codes) -> Scores:
        return self._weights.take(self._features.find(hashes), axis=0)

    def __call__(self, evidence: Evidence, gap_count: int) -> Scores:
        """(gaps, labels)"""
        categories = np.ones((len(self._cells) + 1, gap_count), np.float32)
        for number, cell in enumerate(self._cells):
            categories[number] = evidence.category(cell)
        values = cache(evidence)
        slices = [slice(start, start + _SLICE_GAPS) for start in range(0, gap_count, _SLICE_GAPS)]
        return np.concatenate([self._sums(categories, values, gaps) for gaps in slices])[:, : self._label_count]

    def _sums(self, categories: Array, values: Callable[[Cell], Array], gaps: slice) -> Scores:
        rows = (self._strides @ categories[:, gaps]).astype(np.intp)  # (templates, gaps), as are the hashes.
        hashes = self._hasher(lambda cell: values(cell)[gaps], rows.shape[1])
        return self._table.take(rows, axis=0, mode="clip").sum(axis=0) + self._weights_of(hashes).sum(axis=0)


def _all_features(template: Template, categories: Mapping[str, Array]) -> Codes:
    """The hashes for every choice of a category in each cell, the last cell's changing fastest."""
    grids = np.meshgrid(*(categories[cell.attribute] for cell in template.cells), indexing="ij")
    values = {cell: grid.ravel() for cell, grid in zip(template.cells, grids, strict=True)}
    hashes: Codes = Hasher([template])(values.__getitem__, grids[0].size if grids else 1)[0]
    return hashes
