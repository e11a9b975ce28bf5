"""Lexicons that fix or limit the tags of a word, or of every token of a shape."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np

from urdutools.arrays.hashing import KeyIndex
from urdutools.arrays.types import Index
from urdutools.models.attributes import Words
from urdutools.script.shapes import SHAPE_NAMES, WIDER

# A word, or a shape such as `<url>`, and the tags that it may have.
Lexicon: TypeAlias = Mapping[str, Sequence[str]]

_UNLISTED = -1


def frozen(lexicon: Lexicon | None) -> tuple[tuple[str, tuple[str, ...]], ...]:
    """A lexicon's entries as a hashable value. A single tag may be given as a string."""
    return tuple((word, (tags,) if isinstance(tags, str) else tuple(tags)) for word, tags in (lexicon or {}).items())


class Constraints:
    """Some lexicons as a table of allowed labels. A word outranks a shape, and a later lexicon an earlier one.

    Each distinct set of allowed labels is a rule. Rule 0 allows all.
    """

    def __init__(self, lexicons: Sequence[Lexicon], labels: Sequence[str], fold: str) -> None:
        self._numbers: dict[str, list[int]] = {}  # An HMM has several states for one tag.
        for number, label in enumerate(labels):
            self._numbers.setdefault(label, []).append(number)
        self._rules = {frozenset(range(len(labels))): 0}
        self._shape_rules = np.zeros(len(SHAPE_NAMES), np.intp)
        by_word: dict[int, int] = {}
        for lexicon in lexicons:
            by_word |= self._add(lexicon, fold)
        self._words = KeyIndex(np.array(sorted(by_word), np.uint64))
        self._word_rules = np.array([*(by_word[key] for key in sorted(by_word)), _UNLISTED])
        # penalties: (rules, labels), what to add to a word's scores.
        self.penalties = np.full((len(self._rules), len(labels)), -np.inf, np.float32)
        for allowed, rule in self._rules.items():
            self.penalties[rule, list(allowed)] = 0

    def _add(self, lexicon: Lexicon, fold: str) -> dict[int, int]:
        """Sets the rules of the lexicon's shapes, and gives those of its words by their hashes."""
        inherited = {f"<{narrow}>": lexicon[f"<{wide}>"] for narrow, wide in WIDER.items() if f"<{wide}>" in lexicon}
        lexicon = inherited | dict(lexicon)
        by_word: dict[int, frozenset[int]] = {}
        for (entry, tags), key in zip(lexicon.items(), Words(list(lexicon), fold).hashes.tolist(), strict=True):
            allowed = frozenset(number for tag in tags for number in self._numbers.get(tag, ()))
            if not allowed:
                continue  # The entry is for another model's tagset.
            if entry[:1] + entry[-1:] == "<>" and entry[1:-1] in SHAPE_NAMES:
                self._shape_rules[SHAPE_NAMES.index(entry[1:-1])] = self._rule(allowed)
            else:
                by_word[key] = by_word.get(key, allowed) | allowed
        return {key: self._rule(allowed) for key, allowed in by_word.items()}

    def _rule(self, allowed: frozenset[int]) -> int:
        return self._rules.setdefault(allowed, len(self._rules))

    def rules(self, words: Words) -> Index:
        by_word = self._word_rules.take(self._words.find(words.hashes))
        by_shape = self._shape_rules.take(words.shapes) if self._shape_rules.any() else 0
        return np.where(by_word == _UNLISTED, by_shape, by_word)
