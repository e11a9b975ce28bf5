"""Finds the features that templates give each token of a corpus."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from urdutools.arrays.batches import padded, padded_places
from urdutools.arrays.hashing import KeyIndex
from urdutools.arrays.types import Array, Codes, Index
from urdutools.errors import InputError
from urdutools.models.attributes import SPELLING_ATTRIBUTES, Words, WordTable
from urdutools.models.file import BUNDLED
from urdutools.models.header import LinearHeader
from urdutools.models.model import Model
from urdutools.models.sources import Source
from urdutools.models.sparse import pack
from urdutools.models.templates import MAX_OFFSET, Cell, Hasher, Template, parse_templates
from urdutools.streams.reader import read_lines
from urdutools.training.examples import TAG_ATTRIBUTES, Examples, numbered
from urdutools.training.outside import GRAMMAR_ATTRIBUTES, OUTSIDE_ATTRIBUTES

PRESETS = BUNDLED / "features"


def preset_names() -> list[str]:
    return sorted(path.stem for path in PRESETS.glob("*.txt"))


def read_templates(features: str) -> list[Template]:
    path = PRESETS / f"{features}.txt" if features in preset_names() else Path(features)
    if not path.exists():
        raise InputError(f"no such features; give a template file, or one of {', '.join(preset_names())}", features)
    known = TAG_ATTRIBUTES + OUTSIDE_ATTRIBUTES + GRAMMAR_ATTRIBUTES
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


@dataclass
class Features:
    templates: list[Template]
    keys: Codes  # The distinct features, sorted.
    ids: Index  # (tokens, templates), into `keys`.
    arrays: dict[str, Array]  # What the templates look words up in.
    sources: list[Source]  # Where the outside attributes came from.

    @classmethod
    def of(
        cls, templates: list[Template], hashes: Codes, arrays: dict[str, Array], sources: list[Source]
    ) -> "Features":
        """From hashes: (templates, tokens)."""
        # A template at a time, as numbering all the hashes at once takes six times their memory.
        keys = np.unique(np.concatenate([np.zeros(0, np.uint64), *map(np.unique, hashes)]))
        index = KeyIndex(keys)
        ids = np.empty(hashes.shape, np.int32)
        for row, template_hashes in enumerate(hashes):
            ids[row] = index.find(template_hashes)
        return cls(templates, keys, ids.T, arrays, sources)

    @property
    def texts(self) -> list[str]:
        return [template.text for template in self.templates]

    def release_ids(self, bounds: Index) -> Iterator[Index]:
        """Each sentence's rows of `ids`, which is left empty. A learner that copies them can then reuse the memory."""
        sentences = deque(rows.copy() for rows in np.split(self.ids, bounds[1:-1]))
        self.ids = self.ids[:0].copy()
        while sentences:
            yield sentences.popleft()

    def weighted(self, weights: Array, transitions: Array) -> dict[str, Array]:
        """A linear model's arrays, from weights (features, labels) and transitions (labels, labels)."""
        used = weights.any(axis=1)
        padded_transitions = np.pad(transitions, (0, 1)).astype(np.float32)
        arrays = {"features": self.keys[used], "transitions": padded_transitions}
        return arrays | pack("weights", weights[used]) | self.arrays


def linear_model(features: Features, weights: Array, transitions: Array) -> Model:
    header = LinearHeader(templates=features.texts, sources=features.sources)
    return Model(header, features.weighted(weights, transitions))


def find_features(examples: Examples, preset: str = "default", also: tuple[str, ...] = ()) -> Features:
    """By the user's templates, or else by `preset`.

    `also` names outside columns to keep in the word table though no template reads them.
    """
    templates = _usable_templates(examples, examples.settings.features or preset)
    cells = {cell for template in templates for cell in template.cells}
    outside = examples.outside
    if any(cell.attribute in GRAMMAR_ATTRIBUTES for cell in cells):
        if examples.fold != "urdu":
            raise InputError("%readings and %reading need a corpus of Urdu", examples.settings.features or preset)
        outside = outside.with_grammar(examples.words.keys)
    outside = outside.only({*also, *(cell.attribute for cell in cells)})
    table = outside.joined_to(examples.own_table())
    slots, size = padded_places(examples.corpus.bounds, MAX_OFFSET)
    values = _slot_values(examples, table, cells, slots, size)

    def read(cell: Cell) -> Array:
        return values[cell.column, cell.attribute][slots + cell.offset]

    hashes = np.empty((len(templates), len(slots)), np.uint64)
    for row, template in enumerate(templates):  # One at a time, as a hasher holds several copies of its result.
        hashes[row] = Hasher([template])(read, len(slots))
    return Features.of(templates, hashes, table.arrays(), outside.sources)


def _usable_templates(examples: Examples, source: str) -> list[Template]:
    """Those that need outside attributes which are not at hand are left out."""
    missing = set(OUTSIDE_ATTRIBUTES).difference(examples.outside.columns)
    templates = [each for each in read_templates(source) if missing.isdisjoint(cell.attribute for cell in each.cells)]
    if not templates:
        raise InputError("every template needs word classes that are not at hand", source)
    corpus = examples.corpus
    for column in sorted({cell.column for template in templates for cell in template.cells}):
        if column >= len(corpus.columns) or column == corpus.label_column:
            cause = "holds the tags to be learnt" if column == corpus.label_column else "the corpus lacks"
            raise InputError(f"a template reads column {column} (from 0), which {cause}", source)
    return templates


def _slot_values(
    examples: Examples, table: WordTable, cells: set[Cell], slots: Index, size: int
) -> dict[tuple[int, str], Array]:
    """For each (column, attribute) that is read, its value in every slot of the padded corpus."""
    values = {}
    for column in {cell.column for cell in cells}:
        forms, types = numbered(examples.corpus.columns[column], "")
        words = Words(forms, "none") if column else examples.words
        attributes = [cell.attribute for cell in cells if cell.column == column]
        for name, by_type in table.lookup(words, attributes).items():
            values[column, name] = by_type[padded(types, slots, size)]
    if any(cell.attribute in TAG_ATTRIBUTES for cell in cells):
        for name, by_token in examples.held_out_tag_attributes().items():
            values[0, name] = padded(by_token, slots, size)
    return values
