"""Counts words and word pairs for a segmenter, and tells true words from glued ones."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from urdutools.arrays.batches import padded, padded_places
from urdutools.arrays.hashing import KeyIndex
from urdutools.arrays.types import Array, Codes, Index, Mask
from urdutools.arrays.vocabulary import Vocabulary
from urdutools.stages.segment.counts import WordCounts, pair_keys
from urdutools.stages.segment.letters import Letters
from urdutools.tokens import Tokens

# These bound the size of a model file.
_MOST_WORDS = 90_000
_MOST_PAIRS = 330_000


class _Text(NamedTuple):
    ids: Index  # Each token's id in the vocabulary, with a 0 between sentences so that no pair crosses them.
    weight: int


class _Tally(NamedTuple):
    keys: Codes  # Sorted and distinct.
    counts: Array


class _Splits(NamedTuple):
    """Every way of cutting every word in two."""

    words: Codes
    pairs: Codes


class WordCounter:
    """Word and pair counts, to which texts are added and from which a part can be left out."""

    def __init__(self) -> None:
        self._forms: list[str] = []
        self._vocabulary = Vocabulary(self._forms.extend)
        self._texts: list[_Text] = []

    def add(self, blocks: Iterable[Tokens], weight: int = 1) -> int:
        """Gives the text's number."""
        streams: list[Index] = [np.zeros(1, np.int32)]
        for tokens in blocks:
            ids = self._vocabulary.lookup(tokens.forms).astype(np.int32)
            places, size = padded_places(tokens.bounds, padding=1)
            streams.append(padded(ids, places, size))
        self._texts.append(_Text(np.concatenate(streams), weight))
        return len(self._texts) - 1

    def held_out_arrays(self, left_out: Iterable[int | None]) -> Iterable[dict[str, Array]]:
        """The arrays of a WordCounts for each text left out in turn; None leaves none out."""
        letters = Letters.of(self._forms)
        hashes = letters.line_hashes * letters.pure  # By id; 0 for what is not an Urdu word.
        word_tallies = [_count_words(text, hashes) for text in self._texts]
        pair_tallies = [_count_pairs(text, hashes) for text in self._texts]
        splits = _splits(letters, hashes)
        for number in left_out:
            words = _commonest(_sum_without(word_tallies, number), _MOST_WORDS)
            all_pairs = _sum_without(pair_tallies, number)
            genuine = _is_genuine(words, all_pairs, splits)
            pairs = _commonest(all_pairs, _MOST_PAIRS)
            yield WordCounts.arrays(words.keys, words.counts, genuine, pairs.keys, pairs.counts)


def _count_words(text: _Text, hashes: Codes) -> _Tally:
    return _tally(hashes, np.bincount(text.ids, minlength=len(hashes)) * text.weight)


def _count_pairs(text: _Text, hashes: Codes) -> _Tally:
    left = hashes.take(text.ids[:-1])
    right = hashes.take(text.ids[1:])
    both_words = (left > 0) & (right > 0)
    keys, counts = np.unique(pair_keys(left, right)[both_words], return_counts=True)
    return _Tally(keys, counts * text.weight)


def _splits(letters: Letters, hashes: Codes) -> _Splits:
    gaps = letters.inner.nonzero()[0]
    lines = letters.line_of(gaps)
    starts = letters.starts.take(lines)
    ends = starts + letters.lengths.take(lines)
    return _Splits(hashes.take(lines), pair_keys(letters.hash(starts, gaps), letters.hash(gaps, ends)))


def _is_genuine(words: _Tally, pairs: _Tally, splits: _Splits) -> Mask:
    """Whether each word is written whole at least as often as in any two parts."""
    # Both tables get a last row, where `find` sends the keys that are absent.
    split_counts = np.pad(pairs.counts, (0, 1)).take(KeyIndex(pairs.keys).find(splits.pairs))
    most_apart = np.zeros(len(words.keys) + 1)
    np.maximum.at(most_apart, KeyIndex(words.keys).find(splits.words), split_counts)
    return words.counts >= most_apart[:-1]


def _tally(keys: Codes, counts: Array) -> _Tally:
    """Adds up the counts of equal keys, and drops key 0 and what was never seen."""
    distinct, rows = np.unique(keys, return_inverse=True)
    totals = np.bincount(rows, counts)
    kept = (distinct > 0) & (totals > 0)
    return _Tally(distinct[kept], totals[kept])


def _sum_without(tallies: list[_Tally], left_out: int | None) -> _Tally:
    kept = [tally for number, tally in enumerate(tallies) if number != left_out]
    keys = np.concatenate([tally.keys for tally in kept])
    counts = np.concatenate([tally.counts for tally in kept])
    return _tally(keys, counts)


def _commonest(tally: _Tally, most: int) -> _Tally:
    """Keys that tie for the last place all go."""
    if len(tally.counts) <= most:
        return tally
    highest_dropped = np.sort(tally.counts)[-most - 1]
    kept = tally.counts > highest_dropped
    return _Tally(tally.keys[kept], tally.counts[kept])
