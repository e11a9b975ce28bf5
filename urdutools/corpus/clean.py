"""Finds the posts that repeat an earlier one, are very short or are in a neighbouring language."""

from pathlib import Path

import numpy as np

from urdutools.arrays.hashing import mix
from urdutools.arrays.types import Array, Codes, Index, Mask
from urdutools.arrays.vocabulary import TypeCache
from urdutools.models.attributes import Words
from urdutools.script.keys import fold
from urdutools.script.shapes import SHAPE_NAMES
from urdutools.stages.tokenize import Tokenizer
from urdutools.streams.reader import read_lines
from urdutools.tokens import line_ends

LANGUAGES = Path(__file__).parents[1] / "data/languages.txt"

# Two posts are the same if they differ only in tokens of other shapes than these.
_CONTENT = [SHAPE_NAMES.index(name) for name in ("word", "latin", "capitalized", "number", "hashtag")]
_LEAST_SIGNS = 2  # Words that must speak for another language, besides being more than speak for Urdu.


class Seen:
    """A set of hashes at eight bytes each: sorted runs, which merge as they come to be of like size."""

    def __init__(self) -> None:
        self._runs: list[Codes] = []

    def add(self, hashes: Codes) -> Mask:
        """Whether each was there already, or came earlier among these."""
        distinct, firsts = np.unique(hashes, return_index=True)
        for run in self._runs:
            fresh = run.take(run.searchsorted(distinct), mode="clip") != distinct
            distinct, firsts = distinct[fresh], firsts[fresh]
        if len(distinct):
            self._runs.append(distinct)
        while len(self._runs) > 1 and len(self._runs[-2]) <= 2 * len(self._runs[-1]):
            self._runs.append(np.concatenate((self._runs.pop(), self._runs.pop())))
            self._runs[-1].sort(kind="stable")
        repeated = np.ones(len(hashes), bool)
        repeated[firsts] = False
        return repeated


class Cleaner:
    def __init__(self, least_words: int) -> None:
        rows = [line.split() for _, line in read_lines(str(LANGUAGES)) if not line.startswith("#")]
        self._languages = [
            (frozenset(letters.strip("-")), {*words, *fold([w for w in words if w[0] != "="])})
            for _, letters, *words in rows
        ]
        # Urdu is the first language. Reason 0 is none: the post stays.
        self.reasons = ["", *(row[0] for row in rows[1:]), "short", "duplicate"]
        self._least_words, self._seen = least_words, Seen()
        self._tokenizer = Tokenizer(lines=True)
        self._types = TypeCache(self._study)

    def _study(self, forms: list[str]) -> tuple[Array, Index]:
        """For each form: its hash if it is content, whether it is a word, and a bit for each language that it shows."""
        words = Words(forms, "urdu")
        signs = np.zeros(len(forms), np.uint64)
        for bit, (letters, common) in enumerate(self._languages):
            pairs = zip(forms, words.keys, strict=True)
            shown = [key in common or f"={form}" in common or not letters.isdisjoint(form) for form, key in pairs]
            signs |= np.array(shown, np.uint64) << np.uint64(bit)
        content = np.isin(words.shapes, _CONTENT) & ~np.isin(words.keys, ("RT", "RP"))
        rows = np.stack((words.hashes * content, (words.is_word & content).astype(np.uint64), signs), axis=1)
        return rows, np.ones(len(forms), np.intp)

    def __call__(self, text: bytes, first_lines: Index) -> Index:
        """Each post's index into `reasons`. Post `i` is the lines from `first_lines[i]` up to the next."""
        tokens, size = self._tokenizer(text), len(first_lines) - 1
        lines = line_ends(tokens.data).searchsorted(tokens.starts.take(tokens.bounds[:-1]))
        posts = (first_lines.searchsorted(lines, "right") - 1).repeat(tokens.sizes)
        hashes, is_word, signs = self._types.values(tokens.forms).T
        votes = np.array([np.bincount(posts, signs >> np.uint64(n) & 1, size) for n in range(len(self._languages))])
        reasons = votes.argmax(axis=0) * (votes.max(axis=0) >= _LEAST_SIGNS)
        reasons[np.bincount(posts, is_word, size) < self._least_words] = self.reasons.index("short")

        posts, hashes = posts[hashes > 0], hashes[hashes > 0]
        places, sums = (
            np.arange(len(posts)) - posts.searchsorted(np.arange(size)).take(posts),
            np.zeros(size, np.uint64),
        )
        np.add.at(sums, posts, mix(mix(hashes, np.zeros(1)), places))
        kept = ((reasons == 0) & (sums > 0)).nonzero()[0]
        reasons[kept[self._seen.add(sums.take(kept))]] = self.reasons.index("duplicate")
        return reasons
