import numpy as np
import pytest

from urdutools import InputError
from urdutools.arrays.batches import Steps
from urdutools.corpus.corpus import Corpus
from urdutools.evaluation.accuracy import model_accuracy
from urdutools.training.learners.network import Batch, initial_weights, loss_and_gradients
from urdutools.training.settings import Settings
from urdutools.training.train import train
from urdutools.training.vectors import read_word2vec


@pytest.mark.parametrize("chained", [False, True])
@pytest.mark.parametrize("directions", [1, 2])
def test_gradients_equal_finite_differences(chained, directions):
    rng = np.random.default_rng(0)
    shapes = initial_weights(5, 2, 3, (4, 3, directions), rng)
    weights = {name: rng.normal(0, 0.5, array.shape) for name, array in shapes.items()}
    steps = Steps(np.array([0, 4, 7]), np.array([4, 3, 1]))
    batch = Batch(steps, rng.integers(0, 5, (8, 2)), rng.normal(size=(8, 2)), rng.dirichlet([1] * 3, 8))
    masks = tuple(rng.integers(0, 3, (8, size)) * 0.7 for size in (4, 4 + 3 * directions))
    _, gradients = loss_and_gradients(weights, batch, masks, chained)
    by_position, gradients["embeddings"] = gradients["embeddings"], np.zeros_like(weights["embeddings"])
    np.add.at(gradients["embeddings"], batch.features, by_position[:, None])
    assert set(weights) - set(gradients) == (set() if chained else {"transitions"})
    for name, gradient in gradients.items():
        for index in np.ndindex(gradient.shape):
            losses = []
            for change in (1e-5, -2e-5):
                weights[name][index] += change
                losses.append(loss_and_gradients(weights, batch, masks, chained)[0])
            weights[name][index] += 1e-5
            assert gradient[index] == pytest.approx((losses[0] - losses[1]) / 2e-5, abs=1e-5), (name, index)


def test_only_the_bidirectional_network_sees_ahead():
    corpus = Corpus.of([[("w", last.upper()), ("x", "X"), ("x", "X"), (last, "X")] for last in "ab"] * 60)
    assert model_accuracy(train(corpus, Settings.of("lstm")), corpus) == 100
    assert model_accuracy(train(corpus, Settings.of("lstm", forward=True)), corpus) == 87.5


def test_word2vec_vectors_tell_the_tags_of_unseen_words(tmp_path):
    rng = np.random.default_rng(0)
    rows = [("".join(rng.choice(list("abcdefgh"), 9)), "AB"[number % 2]) for number in range(190)]
    (tmp_path / "v").write_text("190 2\n" + "".join(f"{word} {(tag == 'A') - 0.5} 0.1\n" for word, tag in rows))
    model = train(Corpus.of([row] for row in rows[:150]), Settings.of("lstm", vectors=str(tmp_path / "v")))
    assert model_accuracy(model, Corpus.of([row] for row in rows[150:])) > 90
    (tmp_path / "v").write_text("a 1 2\nb 1 x\n")
    with pytest.raises(InputError, match="line 2"):
        read_word2vec(str(tmp_path / "v"), "none")
