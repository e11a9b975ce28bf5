"""Tags a block with any number of models, which share one look-up of its word types."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from urdutools.arrays.spans import Coded
from urdutools.arrays.types import Index
from urdutools.arrays.vocabulary import Vocabulary
from urdutools.errors import InputError, OptionError
from urdutools.formats.tokens import Annotation, Tokens
from urdutools.models.decoder import Decoder
from urdutools.models.file import Model, load_model, reading
from urdutools.models.lexicon import Lexicon
from urdutools.models.scorer import Ids, padded, padded_places
from urdutools.models.words import Words

_CACHE_CELLS = 8_000_000  # Word types kept, times the labels of all models.
_NEW_TYPES = 2048  # Types taken in at a time, so that their arrays stay in the processor's cache.
_THOUSANDTHS = [b"%.3f" % (number / 1000) for number in range(1001)]


class BlockTagger:
    def __init__(
        self,
        models: Sequence[str | Path | Model],
        exact: bool = False,
        lexicon: Lexicon | None = None,
        confidence: bool = False,
    ) -> None:
        self._confidence = confidence
        self.decoders: list[Decoder] = []
        self.fields: list[str] = []
        self._names: list[list[bytes]] = []
        self._vocabularies: dict[int, Vocabulary] = {}
        for model in map(load_model, models):
            with reading(model.name):
                if model.header["task"] != "tag":
                    raise InputError(f"is a model for {model.header['task']}, not for tagging", model.name)
                self.decoders.append(Decoder(model, exact, lexicon))
                self.fields.append(str(model.header["field"]))
                self._names.append([label.encode() for label in self.decoders[-1].labels])
                self._clear()
        labels = [label for decoder in self.decoders for label in decoder.labels]
        self._most_types = max(_CACHE_CELLS // max(len(labels), 40), 20_000)
        for word, tags in (lexicon or {}).items():
            if unknown := [tag for tag in tags if tag not in labels]:
                raise OptionError(f"the lexicon gives {word} the tag {unknown[0]}, which no model has; see urdu-models")

    def _clear(self) -> None:
        for decoder in self.decoders:
            decoder.clear()
        columns = sorted({column for decoder in self.decoders for column in decoder.columns})
        self._vocabularies = {column: Vocabulary(partial(self._add_types, column)) for column in columns}

    def _add_types(self, column: int, forms: list[str]) -> None:
        for start in range(0, len(forms), _NEW_TYPES):
            batches: dict[str, Words] = {}
            for decoder in self.decoders:
                if column in decoder.columns:
                    fold = "none" if column else decoder.fold
                    if fold not in batches:
                        batches[fold] = Words(forms[start : start + _NEW_TYPES], fold)
                    decoder.extend(column, batches[fold])

    def layout(self, tokens: Tokens) -> tuple[Ids, Index]:
        """The type ids of the padded sentences, and each token's place among them."""
        if len(tokens) and max(self._vocabularies) >= tokens.width:
            raise InputError(f"a model's features read column {max(self._vocabularies) + 1}, which this input lacks")
        if any(vocabulary.load > self._most_types for vocabulary in self._vocabularies.values()):
            self._clear()
        places, size = padded_places(tokens.bounds, max(decoder.padding for decoder in self.decoders))
        ids = {
            column: padded(vocabulary.lookup(tokens.column(column if len(tokens) else 0)), places, size)
            for column, vocabulary in self._vocabularies.items()
        }
        return ids, places

    def label_ids(self, tokens: Tokens) -> list[Index]:
        """For each model, the number of each token's label."""
        ids, places = self.layout(tokens)
        return [decoder.decode(ids).take(places) for decoder in self.decoders]

    def __call__(self, tokens: Tokens) -> list[Annotation]:
        ids, places = self.layout(tokens)
        annotations = []
        for decoder, field, names in zip(self.decoders, self.fields, self._names, strict=True):
            labels = decoder.decode(ids)
            annotations.append(Annotation(field, Coded(names, labels.take(places)), b"O"))
            if self._confidence:
                rounded: Index = np.rint(decoder.confidence(ids, labels).take(places) * 1000).astype(np.intp)
                annotations.append(Annotation(f"{field.capitalize()}Confidence", Coded(_THOUSANDTHS, rounded)))
        return annotations
