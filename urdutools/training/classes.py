"""Learns word vectors and classes from raw text: k-means over an SVD of neighbour counts."""

from collections.abc import Iterable

import numpy as np

from urdutools.arrays.batches import padded, padded_places
from urdutools.arrays.types import Array, Codes, Index
from urdutools.arrays.vocabulary import Growing, Vocabulary
from urdutools.errors import InputError
from urdutools.models.attributes import Words, WordTable
from urdutools.models.header import ClassesHeader
from urdutools.models.model import Model
from urdutools.models.sources import Source
from urdutools.script.keys import fitting_fold
from urdutools.tokens import Tokens
from urdutools.training.outside import CLASS_COUNTS
from urdutools.training.settings import Settings
from urdutools.training.vectors import as_bytes

MOST_WORDS = 60_000
DIMENSIONS = 40
# For each offset, how many of the commonest words count as contexts there.
_CONTEXTS = {-1: 2500, 1: 2500, -2: 500, 2: 500}
_LEAST_COUNT = 3
_ROWS = 4096
_CONTEXT_SMOOTHING = 0.75  # As in word2vec, this power makes rare contexts count for less.
_K_MEANS_ROUNDS = 20
_WORDS_PER_CENTRE = 20  # The first centres are drawn from this many of the commonest words each.


def read_stream(blocks: Iterable[Tokens], fold: str | None) -> tuple[Codes, Index, Index, str]:
    """Key hashes from commonest to rarest, their counts, the text as padded ranks, and the fold used."""
    forms: list[str] = []
    vocabulary = Vocabulary(forms.extend)
    stream = Growing(np.int32)
    for tokens in blocks:
        stream.extend(padded(vocabulary.lookup(tokens.forms), *padded_places(tokens.bounds, 2)))
    fold = fold or fitting_fold([forms[index] for index in stream.array[:100_000].tolist()])
    words = Words(forms, fold)
    hashes, key_of_type = np.unique(words.hashes, return_inverse=True)
    counts = np.bincount(key_of_type, np.bincount(stream.array, minlength=len(forms)))
    order = np.argsort(-counts, kind="stable")
    ranks = np.argsort(order).astype(np.int32)
    return hashes[order], counts[order].astype(np.intp), ranks[key_of_type][stream.array], fold


def word_vectors(stream: Index, size: int) -> Array:
    """Unit vectors for the `size` commonest words, from their positive mutual information with their neighbours."""
    cells = []
    width = 0
    for offset, contexts in _CONTEXTS.items():
        neighbours = np.roll(stream, -offset)
        kept = (stream < size) & (neighbours < contexts)
        pairs, counts = np.unique(stream[kept].astype(np.int64) << 16 | neighbours[kept] + width, return_counts=True)
        cells.append((pairs >> 16, pairs & 0xFFFF, counts))
        width += contexts
    rows, columns, counts = (np.concatenate(part) for part in zip(*cells, strict=True))
    # The decomposition takes cubic time in the width, and a small text has few of the contexts.
    used, columns = np.unique(columns, return_inverse=True)
    width = max(len(used), DIMENSIONS)
    shares = np.bincount(columns, counts) ** _CONTEXT_SMOOTHING
    expected = np.bincount(rows, counts)[rows] * (shares / shares.sum())[columns]
    values = np.log1p(counts / expected)
    values /= np.sqrt(np.bincount(rows, values**2))[rows]

    def dense(start: int) -> Array:
        matrix = np.zeros((min(_ROWS, size - start), width), np.float32)
        inside = (rows >= start) & (rows < start + _ROWS)
        matrix[rows[inside] - start, columns[inside]] = values[inside]
        return matrix

    # The axes come from the commoner words, whose counts are the least noisy.
    gram = sum(block.T @ block for block in map(dense, range(0, min(size, 5 * _ROWS), _ROWS)))
    axes = np.linalg.eigh(gram)[1][:, ::-1][:, :DIMENSIONS]
    vectors = np.concatenate([dense(start) @ axes for start in range(0, size, _ROWS)])
    return unit(vectors - vectors.mean(axis=0))


def unit(vectors: Array) -> Array:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)


def k_means(vectors: Array, weights: Array, count: int, rng: np.random.Generator) -> Index:
    """The class of each unit vector, by cosine."""
    count = min(count, len(vectors))
    centres = vectors[rng.choice(min(len(vectors), _WORDS_PER_CENTRE * count), count, replace=False)]
    for _ in range(_K_MEANS_ROUNDS):
        classes = np.concatenate(
            [(vectors[i : i + _ROWS] @ centres.T).argmax(axis=1) for i in range(0, len(vectors), _ROWS)]
        )
        sums = np.stack([np.bincount(classes, column * weights, count) for column in vectors.T], axis=1)
        centres = unit(sums).astype(np.float32)
    return classes


def train_classes(blocks: Iterable[Tokens], credit: str, settings: Settings) -> Model:
    hashes, counts, stream, fold = read_stream(blocks, settings.fold)
    size = min(MOST_WORDS, int((counts >= _LEAST_COUNT).sum()))
    if size < 10:
        raise InputError(f"too little text for word classes: under ten words occur {_LEAST_COUNT} times", credit)
    vectors = word_vectors(stream, size)
    rng = np.random.default_rng(settings.seed)
    columns = {}
    for done, count in enumerate(CLASS_COUNTS, 1):
        settings.progress(done, len(CLASS_COUNTS))
        classes = k_means(vectors, np.log(counts[:size]), count, rng)
        columns[f"class{count}"] = (classes + 1).astype(np.min_scalar_type(count))
    columns["vector"] = as_bytes(vectors)
    sources = [Source(f"word classes from {credit}", settings.terms)]
    header = ClassesHeader(fold=fold, sources=sources, credit={"classes": sources})
    header.data = {"tokens": int(counts[hashes != 0].sum()), "words": size}
    return Model(header, WordTable.of((hashes[:size], columns)).arrays())
