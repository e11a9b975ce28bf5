"""Confidence intervals and paired tests, by resampling whole sentences."""

import numpy as np

from urdutools.arrays.types import Array, Index, Mask

RESAMPLES = 2000


def _by_sentence(values: Array, last: Mask) -> tuple[Array, Index]:
    """The distinct (tokens, sum) pairs of the sentences, and how many have each, which makes resampling cheap."""
    ends = last.nonzero()[0]
    sizes, sums = np.diff(ends, prepend=-1), np.diff(values.cumsum()[ends], prepend=0)
    span = 2 * int(sizes.max()) + 1
    codes, counts = np.unique(sizes * span + sums + span // 2, return_counts=True)
    return np.array([codes // span, codes % span - span // 2]), counts


def interval(values: Array, last: Mask, seed: int) -> list[float]:
    """The 95% bootstrap interval, in percent, of the mean of a value that is -1, 0 or 1 for each token."""
    kinds, counts = _by_sentence(values, last)
    sizes, sums = kinds @ np.random.default_rng(seed).multinomial(counts.sum(), counts / counts.sum(), RESAMPLES).T
    return np.percentile(100 * sums / sizes, [2.5, 97.5]).tolist()


def paired_test(right: Mask, other: Mask, last: Mask, seed: int) -> float:
    """The two-sided p-value of a randomisation test, which swaps the two systems' sentences at random."""
    (_, gains), counts = _by_sentence(right.astype(np.intp) - other, last)
    kept = np.random.default_rng(seed).binomial(counts, 0.5, (RESAMPLES, len(counts)))
    return (1 + int((np.abs((2 * kept - counts) @ gains) >= abs(counts @ gains)).sum())) / (RESAMPLES + 1)
