"""What a classes file knows of words, beyond the corpus that is being learnt."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from urdutools.arrays.hashing import hash_strings
from urdutools.arrays.types import Array, Codes
from urdutools.errors import InputError
from urdutools.models.attributes import WordTable
from urdutools.models.file import BUNDLED, load_model
from urdutools.models.header import ClassesHeader
from urdutools.models.model import Model, reading
from urdutools.models.sources import PROPBANK, RAW_TEXT, Source, merged

BUNDLED_CLASSES = BUNDLED / "urdu.classes"
CLASS_COUNTS = (64, 256, 1024)
# Attributes from a classes file. Templates that read one are left out where it is not at hand.
OUTSIDE_ATTRIBUTES = (*(f"class{count}" for count in CLASS_COUNTS), "use", "uses", "upos", "cle")
_SAME_TAGSET = 0.9  # A corpus with this share of its tags in a tagset is taken to use it.
GRAMMAR_ATTRIBUTES = ("readings", "reading")
GRAMMAR_SOURCES = [PROPBANK, RAW_TEXT]  # Of its stem lexicon.


class Outside(NamedTuple):
    keys: Codes
    columns: dict[str, Array]
    credit: dict[str, list[Source]]  # Of "classes", and of each column of tags.

    @property
    def sources(self) -> list[Source]:
        return merged(*(self.credit.get(name) or self.credit.get("classes", []) for name in self.columns))

    def only(self, names: Collection[str]) -> "Outside":
        """These columns, without the words that only the others know."""
        columns = {name: values for name, values in self.columns.items() if name in names}
        known = np.zeros(len(self.keys), bool)
        for values in columns.values():
            known |= values.reshape(len(known), -1).any(axis=1)
        return Outside(self.keys[known], {name: values[known] for name, values in columns.items()}, self.credit)

    def with_grammar(self, keys: list[str]) -> "Outside":
        """With the grammar's attributes of these words and of all that it lists.

        A model stores them, so that it needs no analysis to tag and a corrected grammar cannot spoil it.
        """
        from urdutools.grammar.listing import all_forms, summaries

        words = sorted({*keys, *all_forms()})
        table = WordTable.of((self.keys, self.columns), (hash_strings(words), summaries(words)))
        return Outside(table.keys, table.columns, self.credit | dict.fromkeys(GRAMMAR_ATTRIBUTES, GRAMMAR_SOURCES))

    def joined_to(self, own: tuple[Codes, dict[str, Array]]) -> WordTable:
        return WordTable.of(own, (self.keys, self.columns)) if self.columns else WordTable.of(own)


def load_classes(classes: Model | str | None, fold: str) -> Model | None:
    if classes is None or (classes == "bundled" and fold != "urdu"):
        return None
    model = load_model(BUNDLED_CLASSES if classes == "bundled" else classes)
    if not isinstance(model.header, ClassesHeader):
        raise InputError("holds no word classes; make them with urdu-train --task classes", model.name)
    if model.header.fold != fold:
        raise InputError(f"was made with --fold {model.header.fold}; train with the same", model.name)
    return model


def load_outside(classes: Model | str | None, fold: str, labels: list[str]) -> Outside:
    """`labels` are those of the corpus's tokens."""
    model = load_classes(classes, fold)
    if model is None:
        return Outside(np.zeros(0, np.uint64), {}, {})
    header = model.header_of(ClassesHeader)
    with reading(model.name):
        table = WordTable(model.arrays)
    # Tags from a corpus with this tagset may be these very labels, or those of the test set.
    own = [name for name, tagset in header.tagsets.items() if np.isin(labels, tagset).mean() > _SAME_TAGSET]
    columns = {name: values for name, values in table.columns.items() if name not in own}
    return Outside(table.keys, columns, header.credit)
