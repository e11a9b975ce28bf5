import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from urdutools.models.scorers.smoothing import SMOOTHERS

# Rows are the previous tag. The tags are seen 4, 1 and 2 times, and nothing follows the third.
BIGRAMS = np.array([[3, 1, 0], [1, 0, 2], [0, 0, 0]])


@pytest.mark.parametrize("name", SMOOTHERS)
@given(arrays(int, st.sampled_from([(3, 3), (4, 4, 4)]), elements=st.sampled_from([0, 0, 0, 1, 1, 2, 3, 50])))
def test_every_distribution_sums_to_one(name, counts):
    table = SMOOTHERS[name](counts)
    assert table.shape == counts.shape
    assert table.sum(axis=-1) == pytest.approx(1)
    assert (table > 0).all()


def test_laplace():
    assert SMOOTHERS["laplace"](BIGRAMS)[0] == pytest.approx([4 / 7, 2 / 7, 1 / 7])


def test_witten_bell():
    unigrams = np.array([5, 2, 3]) / 10
    table = SMOOTHERS["witten-bell"](BIGRAMS)
    assert table[0] == pytest.approx((np.array([3, 1, 0]) + 2 * unigrams) / (4 + 2))  # Two kinds of tag follow.
    assert table[2] == pytest.approx(unigrams)


def test_kneser_ney():
    # Two bigrams are seen once and one twice, so D = 2 / (2 + 2 * 1). The tags follow 2, 1 and 1 different ones.
    continuations = np.array([3, 2, 2]) / 7
    assert SMOOTHERS["kneser-ney"](BIGRAMS)[0] == pytest.approx((np.array([2.5, 0.5, 0]) + 1.0 * continuations) / 4)


def test_modified_kneser_ney():
    # n1 to n4 are 3, 1, 1 and 1, so Y = 0.6, D1 = 1 - 2Y/3 = 0.6, D2 = 2 - 3Y = 0.2 and D3 = 3 - 4Y = 0.6.
    table = SMOOTHERS["modified-kneser-ney"](np.array([[3, 1, 0], [1, 0, 2], [4, 1, 0]]))
    continuations = np.array([4, 3, 2]) / 9
    assert table[0] == pytest.approx((np.array([2.4, 0.4, 0]) + 1.2 * continuations) / 4)
    assert table[1] == pytest.approx((np.array([0.4, 0, 1.8]) + 0.8 * continuations) / 3)


def test_deleted_interpolation():
    # Left out, the bigrams seen 3 and 2 times are best predicted by bigrams, and the two seen once by unigrams.
    unigram_weight, bigram_weight = (2 + 1) / 9, (5 + 1) / 9
    expected = unigram_weight * np.array([5, 2, 3]) / 10 + bigram_weight * np.array([3, 1, 0]) / 4
    assert SMOOTHERS["interpolation"](BIGRAMS)[0] == pytest.approx(expected)
