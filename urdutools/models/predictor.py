"""Runs one model file, from word types to the annotations that it gives."""

from functools import partial

import numpy as np

from urdutools.arrays.batches import padded
from urdutools.arrays.pieces import Coded, Pieces
from urdutools.arrays.types import Array, Index
from urdutools.arrays.vocabulary import Vocabulary
from urdutools.errors import InputError
from urdutools.formats.misc import confidence_key
from urdutools.models.attributes import Words
from urdutools.models.decoding.agreement import Agreement
from urdutools.models.decoding.constraints import Lexicon
from urdutools.models.decoding.decoder import Decoder
from urdutools.models.decoding.spans import SpanMender, marks_spans
from urdutools.models.decoding.voting import Voter
from urdutools.models.foreign import FOREIGN_LABELS, Unlisted, overrule
from urdutools.models.header import TaggerHeader, VotingHeader
from urdutools.models.inputs import input_column
from urdutools.models.lemmas import Lemmatizer
from urdutools.models.model import Model, require
from urdutools.models.scorers.scorer import Ids
from urdutools.tokens import Annotation, Tokens

_THOUSANDTHS = [b"%.3f" % (number / 1000) for number in range(1001)]


def confidence_of(field: str, probabilities: Array) -> Annotation:
    return Annotation(confidence_key(field), Coded(_THOUSANDTHS, np.rint(probabilities * 1000).astype(np.intp)))


class Predictor:
    def __init__(self, model: Model, exact: bool, lexicon: Lexicon | None) -> None:
        header = model.header
        if not isinstance(header, TaggerHeader):
            raise InputError(f"is a model for {header.task}, not for tagging", model.name)
        self._header = header
        self.stages = header.stages
        self._name = model.name
        self.decoder = (Voter if isinstance(header, VotingHeader) else Decoder)(model, exact, lexicon)
        self.labels = self.decoder.labels
        self.marks_foreign = header.marks_foreign and any(label in self.labels for label in FOREIGN_LABELS)
        self._agreement = None
        if header.agreement and isinstance(self.decoder, Decoder):
            self._agreement = Agreement(header.agreement, self.decoder)
        self._mend_spans = SpanMender(self.labels) if marks_spans(self.labels) else None
        self._unlisted = Unlisted(lexicon, self.labels)
        self.fold = self.decoder.fold
        self.padding = self.decoder.padding
        self.cells = self.decoder.cells
        self._labels = [label.encode() for label in self.decoder.labels]
        self._lemmatizer = None
        if header.lemmas:
            require(len(header.lemmas.guiding_tags) == len(self._labels), "the lemma rules do not fit the labels")
            self._lemmatizer = Lemmatizer(header.lemmas, header.fold)
        self._inputs = self._new_vocabularies()

    def _new_vocabularies(self) -> dict[int, Vocabulary]:
        """One for each column, other than the forms, that the model reads."""
        return {column: Vocabulary(partial(self._add_values, column)) for column in self.decoder.columns if column}

    def _add_values(self, column: int, values: list[str]) -> None:
        self.decoder.extend(column, Words(values, "none"))

    @property
    def load(self) -> int:
        return max((vocabulary.load for vocabulary in self._inputs.values()), default=0)

    def clear(self) -> None:
        """Forgets all word types."""
        self.decoder.clear()
        if self._agreement:
            self._agreement.clear()
        self._inputs = self._new_vocabularies()
        if self._lemmatizer:
            self._lemmatizer.clear()

    def extend(self, words: Words) -> None:
        """Takes in the next word types."""
        self.decoder.extend(0, words)
        if self._lemmatizer:
            self._lemmatizer.extend(words)

    def ids(self, tokens: Tokens, types: Index, slots: Index) -> Ids:
        """The type in each slot, for the forms and for every other column that the model reads."""
        ids = {0: types}
        for column, vocabulary in self._inputs.items():
            field = self._header.inputs.get(str(column))
            values = input_column(tokens, column, field, self._name) if len(tokens) else tokens.forms
            if isinstance(values, Coded):
                found = vocabulary.lookup(Pieces.of(values.values)).take(values.ids)
            else:
                found = vocabulary.lookup(values)
            ids[column] = padded(found, slots, len(types))
        return ids

    def __call__(
        self, tokens: Tokens, types: Index, slots: Index, foreign: Index, confidence: bool
    ) -> list[Annotation]:
        """`foreign` lists the tokens to be labelled as such."""
        field = self._header.field
        ids = self.ids(tokens, types, slots)
        decoded = self._agreement.decode(ids, slots, tokens) if self._agreement else self.decoder.decode(ids)
        labels = decoded.take(slots)
        if len(foreign):
            foreign = self._unlisted(tokens.forms, foreign)
            overrule(labels, foreign, self.labels)
        if self._mend_spans and len(tokens):
            self._mend_spans(labels, tokens.bounds)
        annotations = []
        if field != "lemma":
            annotations.append(Annotation(field, Coded(self._labels, labels), b"O"))
        if field != "lemma" and confidence:
            certainty = self.decoder.confidence(ids, decoded).take(slots)
            certainty[foreign] = 1
            annotations.append(confidence_of(field, certainty))
        if self._lemmatizer:
            annotations.append(Annotation("lemma", self._lemmatizer(types.take(slots), labels)))
        return annotations
