"""Scores tokens by an LSTM over their summed feature embeddings and their word vectors."""

from collections.abc import Callable

import numpy as np

from urdutools.arrays.batches import Steps, length_batches, runs
from urdutools.arrays.pieces import ranges
from urdutools.arrays.types import Index, Scores
from urdutools.arrays.vocabulary import Growing
from urdutools.models.attributes import Words, WordTable
from urdutools.models.features import FeatureSums
from urdutools.models.header import LstmHeader
from urdutools.models.model import Model, stored, stored_index
from urdutools.models.scorers.recurrent import run_lstm
from urdutools.models.scorers.scorer import Emissions, Ids, Scorer, picked, stored_transitions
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
        self._sums = sums
        self._table = table
        self._weights = weights
        self.transitions = transitions
        self._projected = Growing(np.float32, weights["input"].shape[1])
        self.columns = sums.columns
        self.reach = sums.reach
        self.cells = sums.cells + weights["input"].shape[1]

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
            inputs = self._sums.total(ids, steps.positions)
            inputs += self._projected.array.take(ids[0].take(steps.positions), axis=0)
            top = np.hstack((inputs, run_lstm(weights, inputs, steps).outputs))
            scores[steps.positions] = top @ weights["output"] + weights["output_bias"]
        return lambda positions, candidates: picked(scores.take(positions, axis=0), candidates)


def _layers(model: Model, width: int, labels: int) -> dict[str, Scores]:
    directions, hidden, gates = stored(model.arrays, "recurrent", "f", None, None, None).shape
    shapes = {
        "projection": (None, width),
        "input": (directions, width, gates),
        "recurrent": (directions, hidden, 4 * hidden),
        "bias": (directions, 1, gates),
        "output": (width + directions * hidden, labels),
        "output_bias": (labels,),
    }
    return {name: stored(model.arrays, name, "f", *shapes[name]).astype(np.float32) for name in LAYERS}


def prepare(model: Model) -> Callable[[], Scorer]:
    header = model.header_of(LstmHeader)
    templates = parse_templates(enumerate(header.templates), model.name)
    features = stored_index(model.arrays, "features")
    table = WordTable(model.arrays)
    scales = stored(model.arrays, "embeddings.scales", "f", features.size).astype(np.float32)
    embeddings = stored(model.arrays, "embeddings", "i", features.size, None) * scales[:, None]
    embeddings = np.pad(embeddings, ((0, 1), (0, 0)))
    weights = _layers(model, embeddings.shape[1], len(header.labels))
    transitions = stored_transitions(model, len(header.labels))
    return lambda: LstmScorer(FeatureSums(templates, features, embeddings, table), table, weights, transitions)
