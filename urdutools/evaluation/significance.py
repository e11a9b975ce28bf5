"""Confidence intervals and paired tests, by resampling whole sentences."""

from typing import NamedTuple

import numpy as np

from urdutools.arrays.types import Array, Index, Mask

RESAMPLES = 2000  # Enough to steady an interval's first decimal. The least p-value is about 1 in this many.
_PERCENTILES = (2.5, 97.5)  # The ends of a 95% interval.


class _SentenceGroups(NamedTuple):
    """Sentences of equal size and sum are alike to a resampling, so drawing counts of each group is enough."""

    sizes: Index
    sums: Index
    counts: Index  # Of sentences in each group.


def _group_sentences(values: Array, last: Mask) -> _SentenceGroups:
    ends = last.nonzero()[0]
    sizes = np.diff(ends, prepend=-1)
    sums = np.diff(values.cumsum()[ends], prepend=0)
    # A size and a sum are packed in one number. No sum is further from 0 than the longest sentence.
    longest = int(sizes.max())
    base = 2 * longest + 1
    packed, counts = np.unique(sizes * base + sums + longest, return_counts=True)
    return _SentenceGroups(packed // base, packed % base - longest, counts)


def interval(values: Array, last: Mask, seed: int) -> list[float]:
    """The 95% bootstrap interval, in percent, of the mean of a value that is -1, 0 or 1 for each token."""
    groups = _group_sentences(values, last)
    sentences = groups.counts.sum()
    # drawn: (resamples, groups)
    drawn = np.random.default_rng(seed).multinomial(sentences, groups.counts / sentences, RESAMPLES)
    means = 100 * (drawn @ groups.sums) / (drawn @ groups.sizes)
    return np.percentile(means, _PERCENTILES).tolist()


def paired_test(right: Mask, other: Mask, last: Mask, seed: int) -> float:
    """The two-sided p-value of a randomisation test, which swaps the two systems' sentences at random."""
    groups = _group_sentences(right.astype(np.intp) - other, last)
    # kept, swapped: (resamples, groups)
    kept = np.random.default_rng(seed).binomial(groups.counts, 0.5, (RESAMPLES, len(groups.counts)))
    swapped = groups.counts - kept
    gains = (kept - swapped) @ groups.sums
    observed = groups.counts @ groups.sums
    as_large = int(np.count_nonzero(np.abs(gains) >= abs(observed)))
    return (as_large + 1) / (RESAMPLES + 1)
