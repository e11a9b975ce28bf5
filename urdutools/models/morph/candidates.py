"""Keeps the candidate readings of each case, which is a word type with one UPOS."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from urdutools.arrays.pieces import Pieces
from urdutools.arrays.types import Array, Index
from urdutools.arrays.vocabulary import Growing
from urdutools.grammar.analyser import Analyser, analyser
from urdutools.grammar.features import NO_FEATURES, UPOS, with_features
from urdutools.grammar.readings import WHOLE, Numbering, dictionary_spellings, lemma_of
from urdutools.models.attributes import Words
from urdutools.tokens import line_ends

_PRIOR_MARGIN = 4.2  # A lemma that is some 64 times rarer than another of the same word and UPOS is not weighed.


class Bundle(NamedTuple):
    upos: str
    features: str


class Correction(NamedTuple):
    """What a user's lexicon says of a word. What it leaves unsaid, the grammar gives."""

    lemma: str = ""
    features: str = NO_FEATURES


# By key and UPOS. An empty UPOS stands for any.
Corrections = Mapping[tuple[str, str], Correction]
# From a case's key and its first candidate to the code by which contexts know it.
Coder = Callable[[str, Bundle], int]


class _Strings:
    """A growing list, in a fraction of the memory that Python's own strings take. None holds a line break."""

    def __init__(self) -> None:
        self._lines = bytearray()
        self._starts = Growing(np.intp)  # Of each string, and then of the next to come.
        self._starts.grow(1)[:] = 0

    def __len__(self) -> int:
        return len(self._starts) - 1

    def extend(self, strings: Iterable[str]) -> None:
        lines = "\n".join([*strings, ""]).encode()
        self._starts.extend(line_ends(lines) + (len(self._lines) + 1))
        self._lines += lines

    def pieces(self, rows: Index) -> Pieces:
        starts = self._starts.array.take(rows)
        return Pieces(bytes(self._lines), starts, self._starts.array[1:].take(rows) - starts - 1)

    def strings(self, rows: Index) -> list[str]:
        """For rows in ascending order. They are mostly the latest, so a run of them is decoded in one step."""
        starts = self._starts.array
        breaks = np.ones(len(rows) + 1, bool)  # Whether a run ends before each row, and after the last.
        breaks[1:-1] = rows[1:] != rows[:-1] + 1
        firsts = rows[breaks[:-1]]
        lasts = rows[breaks[1:]]
        runs = map(slice, starts.take(firsts).tolist(), starts.take(lasts + 1).tolist())
        return b"".join(map(self._lines.__getitem__, runs)).decode().split("\n")[:-1]


class Candidates:
    """Case 0 is the padding. The candidates of a case lie side by side, the preferred one first."""

    def __init__(self, bundles: Numbering[Bundle], code_of: Coder, corrections: Corrections) -> None:
        self._bundle_numbers = bundles
        self._code_of = code_of
        self._corrections = corrections
        self._corrected_keys = {key for key, _ in corrections}
        # By word type.
        self._forms = _Strings()
        self._keys = _Strings()
        self._cases = Growing(np.int32, len(UPOS))  # 0 until the type has had that UPOS.
        # By case.
        self.firsts = Growing(np.intp)
        self.counts = Growing(np.intp)
        self.codes = Growing(np.int32)
        for column in (self.firsts, self.counts, self.codes):
            column.grow(1)[:] = 0
        # By candidate.
        self.bundles = Growing(np.int32)
        self.priors = Growing(np.float32)
        self._lemma_numbers = Growing(np.int32)
        self._lemmas = _Strings()

    @property
    def _analyser(self) -> Analyser:
        return analyser()

    def extend(self, words: Words) -> None:
        """Takes in the next word types."""
        self._forms.extend(words.originals)
        self._keys.extend(words.keys)
        self._cases.grow(len(words))[:] = 0

    def cases(self, types: Index, upos: Index) -> Index:
        cells = types * len(UPOS) + upos
        known = self._cases.array.ravel()
        cases = known.take(cells)
        unseen = (cases == 0).nonzero()[0]
        if len(unseen):
            fresh, places = np.unique(cells.take(unseen), return_inverse=True)
            known[fresh] = np.arange(len(fresh)) + len(self.firsts)
            cases[unseen] = places + len(self.firsts)
            self._add(*np.divmod(fresh, len(UPOS)))
        return cases

    def lemmas(self, candidates: Index) -> Pieces:
        return self._lemmas.pieces(self._lemma_numbers.array.take(candidates).astype(np.intp))

    def _add(self, types: Index, upos: Index) -> None:
        forms = self._forms.strings(types)
        keys = self._keys.strings(types)
        spellings = dictionary_spellings(forms, keys)
        readings = self._analyser.fitting(self._analyser.keys(forms, keys), 1 << upos)
        if not self._corrected_keys.isdisjoint(keys):
            readings = self._corrected(readings, keys, spellings, upos)
        best_priors = readings["prior"].take(_firsts(readings["word"]))
        readings["prior"] -= best_priors.take(readings["word"])
        readings = readings.compress(readings["prior"] >= -_PRIOR_MARGIN)

        firsts = _firsts(readings["word"])
        bundles = self._numbered_bundles(readings["features"], upos.take(readings["word"]))
        first_bundles = map(self._bundle_numbers.values.__getitem__, bundles.take(firsts).tolist())
        self.codes.extend(np.fromiter(map(self._code_of, keys, first_bundles), np.int32, len(keys)))
        self.firsts.extend(firsts + len(self.bundles))
        self.counts.extend(np.bincount(readings["word"]))
        self.bundles.extend(bundles)
        self.priors.extend(readings["prior"])
        self._add_lemmas(readings, spellings, keys)

    def _numbered_bundles(self, features: Index, upos: Index) -> Index:
        pairs = features.astype(np.intp) * len(UPOS) + upos
        numbers = np.bincount(pairs)
        distinct = numbers.nonzero()[0]
        names = self._analyser.bundles.values
        bundles = (Bundle(UPOS[pair % len(UPOS)], names[pair // len(UPOS)]) for pair in distinct.tolist())
        numbers[distinct] = list(map(self._bundle_numbers, bundles))
        return numbers.take(pairs)

    def _add_lemmas(self, readings: Array, spellings: Sequence[str], keys: Sequence[str]) -> None:
        """Neighbouring readings with one edit share its result."""
        is_new = np.ones(len(readings), bool)
        is_new[1:] = (readings["word"][1:] != readings["word"][:-1]) | (readings["edit"][1:] != readings["edit"][:-1])
        words = readings["word"][is_new].tolist()
        edits = map(self._analyser.edits.values.__getitem__, readings["edit"][is_new].tolist())
        texts = map(lemma_of, map(spellings.__getitem__, words), map(keys.__getitem__, words), edits)
        self._lemma_numbers.extend(is_new.cumsum() + (len(self._lemmas) - 1))
        self._lemmas.extend(texts)

    def _corrected(self, readings: Array, keys: Sequence[str], spellings: Sequence[str], upos: Index) -> Array:
        """Where the grammar has readings with the user's lemma, only those stay."""
        edits = self._analyser.edits
        bundles = self._analyser.bundles
        kept = np.ones(len(readings), bool)
        for word in [word for word, key in enumerate(keys) if key in self._corrected_keys]:
            key = keys[word]
            correction = self._corrections.get((key, UPOS[upos[word]])) or self._corrections.get((key, ""))
            if correction is None:
                continue
            rows = slice(*readings["word"].searchsorted([word, word + 1]))
            own = readings[rows]
            if correction.lemma:
                same = [lemma_of(spellings[word], key, edits.values[edit]) == correction.lemma for edit in own["edit"]]
                kept[rows] = same if any(same) else True
                own["edit"] = edits((WHOLE, correction.lemma))
            own["features"] = [
                bundles(with_features(bundles.values[old], correction.features)) for old in own["features"]
            ]
        return readings[kept]


def _firsts(words: Index) -> Index:
    """Each word's first reading."""
    counts = np.bincount(words)
    return counts.cumsum() - counts
