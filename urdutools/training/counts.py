"""Counts words and word pairs for a segmenter, and tells true words from glued ones."""

from collections.abc import Iterable

import numpy as np

from urdutools.arrays.batches import padded, padded_places
from urdutools.arrays.hashing import KeyIndex
from urdutools.arrays.types import Array, Codes, Index
from urdutools.arrays.vocabulary import Vocabulary
from urdutools.stages.segment.counts import WordCounts, pair_keys
from urdutools.stages.segment.letters import Letters
from urdutools.tokens import Tokens

_MOST_WORDS, _MOST_PAIRS = 90_000, 330_000


class WordCounter:
    """Word and pair counts, to which texts are added and from which a part can be left out."""

    def __init__(self) -> None:
        self._forms: list[str] = []
        self._vocabulary = Vocabulary(self._forms.extend)
        self._texts: list[tuple[Index, int]] = []

    def add(self, blocks: Iterable[Tokens], weight: int = 1) -> int:
        """Gives the text's number."""
        streams = [
            padded(self._vocabulary.lookup(tokens.forms).astype(np.int32), *padded_places(tokens.bounds, 1))
            for tokens in blocks
        ]
        self._texts.append((np.concatenate([np.zeros(1, np.int32), *streams]), weight))
        return len(self._texts) - 1

    def held_out_arrays(self, left_out: Iterable[int | None]) -> Iterable[dict[str, Array]]:
        """The arrays of a WordCounts for each text left out in turn; None leaves none out."""
        letters = Letters.of(self._forms)
        hashes = letters.line_hashes * letters.pure
        words = [_tally(hashes, np.bincount(stream, minlength=len(hashes)) * weight) for stream, weight in self._texts]
        pairs = []
        for stream, weight in self._texts:
            left, right = hashes.take(stream[:-1]), hashes.take(stream[1:])
            keys, counts = np.unique(pair_keys(left, right)[(left > 0) & (right > 0)], return_counts=True)
            pairs.append((keys, counts * weight))
        slots = letters.inner.nonzero()[0]
        line = letters.line_of(slots)
        halves = pair_keys(
            letters.hash(letters.starts.take(line), slots),
            letters.hash(slots, (letters.starts + letters.lengths).take(line)),
        )
        for text in left_out:
            keys, counts = _commonest([part for number, part in enumerate(words) if number != text], _MOST_WORDS)
            all_pairs, pair_counts = _commonest([part for number, part in enumerate(pairs) if number != text], None)
            apart = np.zeros(len(keys) + 1)
            np.maximum.at(
                apart,
                KeyIndex(keys).find(hashes.take(line)),
                np.append(pair_counts, 0).take(KeyIndex(all_pairs).find(halves)),
            )
            yield WordCounts.arrays(
                keys, counts, counts >= apart[:-1], *_commonest([(all_pairs, pair_counts)], _MOST_PAIRS)
            )


def _tally(keys: Codes, counts: Array) -> tuple[Codes, Array]:
    distinct, rows = np.unique(keys, return_inverse=True)
    totals = np.bincount(rows, counts)
    kept = (distinct > 0) & (totals > 0)
    return distinct[kept], totals[kept]


def _commonest(parts: list[tuple[Codes, Array]], most: int | None) -> tuple[Codes, Array]:
    keys, counts = _tally(*map(np.concatenate, zip(*parts, strict=True)))
    kept = counts > (np.sort(counts)[-most - 1] if most and len(counts) > most else 0)
    return keys[kept], counts[kept]
