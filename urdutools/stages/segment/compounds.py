"""Finds the neighbouring words that make one compound, by a token-level CRF and by rules."""

from collections.abc import Iterable, Sequence
from functools import reduce

import numpy as np

from urdutools.arrays.hashing import hash_strings, mix
from urdutools.arrays.types import Array, Codes, Index, Mask
from urdutools.arrays.vocabulary import TypeCache
from urdutools.models.file import Model
from urdutools.models.tagger import BlockTagger
from urdutools.script import wordlists as classes
from urdutools.script.keys import fold
from urdutools.script.letters import WAW
from urdutools.stages.segment.letters import Letters
from urdutools.tokens import Tokens

URDU, FUNCTION, IZAFAT, AND, LINKER, PREFIX, SUFFIX, LETTER = (1 << n for n in range(8))
_CLASSES = {
    FUNCTION: classes.POSTPOSITIONS | classes.CLAUSE_ENDS,
    AND: {WAW},
    LINKER: classes.LINKERS,
    PREFIX: classes.PREFIXES,
    SUFFIX: classes.SUFFIXES,
    LETTER: classes.LETTER_NAMES - classes.POSTPOSITIONS,
}
_KINDS = {
    key: sum(kind for kind, keys in _CLASSES.items() if key in keys) for keys in _CLASSES.values() for key in keys
}
_IZAFAT_SIGNS = ("\N{ARABIC KASRA}", "\N{ARABIC HAMZA ABOVE}", "\N{ARABIC LETTER HEH GOAL WITH HAMZA ABOVE}")


def _describe(forms: list[str]) -> tuple[Array, Index]:
    """For each form: its key's hash, the hash of its echo (the دن in بدن), and its kinds."""
    keys = fold(forms)
    kinds = [_KINDS.get(key, 0) | IZAFAT * form.endswith(_IZAFAT_SIGNS) for form, key in zip(forms, keys, strict=True)]
    echoes = hash_strings([key.removeprefix("\N{ARABIC LETTER BEH}") for key in keys])
    flags = (np.array(kinds, np.uint64) | np.uint64(URDU)) * Letters.of(forms).pure
    return np.stack((hash_strings(keys), echoes, flags), axis=1), np.ones(len(forms), np.intp)


class Compounder:
    def __init__(self, model: Model | None, joined: Iterable[str] = (), apart: Iterable[str] = ()) -> None:
        self._tagger = BlockTagger([model]) if model else None
        self._joined, self._apart = _Phrases(joined), _Phrases(apart)
        self._types = TypeCache(_describe)

    def __call__(self, words: Tokens) -> Mask:
        """Whether each word is joined to the next. The caller knows which of them are neighbours."""
        hashes, echoes, kinds = np.pad(self._types.values(words.forms), ((1, 2), (0, 0))).T

        def at(values: Array, offset: int) -> Array:
            return values[1 + offset : 1 + offset + len(words)]

        def is_(offset: int, kind: int) -> Mask:
            return (at(kinds, offset) & np.uint64(kind)) > 0

        def content(offset: int) -> Mask:
            return is_(offset, URDU) & ~is_(offset, FUNCTION)

        def linked(middle: int) -> Mask:
            same = at(hashes, middle - 1) == at(hashes, middle + 1)
            return content(middle - 1) & content(middle + 1) & (is_(middle, AND) | (is_(middle, LINKER) & same))

        repeated = (at(hashes, 0) == at(hashes, 1)) | (at(hashes, 0) == at(echoes, 1))
        bound = is_(0, IZAFAT | PREFIX) | is_(1, SUFFIX) | repeated | (is_(0, LETTER) & is_(1, LETTER))
        joins = (bound & content(0) & content(1)) | linked(0) | linked(1)
        if self._tagger:
            continues = self._tagger(words)[0].pieces()
            joins[:-1] |= (np.frombuffer(continues.data, "S1").take(continues.starts) == b"I")[1:] & ~words.last[:-1]
        joins &= is_(0, URDU) & is_(1, URDU)
        return (joins | self._joined.inside(at(hashes, 0))) & ~self._apart.inside(at(hashes, 0))


class _Phrases:
    def __init__(self, phrases: Iterable[str]) -> None:
        words = [phrase.split() for phrase in phrases]
        self._hashes = {
            size: _chain([hash_strings(fold([row[n] for row in words if len(row) == size])) for n in range(size)])
            for size in set(map(len, words))
        }

    def inside(self, hashes: Codes) -> Mask:
        """Whether each word and the next lie in one of the phrases."""
        inside = np.zeros(len(hashes), bool)
        for size, known in self._hashes.items():
            count = max(len(hashes) - size + 1, 0)
            starts = np.isin(_chain([hashes[n : n + count] for n in range(size)]), known).nonzero()[0]
            inside[starts[:, None] + np.arange(size - 1)] = True
        return inside


def _chain(hashes: Sequence[Codes]) -> Codes:
    return reduce(mix, hashes, np.zeros(1, np.uint64))
