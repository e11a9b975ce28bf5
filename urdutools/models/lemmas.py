"""Gives a word its lemma: from a dictionary, or by the edit that words with its ending and tag take."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from urdutools.arrays.pieces import Pieces
from urdutools.arrays.types import Index
from urdutools.arrays.vocabulary import Growing
from urdutools.models.attributes import Words
from urdutools.script.keys import plain_spellings

LONGEST_SUFFIX = 5


def guides(tag: str) -> list[str]:
    """What a rule can be conditioned on, most telling first: the whole tag, its first item, and nothing."""
    return list(dict.fromkeys((tag, tag.partition("|")[0], "")))


def contexts(word: str, tag: str) -> Iterator[str]:
    """The keys of the suffix rules that could apply, in the order in which they are tried."""
    for guide in guides(tag)[-2:]:
        for size in range(min(LONGEST_SUFFIX, len(word) - 1), -1, -1):
            yield f"{guide}\t{word[len(word) - size :]}"


class Lemmatizer:
    """`rules` has "words", from a guide and a key to a lemma, and "edits", from a context to (letters cut, ending)."""

    def __init__(self, rules: dict[str, Any], tags: Sequence[str], fold: str) -> None:
        self._dictionary = {str(key): str(lemma) for key, lemma in rules["words"].items()}
        self._edits = {str(key): (int(cut), str(ending)) for key, (cut, ending) in rules["edits"].items()}
        self._tags, self._fold = list(map(str, tags)), fold
        self.clear()

    def clear(self) -> None:
        self._words: list[tuple[str, str, str, bool]] = []
        self._found: dict[int, int] = {}
        self._heap, self._spans = Growing(np.uint8), Growing(np.intp, 2)

    def extend(self, words: Words) -> None:
        spellings = plain_spellings(words.originals, self._fold)
        self._words += zip(words.originals, words.keys, spellings, words.is_word.tolist(), strict=True)

    def lemma(self, word: int, tag: str) -> str:
        form, key, spelling, is_word = self._words[word]
        for guide in guides(tag):
            if lemma := self._dictionary.get(f"{guide}\t{key}"):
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
