"""Asks where a word might be cut, and whether a pair might be closed up. A model can hold its answers ready."""

from collections.abc import Iterable, Mapping

import numpy as np

from urdutools.arrays.types import Array, Index, Mask
from urdutools.models.model import stored
from urdutools.stages.segment.counts import WordCounts
from urdutools.stages.segment.gaps import INSIDE, WORD, Labeller
from urdutools.stages.segment.letters import NOTHING, SPACE, Letters

# A word's ready answer has a bit for the gap before each letter, so a longer word has none.
_MOST_LETTERS = 16
_BITS = (1 << np.arange(_MOST_LETTERS)).astype(np.uint16)
_BATCH_WORDS = 2048  # Bounds the memory of one lattice.


class Answers:
    """`arrays` may be those of `ready_answers`, which spare the labeller most words. Each has a row per listed word:

    - `answers.ready`: whether the other two hold its answers;
    - `answers.cuts`: the gaps at which the labeller cuts it;
    - `answers.closes`: the gaps at which a space, were it typed there, would be taken out again.
    """

    def __init__(self, label: Labeller, word_counts: WordCounts, arrays: Mapping[str, Array] | None = None) -> None:
        self._label = label
        self._words = word_counts.words

        def column(name: str) -> Array:
            if not arrays or "answers.ready" not in arrays:
                return np.zeros(self._words.size + 1, np.uint16)
            return np.pad(stored(arrays, name, "u", self._words.size), (0, 1))

        self._is_ready = column("answers.ready") > 0
        self._cuts = column("answers.cuts")
        self._closes = column("answers.closes")

    def cuts(self, words: Letters, wanted: Mask) -> Mask:
        """For each slot of the `wanted` words, whether a word ends before it."""
        rows, is_ready = self._ready_rows(words, NOTHING)
        is_cut = np.zeros(len(words), bool)
        bits = self._cuts.take(rows) * (wanted & is_ready)
        lines, places = (bits[:, None] & _BITS).nonzero()
        is_cut[words.starts.take(lines) + places] = True
        asked = (wanted & ~is_ready).nonzero()[0]
        if len(asked):
            is_cut[words.slots_of(asked)] = self._label(words.take(asked)) == WORD
        return is_cut

    def closes(self, pairs: Letters) -> Mask:
        """Whether each pair has its space closed, and no boundary elsewhere."""
        rows, is_ready = self._ready_rows(pairs, SPACE)
        spaces = (pairs.before == SPACE).nonzero()[0]
        lines = pairs.line_of(spaces)
        bits = _BITS.take(spaces - pairs.starts.take(lines), mode="clip")
        is_known_to_close = (self._closes.take(rows.take(lines)) & bits) > 0
        closes = np.zeros(len(rows), bool)
        closes[lines] = is_known_to_close | ~is_ready.take(lines)  # The labeller then rules on those not ready.
        asked = (closes & ~is_ready).nonzero()[0]
        if len(asked):
            letters = pairs.take(asked)
            closes[asked] = ~np.logical_or.reduceat(self._label(letters) != INSIDE, letters.starts)
        return closes

    def _ready_rows(self, letters: Letters, gap: int) -> tuple[Index, Mask]:
        """Each line's row in the word list, and whether its answer is ready.

        Answers are stored for lines of letters alone, if `gap` is NOTHING, and with one space, if it is SPACE.
        """
        rows = self._words.find(letters.line_hashes)
        has_that_gap = np.add.reduceat(letters.before, letters.starts) == gap
        return rows, self._is_ready.take(rows) & has_that_gap


def ready_answers(label: Labeller, word_counts: WordCounts, forms: Iterable[str]) -> dict[str, Array]:
    """The arrays that `Answers` reads, for the listed words among the forms. A model lists only their hashes."""
    size = word_counts.words.size
    letters = Letters.of(list(forms))
    rows = word_counts.words.find(letters.line_hashes)
    fitting = ((rows < size) & (letters.lengths <= _MOST_LETTERS)).nonzero()[0]
    rows, firsts = np.unique(rows.take(fitting), return_index=True)
    distinct = fitting.take(firsts)
    words = letters.spelt(letters.starts.take(distinct), letters.ends.take(distinct))

    answers = Answers(label, word_counts)
    cuts = np.zeros(size, np.uint16)
    closes = np.zeros(size, np.uint16)
    for start in range(0, len(words), _BATCH_WORDS):
        batch = words[start : start + _BATCH_WORDS]
        letters = Letters.of(batch)
        slots = letters.inner.nonzero()[0]
        lines = letters.line_of(slots)
        places = slots - letters.starts.take(lines)
        pairs = [f"{word[:place]} {word[place:]}" for word in batch for place in range(1, len(word))]
        is_cut = answers.cuts(letters, np.ones(len(batch), bool)).take(slots)
        is_closed = answers.closes(Letters.of(pairs))
        np.add.at(cuts, rows.take(start + lines), _BITS.take(places) * is_cut)
        np.add.at(closes, rows.take(start + lines), _BITS.take(places) * is_closed)
    is_ready = np.bincount(rows, minlength=size).astype(np.uint8)
    return {"answers.ready": is_ready, "answers.cuts": cuts, "answers.closes": closes}
