"""Scores tokens by an LSTM over their summed feature embeddings and their word vectors."""

from collections.abc import Callable

import numpy as np

from urdutools.arrays.batches import Steps, length_batches, runs
from urdutools.arrays.hashing import KeyIndex
from urdutools.arrays.pieces import ranges
from urdutools.arrays.types import Index, Scores
from urdutools.arrays.vocabulary import Growing
from urdutools.models.attributes import Words, WordTable
from urdutools.models.features import FeatureSums
from urdutools.models.file import Model
from urdutools.models.scorers.recurrent import run_lstm
from urdutools.models.scorers.scorer import Emissions, Ids, Scorer
from urdutools.models.templates import parse_templates

LAYERS = ("projection", "input", "recurrent", "bias", "output", "output_bias")
VECTOR_SCALE = 1 / 40  # Vectors are stored as bytes.
LONGEST = 500  # A longer sentence is read in parts.
_BATCH_TOKENS = 4096


def in_parts(starts: Index, lengths: Index) -> tuple[Index, Index]:
    parts = -(-lengths // LONGEST)
    offsets = ranges(np.zeros_like(parts), parts) * LONGEST
    return starts.repeat(parts) + offsets, np.minimum(lengths.repeat(parts) - offsets, LONGEST)


class LstmScorer:
    def __init__(self, sums: FeatureSums, table: WordTable, weights: dict[str, Scores], transitions: Scores) -> None:
        self._sums, self._table, self._weights, self.transitions = sums, table, weights, transitions
        self._projected = Growing(np.float32, weights["input"].shape[1])
        self.columns, self.reach, self.cells = sums.columns, sums.reach, sums.cells + weights["input"].shape[1]

    def extend(self, column: int, words: Words) -> Scores | None:
        if self._sums.extend(column, words) is None:
            return None
        vectors = self._table.lookup(words, ["vector"])["vector"]
        self._projected.extend(vectors * np.float32(VECTOR_SCALE) @ self._weights["projection"])
        # Nothing is known of a word out of context, so every label stays a candidate.
        return np.zeros((len(words), len(self.transitions) - 1), np.float32)

    def emissions(self, ids: Ids) -> Emissions:
        weights = self._weights
        scores = np.zeros((len(ids[0]), len(self.transitions) - 1), np.float32)
        starts, lengths = in_parts(*runs(ids[0] > 0))
        for batch in length_batches(lengths, len(lengths), _BATCH_TOKENS):
            steps = Steps(starts.take(batch), lengths.take(batch))
            inputs = self._projected.array.take(ids[0].take(steps.positions), axis=0)
            for matrix, rows in self._sums.terms(ids, steps.positions):
                inputs += matrix.take(rows, axis=0)
            top = np.hstack((inputs, run_lstm(weights, inputs, steps).outputs))
            scores[steps.positions] = top @ weights["output"] + weights["output_bias"]
        return lambda positions, candidates: scores.take(positions * scores.shape[1] + candidates, mode="clip")


def prepare(model: Model) -> Callable[[], Scorer]:
    templates = parse_templates(enumerate(model.header["templates"]), model.name)
    features, table = KeyIndex(model.arrays["features"]), WordTable(model.arrays)
    scales = model.arrays["embeddings.scales"].astype(np.float32).reshape(features.size, 1)
    embeddings = np.pad(model.arrays["embeddings"] * scales, ((0, 1), (0, 0)))
    weights = {name: model.arrays[name].astype(np.float32) for name in LAYERS}
    transitions = model.arrays["transitions"]
    return lambda: LstmScorer(FeatureSums(templates, features, embeddings, table), table, weights, transitions)
