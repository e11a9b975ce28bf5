"""What every bundled model shares: its terms, and its saving."""

import tempfile
from pathlib import Path

import numpy as np

from recipes.models.floors import shortfalls
from urdutools.models.file import BUNDLED, save_model
from urdutools.models.model import Model

UDTB = "UD Urdu-UDTB (Bhat et al., IIIT Hyderabad), CC BY-NC-SA 4.0"
MMPOST = "MM-POST (Ali and Khan 2024), for research and academic use"


def halved(model: Model) -> Model:
    """The model with its linear weights at half precision, which is ample for choosing tags."""
    arrays = {
        key: array.astype(np.float16) if key.endswith("weights.values") else array
        for key, array in model.arrays.items()
    }
    return Model(model.header, arrays, {name: halved(part) for name, part in model.parts.items()})


def bundle(
    corpora: Path, model: Model, name: str, summary: str, *sources: str, scores: dict[str, float] | None = None
) -> None:
    """`sources` are the corpora beside those two, whose commonest tags all models use."""
    terms = f"Non-commercial use only. Built from {'; '.join((*sources, UDTB))}; and {MMPOST}."
    model.header.summary = summary
    model.header.terms = terms
    model.header.scores = scores or {}
    install(corpora, halved(model), name)


def install(corpora: Path, model: Model, name: str) -> None:
    """Replaces the bundled model of that name, unless the new one, read back from a file, is below a floor."""
    with tempfile.TemporaryDirectory() as folder:
        candidate = Path(folder, f"{name}.model")
        save_model(model, candidate)
        faults = shortfalls(name, corpora, str(candidate))
    if faults:
        raise SystemExit(f"the bundled {name} is kept, as the new one falls short: {'; '.join(faults)}")
    save_model(model, BUNDLED / f"{name}.model")
