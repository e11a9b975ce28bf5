from itertools import product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from urdutools.languages.runs import best_runs


@given(st.lists(st.tuples(st.integers(-9, 9), st.integers(0, 12)), min_size=1, max_size=8))
def test_a_word_is_foreign_if_every_best_path_has_it_so(words):
    scores, costs = np.array(words).T.copy()
    costs[0] = 0
    paths = np.array(list(product((0, 1), repeat=len(words))))
    totals = paths @ scores - np.abs(np.diff(paths)) @ costs[1:]
    assert best_runs(scores, costs).tolist() == paths[totals == totals.max()].all(axis=0).tolist()
