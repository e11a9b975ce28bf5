"""Lexicons that fix or limit the tags of a word, or of every token of a shape."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np

from urdutools.arrays.hashing import KeyIndex
from urdutools.arrays.types import Index
from urdutools.errors import InputError
from urdutools.formats.sniff import FORM_NAMES, plain_name
from urdutools.models.attributes import Words
from urdutools.script.shapes import SHAPE_NAMES, WIDER
from urdutools.streams.reader import read_lines

# A word, or a shape such as `<url>`, and the tags that it may have.
Lexicon: TypeAlias = Mapping[str, Sequence[str]]


def read_lexicon(path: str, encoding: str = "utf-8") -> dict[str, list[str]]:
    """Lines of a word and its tags. The word ends at a tab or, in a line without one, at a space."""
    lexicon: dict[str, list[str]] = {}
    for index, (number, line) in enumerate(read_lines(path, encoding)):
        word, _, tags = line.partition("\t" if "\t" in line else " ")
        if line.startswith("# ") or (not index and plain_name(word) in FORM_NAMES and "tag" in tags.lower()):
            continue
        if not tags.split():
            raise InputError("the word has no tag; write it as: word, a tab, its tags", path, number)
        lexicon.setdefault(word.strip(), []).extend(tags.replace(",", " ").split() or [","])
    return lexicon


def frozen(lexicon: Lexicon | None) -> tuple[tuple[str, tuple[str, ...]], ...]:
    """A lexicon's entries as a hashable value. A single tag may be given as a string."""
    return tuple((word, (tags,) if isinstance(tags, str) else tuple(tags)) for word, tags in (lexicon or {}).items())


class Limits:
    """Some lexicons as a table of allowed labels. A word outranks a shape, and a later lexicon an earlier one."""

    def __init__(self, lexicons: Sequence[Lexicon], labels: Sequence[str], fold: str) -> None:
        numbers: dict[str, list[int]] = {}
        for number, label in enumerate(labels):
            numbers.setdefault(label, []).append(number)
        kinds: dict[frozenset[int], int] = {frozenset(range(len(labels))): 0}
        self._by_shape = np.zeros(len(SHAPE_NAMES), np.intp)
        by_word: dict[int, int] = {}
        for lexicon in lexicons:
            lexicon = {f"<{a}>": lexicon[f"<{b}>"] for a, b in WIDER.items() if f"<{b}>" in lexicon} | dict(lexicon)
            merged: dict[int, frozenset[int]] = {}
            for (entry, tags), key in zip(lexicon.items(), Words(list(lexicon), fold).hashes.tolist(), strict=True):
                if not (allowed := frozenset(number for tag in tags for number in numbers.get(tag, ()))):
                    continue  # The entry is for another model's tagset.
                if entry[:1] + entry[-1:] == "<>" and entry[1:-1] in SHAPE_NAMES:
                    self._by_shape[SHAPE_NAMES.index(entry[1:-1])] = kinds.setdefault(allowed, len(kinds))
                else:
                    merged[key] = merged.get(key, allowed) | allowed
            by_word.update({key: kinds.setdefault(allowed, len(kinds)) for key, allowed in merged.items()})
        self._words = KeyIndex(np.array(sorted(by_word), np.uint64))
        self._by_word = np.array([*(by_word[key] for key in sorted(by_word)), -1])
        # What to add to the scores of a word of each kind; kind 0 is free.
        self.penalties = np.full((len(kinds), len(labels)), -np.inf, np.float32)
        for allowed, kind in kinds.items():
            self.penalties[kind, list(allowed)] = 0

    def kinds(self, words: Words) -> Index:
        kinds = self._by_word.take(self._words.find(words.hashes))
        return np.where(kinds < 0, self._by_shape.take(words.shapes) if self._by_shape.any() else 0, kinds)
