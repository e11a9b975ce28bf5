"""Gives a word its lemma: from a dictionary, or by the edit that words with its ending and tag take."""

from collections.abc import Iterator

import numpy as np

from urdutools.arrays.pieces import Pieces
from urdutools.arrays.types import Index
from urdutools.arrays.vocabulary import Growing
from urdutools.models.attributes import Words
from urdutools.models.header import LemmaRules
from urdutools.script.keys import plain_spellings

LONGEST_SUFFIX = 5


def conditions(tag: str) -> list[str]:
    """What a rule can be conditioned on, most telling first: the whole tag, its first item, and nothing."""
    return list(dict.fromkeys((tag, tag.partition("|")[0], "")))


def contexts(word: str, tag: str) -> Iterator[str]:
    """The keys of the suffix rules that could apply, in the order in which they are tried."""
    for condition in conditions(tag)[-2:]:
        for size in range(min(LONGEST_SUFFIX, len(word) - 1), -1, -1):
            yield f"{condition}\t{word[len(word) - size :]}"


class Lemmatizer:
    def __init__(self, rules: LemmaRules, fold: str) -> None:
        self._dictionary = rules.words
        self._edits = rules.edits
        self._tags = rules.guiding_tags
        self._fold = fold
        self.clear()

    def clear(self) -> None:
        self._words: list[tuple[str, str, str, bool]] = []
        self._found: dict[int, int] = {}  # From a word type and a label, as one number, to a row of the spans.
        self._heap = Growing(np.uint8)
        self._spans = Growing(np.intp, 2)  # The start and length of each lemma in the heap.

    def extend(self, words: Words) -> None:
        spellings = plain_spellings(words.originals, self._fold)
        self._words += zip(words.originals, words.keys, spellings, words.is_word.tolist(), strict=True)

    def lemma(self, word: int, tag: str) -> str:
        form, key, spelling, is_word = self._words[word]
        for condition in conditions(tag):
            if lemma := self._dictionary.get(f"{condition}\t{key}"):
                return form if lemma == f"={form}" else spelling if lemma.startswith("=") else lemma
        for context in contexts(spelling, tag) if is_word else ():
            if edit := self._edits.get(context):
                return spelling[: len(spelling) - edit[0]] + edit[1] or spelling
        return spelling

    def __call__(self, types: Index, labels: Index) -> Pieces:
        distinct, cases = np.unique(types * len(self._tags) + labels, return_inverse=True)
        fresh = [pair for pair in distinct.tolist() if pair not in self._found]
        lemmas = Pieces.of(
            [self.lemma(pair // len(self._tags), self._tags[pair % len(self._tags)]).encode() for pair in fresh]
        )
        self._found.update(zip(fresh, range(len(self._spans), len(self._spans) + len(fresh)), strict=True))
        self._spans.extend(np.stack((lemmas.starts + len(self._heap), lemmas.lengths), axis=1))
        self._heap.extend(np.frombuffer(lemmas.data, np.uint8))
        rows = np.fromiter(map(self._found.__getitem__, distinct.tolist()), np.intp, len(distinct)).take(cases)
        starts, lengths = self._spans.array.take(rows, axis=0).T
        return Pieces(self._heap.array.tobytes(), starts, lengths)
