"""Tags a block with any number of models, which share one look-up of its word types."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from urdutools.arrays.batches import padded, padded_places
from urdutools.arrays.types import Index
from urdutools.arrays.vocabulary import Vocabulary
from urdutools.errors import InputError, OptionError
from urdutools.models.attributes import Words
from urdutools.models.decoding.constraints import Lexicon
from urdutools.models.file import Model, load_model, reading
from urdutools.models.predictor import Predictor
from urdutools.models.scorers.scorer import Ids
from urdutools.tokens import Annotation, Tokens

_CACHE_CELLS = 25_000_000  # Scores kept for word types, over all models.
_TYPES = (15_000, 200_000)  # The fewest and the most types kept.
_NEW_TYPES = 2048  # Types taken in at a time, so that their arrays stay in the processor's cache.


class BlockTagger:
    def __init__(
        self,
        models: Sequence[str | Path | Model],
        exact: bool = False,
        lexicon: Lexicon | None = None,
        confidence: bool = False,
    ) -> None:
        self._confidence = confidence
        self._predictors: list[Predictor] = []
        self._vocabularies: dict[int, Vocabulary] = {}
        for model in map(load_model, models):
            with reading(model.name):
                self._predictors.append(Predictor(model, exact, lexicon))
                self._clear()
        self.decoders = [predictor.decoder for predictor in self._predictors]
        self._most_types = min(
            max(_CACHE_CELLS // sum(decoder.cells for decoder in self.decoders), _TYPES[0]), _TYPES[1]
        )
        labels = {label for decoder in self.decoders for label in decoder.labels}
        for word, tags in (lexicon or {}).items():
            if unknown := [tag for tag in tags if tag not in labels]:
                raise OptionError(f"the lexicon gives {word} the tag {unknown[0]}, which no model has; see urdu-models")

    def _clear(self) -> None:
        for predictor in self._predictors:
            predictor.clear()
        columns = sorted({column for predictor in self._predictors for column in predictor.decoder.columns})
        self._vocabularies = {column: Vocabulary(partial(self._add_types, column)) for column in columns}

    def _add_types(self, column: int, forms: list[str]) -> None:
        for start in range(0, len(forms), _NEW_TYPES):
            batches: dict[str, Words] = {}
            for predictor in self._predictors:
                if column in predictor.decoder.columns:
                    fold = "none" if column else predictor.decoder.fold
                    if fold not in batches:
                        batches[fold] = Words(forms[start : start + _NEW_TYPES], fold)
                    predictor.extend(column, batches[fold])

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

    def __call__(self, tokens: Tokens) -> list[Annotation]:
        ids, places = self.layout(tokens)
        return [annotation for predictor in self._predictors for annotation in predictor(ids, places, self._confidence)]
