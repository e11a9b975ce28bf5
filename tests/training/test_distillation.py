from dataclasses import replace

import numpy as np
import pytest

from urdutools.corpus.corpus import Corpus
from urdutools.evaluation.accuracy import model_accuracy
from urdutools.training.distillation import label_probabilities, train_student, train_teacher
from urdutools.training.settings import Settings


def test_a_student_keeps_few_weights_and_learns_its_teacher(toy):
    settings = Settings(classes=None)
    teacher = train_teacher(toy, settings)
    assert model_accuracy(teacher, toy) > 95
    settings = replace(settings, silver=toy, silver_probabilities=label_probabilities(teacher, toy))
    student = train_student(toy, settings, 300)
    assert len(student.arrays["weights.values"]) < 400
    assert model_accuracy(student, toy) > 95


def test_a_student_learns_doubt_as_well_as_labels():
    gold = Corpus.of([[("a", "A")], [("b", "B")]] * 10)
    silver = Corpus.of([[("c", "A")]] * 600)
    settings = Settings(classes=None, silver=silver, silver_probabilities=np.tile([0.7, 0.3], (600, 1)))
    student = train_student(gold, settings, 1000)
    assert label_probabilities(student, silver)[0] == pytest.approx([0.7, 0.3], abs=0.03)
