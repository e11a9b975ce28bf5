"""Tags a block with any number of models, which share one look-up of its word types."""

from collections.abc import Sequence
from copy import copy
from pathlib import Path

from urdutools.arrays.batches import padded, padded_places
from urdutools.arrays.types import Index
from urdutools.arrays.vocabulary import Vocabulary
from urdutools.errors import OptionError
from urdutools.models.attributes import Words
from urdutools.models.decoding.constraints import Lexicon
from urdutools.models.file import load_model
from urdutools.models.model import Model, reading
from urdutools.models.predictor import Predictor
from urdutools.tokens import Annotation, Tokens

_CACHE_CELLS = 25_000_000  # Scores kept for word types, over all models.
_FEWEST_TYPES = 15_000
_MOST_TYPES = 200_000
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
        self.predictors: list[Predictor] = []
        for model in map(load_model, models):
            with reading(model.name):
                self.predictors.append(Predictor(model, exact, lexicon))
                # Taking in the padding, as a new vocabulary does, tries out all that the templates read.
                self._clear()
        decoders = [predictor.decoder for predictor in self.predictors]
        self._padding = max(decoder.padding for decoder in decoders)
        fitting_types = _CACHE_CELLS // sum(decoder.cells for decoder in decoders)
        self._most_types = min(max(fitting_types, _FEWEST_TYPES), _MOST_TYPES)
        labels = {label for decoder in decoders for label in decoder.labels}
        for word, tags in (lexicon or {}).items():
            if unknown := [tag for tag in tags if tag not in labels]:
                raise OptionError(f"the lexicon gives {word} the tag {unknown[0]}, which no model has; see urdu-models")

    def _clear(self) -> None:
        for predictor in self.predictors:
            predictor.clear()
        self._vocabulary = Vocabulary(self._add_types)

    def _add_types(self, forms: list[str]) -> None:
        foldings = {predictor.decoder.fold for predictor in self.predictors}
        for start in range(0, len(forms), _NEW_TYPES):
            batches = {folding: Words(forms[start : start + _NEW_TYPES], folding) for folding in foldings}
            for predictor in self.predictors:
                predictor.extend(batches[predictor.decoder.fold])

    def layout(self, tokens: Tokens) -> tuple[Index, Index]:
        """The word type in each slot of the padded sentences, and each token's slot."""
        if max(self._vocabulary.load, *(predictor.load for predictor in self.predictors)) > self._most_types:
            self._clear()
        slots, size = padded_places(tokens.bounds, self._padding)
        return padded(self._vocabulary.lookup(tokens.forms), slots, size), slots

    def __call__(self, tokens: Tokens) -> list[Annotation]:
        """The models' annotations. Each model sees those of the tokens, and of the models before it."""
        types, slots = self.layout(tokens)
        earlier = len(tokens.annotations)
        annotated = copy(tokens)
        annotated.annotations = list(tokens.annotations)
        for predictor in self.predictors:
            annotated.annotations += predictor(annotated, types, slots, self._confidence)
        return annotated.annotations[earlier:]
