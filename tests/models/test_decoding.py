from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from urdutools.arrays.batches import padded_places
from urdutools.models.decoding import viterbi as viterbi_module
from urdutools.models.decoding.decoder import prune
from urdutools.models.decoding.marginals import marginals
from urdutools.models.decoding.viterbi import viterbi
from urdutools.models.scorers.scorer import picked

LABELS = 4
problems = given(st.lists(st.integers(1, 5), max_size=4), st.integers(1, 2), st.integers(0, 999))


def lattice(sizes, order, seed):
    rng = np.random.default_rng(seed)
    bounds = np.cumsum([0, *sizes])
    places, size = padded_places(bounds, order)
    scores = rng.normal(size=(size, LABELS + 1)).astype(np.float32)
    transitions = rng.normal(size=(LABELS + 1,) * (order + 1)).astype(np.float32)
    transitions[..., LABELS, LABELS] = 0  # As in any model, what follows a boundary is no longer scored.
    return np.split(places, bounds[1:-1]) if sizes else [], scores, transitions, rng


def path_score(path, places, scores, transitions):
    order = transitions.ndim - 1
    chain = [LABELS] * order + [*path, LABELS]
    return scores[places, path].sum() + sum(transitions[tuple(chain[i : i + order + 1])] for i in range(len(path) + 1))


@pytest.mark.parametrize("cells", [1 << 21, 1])
@pytest.mark.parametrize("pruned", [True, False])
@problems
def test_viterbi_equals_brute_force(cells, pruned, sizes, order, seed):
    sentences, scores, transitions, rng = lattice(sizes, order, seed)
    candidates = np.full((len(scores), 3 if pruned else LABELS), LABELS)
    for place in (place for places in sentences for place in places):
        chosen = rng.permutation(LABELS)[: rng.integers(1, 4)]
        candidates[place] = [*chosen, *[chosen[0]] * (3 - len(chosen))] if pruned else range(LABELS)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(viterbi_module, "_MOST_STEP_SCORES", cells)
        labels = viterbi(candidates, lambda positions, choices: picked(scores[positions, :-1], choices), transitions)
    for places in sentences:
        paths = product(*map(set, candidates[places].tolist()))
        assert tuple(labels[places]) == max(paths, key=lambda path: path_score(path, places, scores, transitions))


@problems
def test_marginals_equal_brute_force(sizes, order, seed):
    sentences, scores, transitions, _ = lattice([min(size, 3) for size in sizes], order, seed)
    inside, expected, found = np.zeros(len(scores), bool), *np.zeros((2, len(scores), LABELS))
    for places in sentences:
        inside[places] = True
        for path in product(range(LABELS), repeat=len(places)):
            expected[places, path] += np.exp(path_score(path, places, scores, transitions))
        expected[places] /= expected[places[0]].sum()
    for positions, probabilities in marginals(inside, lambda positions: scores[positions, :LABELS], transitions):
        found[positions] = probabilities
    assert found == pytest.approx(expected, abs=1e-5)


def test_prune_keeps_the_best_within_the_margin():
    scores = np.array([[0, 5, 4, 3.5], [9, 0, 0, 8], [-np.inf, 1, -np.inf, -np.inf]])
    assert prune(scores, 3, 2).tolist() == [[1, 2, 3], [0, 3, 0], [1, 1, 1]]
