"""Sums the weight rows of a token's features, doing all that one word decides once per word type."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np

from urdutools.arrays.hashing import KeyIndex
from urdutools.arrays.types import Array, Index, Scores
from urdutools.arrays.vocabulary import Growing
from urdutools.models.attributes import Words, WordTable
from urdutools.models.scorers.scorer import Ids
from urdutools.models.templates import Cell, Hasher, Template

_Place: TypeAlias = tuple[int, int]  # (column, offset)
_THE_WORD: _Place = (0, 0)
_SUMMED_TYPES = 128  # The weights of all the features of so many types stay in the processor's cache.


class FeatureSums:
    """`weights` has a row for each of `features`, and then a row of zeros.

    A local template reads one place: one column of one token. For each place, the weights of its local
    templates are summed once per word type. A joint template reads several, and is hashed at every position.
    """

    def __init__(self, templates: Sequence[Template], features: KeyIndex, weights: Scores, table: WordTable) -> None:
        self._features = features
        self._weights = weights
        self._table = table
        cells = [cell for template in templates for cell in template.cells]
        self.columns = sorted({0, *(cell.column for cell in cells)})
        self.reach = max((abs(cell.offset) for cell in cells), default=0)

        self._attributes: dict[int, list[str]] = {}
        self._local_hashers: dict[int, Hasher] = {}
        for column in self.columns:
            self._attributes[column] = sorted({cell.attribute for cell in cells if cell.column == column})
            local = [template for template in templates if template.place and template.place[0] == column]
            self._local_hashers[column] = Hasher(local)

        self._template_numbers: dict[_Place, list[int]] = {}  # Within the hasher of the place's column.
        self._sums: dict[_Place, Growing] = {}  # (types, weights): each type's sum when it stands there.
        self._lone_features: dict[_Place, Growing] = {}  # (types,): with nothing to sum, its row of `weights` will do.
        for place in sorted({_THE_WORD, *(template.place for template in templates if template.place)}):
            self._add_place(place)
        self.cells = len(self._sums) * weights.shape[1]  # The floats that are kept for each type.

        joint = [template for template in templates if template.place is None]
        self._joint_hasher = Hasher(joint)
        # Each type's value, for each (column, attribute) that a joint template reads.
        self._joint_values = {
            (cell.column, cell.attribute): Growing(np.uint64) for template in joint for cell in template.cells
        }

    def _add_place(self, place: _Place) -> None:
        column, _ = place
        local = self._local_hashers[column].templates
        numbers = [number for number, template in enumerate(local) if template.place == place]
        self._template_numbers[place] = numbers
        if len(numbers) == 1 and place != _THE_WORD:
            self._lone_features[place] = Growing(np.intp)
        else:
            self._sums[place] = Growing(np.float32, self._weights.shape[1])

    def extend(self, column: int, words: Words) -> Scores | None:
        """Takes in the next word types. For column 0, gives the sums of what each says of itself."""
        values = self._table.lookup(words, self._attributes[column])
        for (value_column, attribute), stored in self._joint_values.items():
            if value_column == column:
                stored.extend(values[attribute])

        hashes = self._local_hashers[column](lambda cell: values[cell.attribute], len(words))
        features = self._features.find(hashes)  # (local templates, types), each a row of `weights`.
        own_sums = None
        for place, numbers in self._template_numbers.items():
            if place[0] != column:
                continue
            if place in self._lone_features:
                self._lone_features[place].extend(features[numbers[0]])
                continue
            new_sums = self._sums[place].grow(len(words))
            for start in range(0, len(words), _SUMMED_TYPES):
                some = slice(start, start + _SUMMED_TYPES)
                self._weights.take(features[numbers, some], axis=0, mode="clip").sum(axis=0, out=new_sums[some])
            if place == _THE_WORD:
                own_sums = new_sums
        return own_sums

    def total(self, ids: Ids, positions: Index) -> Scores:
        """(positions, weights): the sums of all their features' rows."""
        terms = (matrix.take(rows, axis=0, mode="clip") for matrix, rows in self.terms(ids, positions))
        total = next(terms)
        for term in terms:
            total += term
        return total

    def terms(self, ids: Ids, positions: Index) -> Iterator[tuple[Scores, Index]]:
        """Pairs (matrix, a row for each position), whose rows add up to the positions' sums."""
        types: dict[_Place, Index] = {}
        earliest = positions - self.reach

        def types_at(column: int, offset: int) -> Index:
            if (column, offset) not in types:
                types[column, offset] = ids[column][self.reach + offset :].take(earliest)
            return types[column, offset]

        def values(cell: Cell) -> Array:
            return self._joint_values[cell.column, cell.attribute].array.take(types_at(cell.column, cell.offset))

        for place, sums in self._sums.items():
            yield sums.array, types_at(*place)
        for place, lone_features in self._lone_features.items():
            yield self._weights, lone_features.array.take(types_at(*place))
        joint_hashes = self._joint_hasher(values, len(positions))
        for template_features in self._features.find(joint_hashes):
            yield self._weights, template_features
