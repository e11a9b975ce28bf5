"""Adapts an HMM, by adding a corpus's counts of each word's tags to the model's."""

import numpy as np

from urdutools.models.header import HmmHeader
from urdutools.models.model import Model, stored, stored_index
from urdutools.models.sparse import SparseRows, pack
from urdutools.training.examples import Examples

# However often the base saw a word, that counts for no more than this many corrected uses.
_MOST_OLD_USES = 4


def add_counts(model: Model, examples: Examples) -> None:
    size = len(model.header_of(HmmHeader).labels)
    tag_of = stored(model.arrays, "states", "u", size).astype(np.intp)
    known = stored_index(model.arrays, "counts.keys")
    keys = np.union1d(model.arrays["counts.keys"], examples.hashes)
    counts = SparseRows(model.arrays, "counts", known.size, size).take(known.find(keys))  # (keys, states)

    # These have a row for each token.
    rows = keys.searchsorted(examples.hashes)[examples.keys]
    old_counts = counts[rows]
    has_tag = tag_of == tag_of[examples.gold, None]
    # The word's own state for the tag, if it has one. Otherwise the first, which all words share.
    states = np.where(has_tag, old_counts, -1).argmax(axis=1)
    uses = np.maximum(old_counts.sum(axis=1) / _MOST_OLD_USES, 1)

    np.add.at(counts, (rows, states), uses)
    model.arrays |= {"counts.keys": keys, **pack("counts", counts)}
