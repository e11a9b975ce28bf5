"""Sums the weight rows of a token's features, doing all that one word decides once per word type."""

from collections.abc import Iterator, Sequence

import numpy as np

from urdutools.arrays.hashing import KeyIndex
from urdutools.arrays.types import Array, Index, Scores
from urdutools.arrays.vocabulary import Growing
from urdutools.models.attributes import Words, WordTable
from urdutools.models.scorers.scorer import Ids
from urdutools.models.templates import Cell, Hasher, Template


class FeatureSums:
    """`weights` has a row for each of `features`, and then a row of zeros."""

    def __init__(self, templates: Sequence[Template], features: KeyIndex, weights: Scores, table: WordTable) -> None:
        self._features, self._weights, self._table = features, weights, table
        cells = [cell for template in templates for cell in template.cells]
        self.columns = sorted({0, *(cell.column for cell in cells)})
        self.reach = max((abs(cell.offset) for cell in cells), default=0)
        self._attributes = {c: sorted({cell.attribute for cell in cells if cell.column == c}) for c in self.columns}
        self._own = {c: Hasher([t for t in templates if t.place and t.place[0] == c]) for c in self.columns}
        self._joint = Hasher([template for template in templates if template.place is None])
        # For each (column, offset), each type's summed row when it stands there.
        places = sorted({(0, 0), *(template.place for template in templates if template.place)})
        self._members = {
            place: [row for row, t in enumerate(self._own[place[0]].templates) if t.place == place] for place in places
        }
        # Where there is nothing to sum, the number of the one row of weights will do.
        self._single = {place: Growing(np.intp) for place in places if len(self._members[place]) == 1 and any(place)}
        self._rows = {place: Growing(np.float32, weights.shape[1]) for place in places if place not in self._single}
        self.cells = len(self._rows) * weights.shape[1]
        joint = {(cell.column, cell.attribute) for template in self._joint.templates for cell in template.cells}
        self._values = {key: Growing(np.uint64) for key in joint}

    def extend(self, column: int, words: Words) -> Scores | None:
        """Takes in the next word types. For column 0, gives the sums of what each says of itself."""
        values = self._table.lookup(words, self._attributes[column])
        for (of_column, attribute), stored in self._values.items():
            if of_column == column:
                stored.extend(values[attribute])
        found = self._features.find(self._own[column](lambda cell: values[cell.attribute], len(words)))
        for place, numbers in self._single.items():
            if place[0] == column:
                numbers.extend(found[self._members[place][0]])
        own = None
        for place, rows in self._rows.items():
            if place[0] == column:
                new = rows.grow(len(words))
                total = np.zeros(new.shape, np.float32)
                for member in self._members[place]:
                    total += self._weights.take(found[member], axis=0, mode="clip")
                new[:] = total
                own = new if place == (0, 0) else own
        return own

    def terms(self, ids: Ids, positions: Index) -> Iterator[tuple[Scores, Index]]:
        """Pairs (matrix, a row for each position), whose rows add up to the positions' sums."""
        types: dict[tuple[int, int], Index] = {}
        earliest = positions - self.reach

        def types_at(column: int, offset: int) -> Index:
            if (column, offset) not in types:
                types[column, offset] = ids[column][self.reach + offset :].take(earliest)
            return types[column, offset]

        def values(cell: Cell) -> Array:
            return self._values[cell.column, cell.attribute].array.take(types_at(cell.column, cell.offset))

        for place, rows in self._rows.items():
            yield rows.array, types_at(*place)
        for place, numbers in self._single.items():
            yield self._weights, numbers.array.take(types_at(*place))
        for found in self._features.find(self._joint(values, len(positions))):
            yield self._weights, found
