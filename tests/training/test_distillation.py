import numpy as np
import pytest

from urdutools.training.distillation import averaged, ensemble, label_by_teacher, log_probabilities
from urdutools.training.examples import Examples
from urdutools.training.settings import Settings
from urdutools.training.train import train


def test_a_mean_of_linear_models_equals_their_ensemble(toy):
    models = [train(toy, Settings.of(learner, classes=None)) for learner in ("crf", "svm")]
    examples = Examples(toy, models[0].header.labels, "urdu", Settings())
    mean = log_probabilities(averaged(models, examples, 10**9), toy)
    both = log_probabilities(ensemble({"a": (models[0], 0.5), "b": (models[1], 0.5)}), toy)
    assert mean == pytest.approx(both, abs=1e-3)
    assert mean != pytest.approx(log_probabilities(models[0], toy), abs=1e-3)


def test_the_teacher_is_heard_on_half_the_sentences(toy):
    def teacher(text):
        return np.where(np.arange(len(set(toy.labels))) == 0, 0, -1000) + np.zeros((len(text), 1))

    sentences = list(label_by_teacher(toy, toy, {}, teacher).sentences())
    overruled = [sentence != gold for sentence, gold in zip(sentences, toy.sentences(), strict=True)]
    assert sum(overruled) == len(sentences) // 2
