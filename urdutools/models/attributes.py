"""What feature templates can ask about a word, worked out for many words at once."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from urdutools.arrays.hashing import hash_strings, laid_out
from urdutools.arrays.types import Array, Codes, Index, Mask
from urdutools.arrays.unicode import character_table
from urdutools.models.model import require, stored_index
from urdutools.script.keys import fold
from urdutools.script.letters import URDU_LETTERS
from urdutools.script.shapes import SHAPE_NAMES, shape_of

# Attributes of the spelling. Any other name is a column of the model's word table.
SPELLING_ATTRIBUTES = re.compile(r"x|length|shape|(prefix|suffix)([1-9])")

_SHAPE_CODES = hash_strings(SHAPE_NAMES)
_LONGEST = 200  # Models see no more of a token than its ends, of this many characters together.
_SHORT_AFFIX_SIZES = np.arange(1, 5)[:, None]  # Most models read all these, so they are hashed in one step.
_IS_LETTER = character_table(URDU_LETTERS)


class Words:
    """A batch of forms and their keys. The empty form stands for the space beyond a sentence's ends."""

    def __init__(self, forms: Sequence[str], method: str) -> None:
        self.originals = forms
        if max(map(len, forms), default=0) > _LONGEST:
            forms = [f if len(f) <= _LONGEST else f[: _LONGEST // 2] + f[-_LONGEST // 2 :] for f in forms]
        self.forms = forms
        self.keys = fold(forms, method)
        self._hash, self._starts, self._ends = laid_out(self.keys)
        self.lengths: Index = self._ends - self._starts
        self.hashes: Codes = self._hash(self._starts, self._ends)

    def __len__(self) -> int:
        return len(self.keys)

    @cached_property
    def shapes(self) -> Index:
        """Indices into SHAPE_NAMES."""
        # Only a word with anything but Urdu letters in its key needs the patterns.
        others = (~_IS_LETTER.take(self._hash.characters, mode="clip")).nonzero()[0]
        shapes = np.full(len(self), SHAPE_NAMES.index("word"))
        for index in set(self._ends.searchsorted(others, "right").tolist()):
            shapes[index] = SHAPE_NAMES.index(shape_of(self.forms[index]))
        return shapes

    @property
    def is_word(self) -> Mask:
        return np.isin(self.shapes, [SHAPE_NAMES.index(name) for name in ("word", "latin", "capitalized")])

    def affixes(self, side: str, sizes: Index | int) -> Codes:
        """Hashes of each key's first or last letters; of the whole key where it has no more."""
        if side == "prefix":
            return self._hash(self._starts, np.minimum(self._starts + sizes, self._ends))
        return self._hash(np.maximum(self._ends - sizes, self._starts), self._ends)

    @cached_property
    def _short_affixes(self) -> dict[str, Codes]:
        """(sizes, words) for each side."""
        return {side: self.affixes(side, _SHORT_AFFIX_SIZES) for side in ("prefix", "suffix")}

    def attribute(self, name: str) -> Codes:
        if name == "x":
            return self.hashes
        if name == "length":
            return self.lengths.astype(np.uint64)
        if name == "shape":
            return _SHAPE_CODES.take(self.shapes)
        side = name[:-1]
        size = int(name[-1])
        if size <= len(_SHORT_AFFIX_SIZES):
            return self._short_affixes[side][size - 1]
        return self.affixes(side, size)


class WordTable:
    """Facts about known words, such as their classes and usual tags. A value of 0 means unknown."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self.index = stored_index(arrays, "words.keys")
        self.keys = arrays["words.keys"]
        self.columns = {
            name.removeprefix("words."): values
            for name, values in arrays.items()
            if name.startswith("words.") and name != "words.keys"
        }
        require(all(values.shape[:1] == self.keys.shape for values in self.columns.values()), "a ragged word table")

    @classmethod
    def of(cls, *parts: tuple[Codes, Mapping[str, Array]]) -> "WordTable":
        """One table from several (word hashes, columns), with a row for every word of any."""
        keys = np.unique(np.concatenate([hashes for hashes, _ in parts]))
        arrays = {"words.keys": keys}
        for hashes, columns in parts:
            for name, values in columns.items():
                arrays[f"words.{name}"] = column = np.zeros((len(keys), *values.shape[1:]), values.dtype)
                column[keys.searchsorted(hashes)] = values
        return cls(arrays)

    def arrays(self) -> dict[str, Array]:
        return {"words.keys": self.keys, **{f"words.{name}": values for name, values in self.columns.items()}}

    def lookup(self, words: Words, names: Sequence[str]) -> dict[str, Array]:
        """The named attributes of each word, whether of its spelling or from this table."""
        rows = self.index.find(words.hashes)
        absent = rows == self.index.size
        found = {}
        for name in names:
            if SPELLING_ATTRIBUTES.fullmatch(name):
                found[name] = words.attribute(name)
            else:
                require(name in self.columns, f"the word table lacks {name}")
                found[name] = self.columns[name].take(rows, axis=0, mode="clip")
                found[name][absent] = 0
        return found
