import numpy as np
import pytest

from urdutools.models.file import load_model
from urdutools.models.scorers.linear import read_weights
from urdutools.models.templates import Hasher, parse_templates
from urdutools.script.common import common_words
from urdutools.stages.segment.counts import WordCounts
from urdutools.stages.segment.evidence import Evidence, categories
from urdutools.stages.segment.lattice import LONGEST_WORD, WordLattice
from urdutools.stages.segment.letters import Letters
from urdutools.stages.segment.weights import GapWeights

WORDS = [word.decode() for word in common_words()[:30_000:10]]


def lines(count, separator=""):
    rng = np.random.default_rng(0)
    return [separator.join(rng.choice(WORDS, rng.integers(7))) for _ in range(count)]


@pytest.fixture(scope="module")
def model():
    return load_model("segment")


@pytest.fixture(scope="module")
def counts(model):
    return WordCounts(model.arrays)


def test_the_lattice_agrees_with_a_plain_search(counts):
    letters = Letters.of(lines(25))
    lattice = WordLattice(letters, counts, counts.costs, unknown=11, per_letter=2)
    for start, end in zip(letters.starts.tolist(), letters.ends.tolist(), strict=True):
        spans = [(a, b) for a in range(start, end) for b in range(a + 1, min(a + LONGEST_WORD, end) + 1)]
        if not spans:
            continue
        listed = counts.costs[counts.words.find(letters.hash(*np.array(spans).T))].tolist()
        costs = {(a, b): min(cost, 11 + 2 * (b - a)) for (a, b), cost in zip(spans, listed, strict=True)}
        forward = {start: 0}
        for a, b in spans:
            forward[b] = min(forward.get(b, np.inf), forward[a] + costs[a, b])
        backward = {end: 0}
        for a, b in reversed(spans):
            backward[a] = min(backward.get(a, np.inf), backward[b] + costs[a, b])
        for gap in range(start + 1, end):
            left = gap - lattice.left_lengths[gap]
            right = gap + lattice.right_lengths[gap]
            spanning = min(forward[a] + costs[a, b] + backward[b] for a, b in spans if a < gap < b)
            assert forward[left] + costs[left, gap] == pytest.approx(forward[gap], abs=1e-3)
            assert backward[right] + costs[gap, right] == pytest.approx(backward[gap], abs=1e-3)
            assert lattice.odds[gap] == pytest.approx(spanning - forward[gap] - backward[gap], abs=1e-3)
        assert lattice.left_lengths[start] == lattice.right_lengths[end] == 0


@pytest.mark.parametrize("name", ["repair", "scratch"])
@pytest.mark.parametrize("chosen", [slice(None), slice(1), slice(12, 13)], ids=["all", "bias", "none in the table"])
def test_the_table_gives_the_weights_of_the_hashed_features(model, counts, name, chosen):
    part = model.part(name)
    templates = parse_templates(enumerate(part.header.templates))[chosen]
    features, weights = read_weights(part, len(part.arrays["transitions"]) - 1)
    letters = Letters.of([*lines(300), *lines(100, " ")])
    slots = letters.inner.nonzero()[0]
    evidence = Evidence(letters, counts, WordLattice(letters, counts, counts.costs), slots)
    expected = weights[features.find(Hasher(templates)(evidence, len(slots)))].sum(axis=0)
    found = GapWeights(templates, features, weights, categories(counts))(evidence, len(slots))
    assert np.allclose(found, expected, atol=1e-4)
