"""A corpus as numbers: word types, label ids, and the features that templates find at each token."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from urdutools.arrays.batches import padded, padded_places
from urdutools.arrays.hashing import hash_strings
from urdutools.arrays.types import Array, Codes, Index
from urdutools.corpus.corpus import Corpus
from urdutools.errors import InputError
from urdutools.models.attributes import SPELLING_ATTRIBUTES, Words, WordTable
from urdutools.models.file import BUNDLED, Model, load_model, reading
from urdutools.models.sparse import pack
from urdutools.models.templates import MAX_OFFSET, Cell, Hasher, Template, parse_templates
from urdutools.script.keys import fitting_fold
from urdutools.streams.reader import read_lines
from urdutools.training.settings import Settings

PRESETS = BUNDLED / "features"
BUNDLED_CLASSES = BUNDLED / "urdu.classes"
CLASS_COUNTS = (64, 256, 1024)
TAG_ATTRIBUTES = ("tag", "tags")
# Attributes from a classes file. Templates that read one are left out where it is not at hand.
OUTSIDE_ATTRIBUTES = (*(f"class{count}" for count in CLASS_COUNTS), "upos", "cle")
SILVER_WEIGHT = 0.25
_PARTS = 10


def preset_names() -> list[str]:
    return sorted(path.stem for path in PRESETS.glob("*.txt"))


def read_templates(features: str) -> list[Template]:
    path = PRESETS / f"{features}.txt" if features in preset_names() else Path(features)
    if not path.exists():
        raise InputError(f"no such features; give a template file, or one of {', '.join(preset_names())}", features)
    known = TAG_ATTRIBUTES + OUTSIDE_ATTRIBUTES
    return parse_template_file(str(path), lambda name: name in known or SPELLING_ATTRIBUTES.fullmatch(name))


def parse_template_file(path: str, is_macro: Callable[[str], object]) -> list[Template]:
    lines = list(read_lines(path))
    templates = parse_templates(lines, path)
    for template in templates:
        for name, _, _ in template.cells:
            if not is_macro(name):
                number = next(number for number, line in lines if line == template.text)
                raise InputError(f"%{name} is no macro for this task; urdu-train(1) lists them", path, number)
    return templates


def load_classes(classes: Model | str | None, fold: str) -> Model | None:
    if classes is None or (classes == "bundled" and fold != "urdu"):
        return None
    model = load_model(BUNDLED_CLASSES if classes == "bundled" else classes)
    if model.header.get("task") != "classes":
        raise InputError("holds no word classes; make them with urdu-train --task classes", model.name)
    if model.header.get("fold") != fold:
        raise InputError(f"was made with --fold {model.header.get('fold')}; train with the same", model.name)
    return model


def numbered(values: list[str], first: str | None = None) -> tuple[list[str], Index]:
    """The distinct values, `first` before all, and each value's number among them."""
    numbers = {} if first is None else {first: 0}
    ids = np.array([numbers.setdefault(value, len(numbers)) for value in values], np.intp)
    return list(numbers), ids


@dataclass
class Features:
    templates: list[Template]
    keys: Codes  # The distinct features, sorted.
    ids: Index  # (tokens, templates), into `keys`.
    arrays: dict[str, Array]  # What the templates look words up in.
    credit: list[str]  # Where the outside attributes came from.

    @classmethod
    def of(cls, templates: list[Template], hashes: Codes, arrays: dict[str, Array], credit: list[str]) -> "Features":
        keys, ids = np.unique(hashes, return_inverse=True)
        return cls(templates, keys, ids.reshape(hashes.shape).T, arrays, credit)


class Examples:
    """Any silver text comes after the `trusted` tokens of the corpus, and adds nothing to what is known of a word."""

    def __init__(self, corpus: Corpus, labels: list[str], fold: str, settings: Settings) -> None:
        self.trusted, self.trusted_sentences = len(corpus), len(corpus.bounds) - 1
        corpus = corpus + settings.silver if settings.silver else corpus
        self.weights = np.where(np.arange(len(corpus)) < self.trusted, 1, SILVER_WEIGHT)
        self.corpus, self.labels, self.fold, self.settings = corpus, labels, fold, settings
        numbers = {label: number for number, label in enumerate(labels)}
        self.gold: Index = np.array([numbers[label] for label in corpus.labels])
        forms, self.types = numbered(corpus.forms, "")
        self.words = Words(forms, fold)
        self.hashes, key_of_type = np.unique(self.words.hashes[1:], return_inverse=True)
        self.keys: Index = key_of_type[self.types - 1]  # For each token, into `hashes`.
        # Neighbouring sentences share names, so a part is a stretch of the corpus and not a sample.
        self.parts: Index = np.arange(len(corpus)) * _PARTS // self.trusted % _PARTS

    def header(self) -> dict[str, Any]:
        """The least that a model of these examples needs in its header to be run."""
        fixed = {"task": "tag", "field": "xpos", "lexicon": {}}
        return {**fixed, "learner": self.settings.learner, "fold": self.fold, "labels": self.labels}

    def counts(self, among: Array | bool = True) -> Array:
        """How often each key has each label among the trusted tokens: (keys, labels)."""
        tokens = (self.weights == 1) & among
        cells = self.keys[tokens] * len(self.labels) + self.gold[tokens]
        return np.bincount(cells, minlength=len(self.hashes) * len(self.labels)).reshape(len(self.hashes), -1)

    def own_table(self) -> tuple[Codes, dict[str, Array]]:
        counts = self.counts()
        hashes, counts = self.hashes[counts.any(axis=1)], counts[counts.any(axis=1)]
        seen = {"count": counts.sum(axis=1), "variety": (counts > 0).sum(axis=1)}
        small = {name: values.clip(max=255).astype(np.uint8) for name, values in seen.items()}
        return hashes, small | self._tag_attributes(counts)

    def _tag_attributes(self, counts: Array) -> dict[str, Array]:
        totals = counts.sum(axis=1, keepdims=True)
        usual = counts * 100 > totals  # A tag given once in hundreds of times is a slip.
        sets = (usual @ hash_strings(self.labels)) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(32)
        commonest = (counts.argmax(axis=1) + 1) * (totals[:, 0] > 0)
        return {"tag": commonest.astype(np.min_scalar_type(len(self.labels))), "tags": sets.astype(np.uint32)}

    def _held_out_tag_attributes(self) -> dict[str, Array]:
        """Each token's tag attributes by the other parts, so that they are as fallible as on new text."""
        values = {name: np.zeros(len(self.keys), np.uint64) for name in TAG_ATTRIBUTES}
        for part in range(_PARTS):
            inside = self.parts == part
            for name, by_key in self._tag_attributes(self.counts(~inside)).items():
                values[name][inside] = by_key[self.keys[inside]]
        return values

    @cached_property
    def outside(self) -> tuple[Codes, dict[str, Array], list[str]]:
        """The words, columns and credit of the classes file that applies."""
        model = load_classes(self.settings.classes, self.fold)
        if model is None:
            return np.zeros(0, np.uint64), {}, []
        with reading(model.name):
            table = WordTable(model.arrays)
            # Tags from a corpus with this tagset may be these very labels, or those of the test set.
            own = [
                name
                for name, tagset in model.header["tagsets"].items()
                if np.isin(self.labels, tagset)[self.gold].mean() > 0.9
            ]
            credit = [text for name, text in model.header["credit"].items() if name not in own]
            return table.keys, {name: values for name, values in table.columns.items() if name not in own}, credit

    def features(self, preset: str = "default", also: tuple[str, ...] = ()) -> Features:
        """`also` names outside columns to keep in the word table though no template reads them."""
        corpus, (outside_keys, outside, credit) = self.corpus, self.outside
        source = self.settings.features or preset
        templates = [
            template
            for template in read_templates(source)
            if all(name in outside or name not in OUTSIDE_ATTRIBUTES for name, _, _ in template.cells)
        ]
        cells = {cell for template in templates for cell in template.cells}
        if not templates:
            raise InputError("every template needs word classes that are not at hand", source)
        for column in sorted({cell.column for cell in cells}):
            if column >= len(corpus.columns) or column == corpus.label_column:
                cause = "holds the tags to be learnt" if column == corpus.label_column else "the corpus lacks"
                raise InputError(f"a template reads column {column} (from 0), which {cause}", source)
        used = {name: values for name, values in outside.items() if name in (*also, *(c.attribute for c in cells))}
        table = WordTable.of(self.own_table(), *([(outside_keys, used)] if used else []))

        places, size = padded_places(corpus.bounds, MAX_OFFSET)
        values: dict[tuple[int, str], Array] = {}
        for column in {cell.column for cell in cells}:
            forms, types = numbered(corpus.columns[column], "")
            found = table.lookup(
                Words(forms, "none") if column else self.words, [c.attribute for c in cells if c.column == column]
            )
            values |= {(column, name): by_type[padded(types, places, size)] for name, by_type in found.items()}
        if any(cell.attribute in TAG_ATTRIBUTES for cell in cells):
            values |= {(0, name): padded(held, places, size) for name, held in self._held_out_tag_attributes().items()}

        def read(cell: Cell) -> Array:
            return values[cell.column, cell.attribute][places + cell.offset]

        return Features.of(templates, Hasher(templates)(read, len(corpus)), table.arrays(), credit if used else [])


def words_seen(corpus: Corpus, fold: str | None = None) -> Model:
    """What any model trained on the corpus records of its words."""
    fold = fold or fitting_fold(corpus.forms)
    return Model(
        {"fold": fold},
        WordTable.of(Examples(corpus, sorted(set(corpus.labels)), fold, Settings()).own_table()).arrays(),
    )


def linear_model(features: Features, weights: Array, transitions: Array) -> Model:
    """A model for the linear scorer, from (features, labels) weights and (labels, labels) transitions."""
    used = weights.any(axis=1)
    header = {"templates": [template.text for template in features.templates], "outside": features.credit}
    arrays = {"features": features.keys[used], "transitions": np.pad(transitions, (0, 1)).astype(np.float32)}
    return Model(header, {**arrays, **pack("weights", weights[used]), **features.arrays})
