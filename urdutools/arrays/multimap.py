"""Finds all the items that have a given hash."""

import numpy as np

from urdutools.arrays.hashing import KeyIndex
from urdutools.arrays.pieces import ranges
from urdutools.arrays.types import Codes, Index


class Multimap:
    def __init__(self, hashes: Codes) -> None:
        """Item `i` has `hashes[i]`."""
        self._items = hashes.argsort(kind="stable")
        keys, self._firsts, self._counts = np.unique(hashes[self._items], return_index=True, return_counts=True)
        self.index = KeyIndex(keys)

    def join(self, hashes: Codes) -> tuple[Index, Index]:
        """Every pair of a position in `hashes` and an item that has the hash there, in the order of both."""
        rows = self.index.find(hashes)
        found = (rows < self.index.size).nonzero()[0]
        rows = rows.take(found)
        counts = self._counts.take(rows)
        return found.repeat(counts), self._items.take(ranges(self._firsts.take(rows), counts))
