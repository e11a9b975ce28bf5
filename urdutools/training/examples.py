"""A corpus as numbers: each token's word type, key and label, and what the labels say of each word."""

from functools import cached_property

import numpy as np

from urdutools.arrays.hashing import hash_strings
from urdutools.arrays.types import Array, Codes, Index, Mask
from urdutools.corpus.corpus import Corpus
from urdutools.models.attributes import Words, WordTable
from urdutools.models.header import Header, TaggerHeader
from urdutools.models.model import Model
from urdutools.script.keys import fitting_fold
from urdutools.training.outside import Outside, load_outside
from urdutools.training.settings import Settings

TAG_ATTRIBUTES = ("tag", "tags")
SILVER_WEIGHT = 0.25
_SOFT_SILVER_WEIGHT = 0.7  # A teacher's probabilities show its doubts, and so mislead less than its one label does.

_PARTS = 10
_SLIP = 100  # A tag that a word has no more than once in this many uses is a slip.
_SPREAD = np.uint64(0x9E3779B97F4A7C15)  # Moves what tells two sums of hashes apart into the high bits.
_BYTE = 255


def numbered(values: list[str], first: str | None = None) -> tuple[list[str], Index]:
    """The distinct values, `first` before all, and each value's number among them."""
    numbers = {} if first is None else {first: 0}
    ids = np.array([numbers.setdefault(value, len(numbers)) for value in values], np.intp)
    return list(numbers), ids


class Examples:
    """Any silver text comes after the `trusted` tokens of the corpus, and adds nothing to what is known of a word."""

    def __init__(self, corpus: Corpus, labels: list[str], fold: str, settings: Settings) -> None:
        self.labels = labels
        self.fold = fold
        self.settings = settings
        self.trusted = len(corpus)
        self.trusted_sentences = len(corpus.bounds) - 1
        self.corpus = corpus + settings.silver if settings.silver else corpus
        forms, types = numbered(self.corpus.forms, "")
        self.words = Words(forms, fold)  # The word types. Type 0 is the padding.
        self.hashes, key_of_type = np.unique(self.words.hashes[1:], return_inverse=True)  # Of the distinct keys.

        # These have an item for each token.
        places = np.arange(len(self.corpus))
        numbers = {label: number for number, label in enumerate(labels)}
        self.gold: Index = np.array([numbers[label] for label in self.corpus.labels])
        self.types: Index = types  # Into `words`.
        self.keys: Index = key_of_type[types - 1]  # Into `hashes`.
        self.silver_weight = SILVER_WEIGHT if settings.silver_probabilities is None else _SOFT_SILVER_WEIGHT
        self.weights = np.where(places < self.trusted, 1, self.silver_weight)
        # Neighbouring sentences share names, so a part is a stretch of the corpus and not a sample.
        self.parts: Index = places * _PARTS // self.trusted % _PARTS

    @cached_property
    def outside(self) -> Outside:
        return load_outside(self.settings.classes, self.fold, self.corpus.labels)

    def complete(self, model: Model) -> Model:
        """Fills in what a learner's model needs, beside its own arrays and settings, in order to be run."""
        header = model.header_of(TaggerHeader)
        header.learner = self.settings.learner
        header.fold = self.fold
        header.labels = header.labels or self.labels
        return model

    def targets(self, tokens: Index) -> Array:
        """(tokens, labels): the probabilities that a model should give."""
        targets = np.zeros((len(tokens), len(self.labels)), np.float32)
        targets[np.arange(len(tokens)), self.gold[tokens]] = 1
        if self.settings.silver_probabilities is not None:
            is_silver = tokens >= self.trusted
            targets[is_silver] = self.settings.silver_probabilities[tokens[is_silver] - self.trusted]
        return targets

    def counts(self, among: Mask | bool = True) -> Array:
        """How often each key has each label among the trusted tokens: (keys, labels)."""
        tokens = (np.arange(len(self.keys)) < self.trusted) & among
        cells = self.keys[tokens] * len(self.labels) + self.gold[tokens]
        return np.bincount(cells, minlength=len(self.hashes) * len(self.labels)).reshape(len(self.hashes), -1)

    def own_table(self) -> tuple[Codes, dict[str, Array]]:
        """The trusted words' hashes, and the columns of a word table for them."""
        counts = self.counts()
        seen = counts.any(axis=1)
        counts = counts[seen]
        columns = {
            "count": counts.sum(axis=1).clip(max=_BYTE).astype(np.uint8),
            "variety": (counts > 0).sum(axis=1).clip(max=_BYTE).astype(np.uint8),
        }
        return self.hashes[seen], columns | self._tag_attributes(counts)

    def _tag_attributes(self, counts: Array) -> dict[str, Array]:
        """For each row of counts: its commonest tag, from 1, and a hash of its set of tags. 0 is for no uses."""
        totals = counts.sum(axis=1)
        commonest = (counts.argmax(axis=1) + 1) * (totals > 0)
        usual = counts * _SLIP > totals[:, None]
        tag_sets = (usual @ hash_strings(self.labels)) * _SPREAD >> np.uint64(32)
        return {"tag": commonest.astype(np.min_scalar_type(len(self.labels))), "tags": tag_sets.astype(np.uint32)}

    def held_out_tag_attributes(self) -> dict[str, Array]:
        """Each token's tag attributes by the other parts, so that they are as fallible as on new text."""
        values = {name: np.zeros(len(self.keys), np.uint64) for name in TAG_ATTRIBUTES}
        for part in range(_PARTS):
            inside = self.parts == part
            for name, by_key in self._tag_attributes(self.counts(~inside)).items():
                values[name][inside] = by_key[self.keys[inside]]
        return values


def words_seen(corpus: Corpus, fold: str | None = None) -> Model:
    """What any model trained on the corpus records of its words."""
    fold = fold or fitting_fold(corpus.forms)
    examples = Examples(corpus, sorted(set(corpus.labels)), fold, Settings())
    return Model(Header(fold=fold), WordTable.of(examples.own_table()).arrays())
