import pytest
from hypothesis import settings

import urdutools.cli  # noqa: F401  (keeps BLAS to one thread, as the commands do)
from tests.helpers import DATA
from urdutools.corpus.corpus import read_corpus
from urdutools.models.file import save_model
from urdutools.training.settings import Settings
from urdutools.training.train import train

settings.register_profile("quick", max_examples=150, derandomize=True, deadline=None, database=None)
settings.register_profile("long", max_examples=10_000, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def toy():
    return read_corpus([str(DATA / "train.tsv")])


@pytest.fixture(scope="session")
def toy_model(toy, tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "toy.model"
    save_model(train(toy, Settings.of(classes=None)), path)
    return path
