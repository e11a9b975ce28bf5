import pytest

from urdutools.evaluation.accuracy import model_accuracy
from urdutools.models.tagger import BlockTagger
from urdutools.training.distillation import averaged, ensemble, train_student, train_teacher
from urdutools.training.examples import Examples
from urdutools.training.settings import Settings
from urdutools.training.train import train


def confidences(model, corpus):
    _, confidence = BlockTagger([model], exact=True, confidence=True)(corpus.tokens())
    return list(map(float, confidence.strings()))


def test_a_mean_of_linear_models_equals_their_ensemble(toy):
    models = [train(toy, Settings.of(learner, classes=None)) for learner in ("crf", "svm")]
    examples = Examples(toy, models[0].header.labels, "urdu", Settings())
    mean = confidences(averaged(models, (0.5, 0.5), examples, 10**9), toy)
    both = confidences(ensemble({"a": (models[0], 0.5), "b": (models[1], 0.5)}), toy)
    assert mean == pytest.approx(both, abs=2e-3)
    assert mean != pytest.approx(confidences(models[0], toy), abs=2e-3)


def test_a_student_keeps_few_weights_and_learns_its_corpus(toy):
    settings = Settings(classes=None)
    assert model_accuracy(train_teacher(toy, settings), toy) > 95
    student = train_student(toy, toy, settings, 300)
    assert len(student.arrays["weights.values"]) < 400
    assert model_accuracy(student, toy) > 95
