"""What every bundled model shares: its terms, and its saving."""

import tempfile
from pathlib import Path

import numpy as np

from recipes.models.floors import shortfalls
from urdutools.models.file import BUNDLED, save_model
from urdutools.models.header import TaggerHeader
from urdutools.models.model import Model
from urdutools.models.sources import Source, merged


def halved(model: Model) -> Model:
    """The model with its linear weights at half precision, which is ample for choosing tags."""
    arrays = {
        key: array.astype(np.float16) if key.endswith("weights.values") else array
        for key, array in model.arrays.items()
    }
    return Model(model.header, arrays, {name: halved(part) for name, part in model.parts.items()})


def bundle(
    corpora: Path, model: Model, name: str, summary: str, *sources: Source, scores: dict[str, float] | None = None
) -> None:
    """`sources` are those of the training data. They replace the bare file names that training recorded."""
    model.header.summary = summary
    model.header.sources = merged(sources, (source for source in model.header.sources if source.terms))
    model.header.scores = scores or {}
    if isinstance(model.header, TaggerHeader):
        model.header.marks_foreign = True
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
