"""Deals the sentences or documents of a corpus into parts, at random but repeatably."""

from collections.abc import Sequence

import numpy as np

from urdutools.arrays.types import Index
from urdutools.errors import InputError


def deal(documents: Sequence[int], shares: Sequence[float], by: str, seed: int, source: str) -> Index:
    """The part of each sentence, given its document. Parts get their `shares` of the sentences, and none is empty."""
    units = np.unique(documents, return_inverse=True)[1] if by == "document" else np.arange(len(documents))
    sizes = np.bincount(units)
    if len(sizes) < len(shares):
        remedy = "a file or # newdoc starts one" if by == "document" else "urdu-convert finds unmarked ones"
        raise InputError(f"has too few {by}s ({len(sizes)}) for {len(shares)} parts; {remedy}", source)
    order = np.random.default_rng(seed).permutation(len(sizes))
    middles, later = sizes[order].cumsum() - sizes[order] / 2, np.arange(1, len(shares))
    cuts = middles.searchsorted(np.cumsum(shares)[:-1] / sum(shares) * len(units))
    cuts = np.maximum.accumulate((cuts - later).clip(0, len(sizes) - len(shares))) + later
    return cuts.searchsorted(np.argsort(order), "right")[units]
