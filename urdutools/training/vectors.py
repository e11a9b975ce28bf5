"""Word vectors for the LSTM: from a classes file, or from a word2vec text file."""

import numpy as np

from urdutools.arrays.types import Array, Codes
from urdutools.errors import InputError
from urdutools.models.attributes import Words
from urdutools.streams.reader import read_lines

MOST_VECTORS = 200_000


def as_bytes(vectors: Array) -> Array:
    """Vectors of one length, whose typical value is a fifth of what a byte holds."""
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
    return np.rint(vectors / lengths * 25 * np.sqrt(vectors.shape[1])).clip(-127, 127).astype(np.int8)


def read_word2vec(path: str, fold: str) -> tuple[Codes, Array]:
    """The first MOST_VECTORS words, which such files give commonest first. The line of counts is optional."""
    words: list[str] = []
    rows: list[Array] = []
    size = 0
    for index, (number, line) in enumerate(read_lines(path)):
        cells = line.split()
        if not index and len(cells) == 2 and all(map(str.isdecimal, cells)):
            size = int(cells[1])
            continue
        size = size or len(cells) - 1
        try:
            row = np.array(cells[-size:], np.float32)
        except ValueError:
            row = np.zeros(0, np.float32)
        if not size or len(row) != size or not np.isfinite(row).all():
            raise InputError("is not a word and its numbers; give vectors in word2vec's text format", path, number)
        if len(cells) == size:
            continue  # Its word is white space, such as fastText's no-break space, and so is never a token.
        words.append(" ".join(cells[:-size]))
        rows.append(row)
        if len(rows) == MOST_VECTORS:
            break
    if not rows:
        raise InputError("holds no vectors", path)
    keys, firsts = np.unique(Words(words, fold).hashes, return_index=True)
    return keys, as_bytes(np.array(rows)[firsts])
