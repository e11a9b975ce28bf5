"""Tags a block with any number of models, which share one look-up of its word types."""

from collections.abc import Sequence
from copy import copy
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from urdutools.arrays.batches import padded, padded_places
from urdutools.arrays.types import Index
from urdutools.arrays.vocabulary import Vocabulary
from urdutools.errors import OptionError
from urdutools.grammar.features import UPOS
from urdutools.languages.identifier import TypeScores, is_foreign
from urdutools.models.attributes import Words
from urdutools.models.decoding.constraints import Lexicon
from urdutools.models.file import load_model
from urdutools.models.header import MorphHeader
from urdutools.models.model import Model, reading
from urdutools.models.predictor import Predictor
from urdutools.script.common import common_words
from urdutools.tokens import Annotation, Tokens

if TYPE_CHECKING:
    from urdutools.models.morph.predictor import MorphPredictor

_CACHE_CELLS = 17_000_000  # Scores kept for word types, over all models.
_FEWEST_TYPES = 15_000
_MOST_TYPES = 200_000
_NEW_TYPES = 2048  # Types taken in at a time, so that their arrays stay in the processor's cache.


def _predictor(model: Model, exact: bool, lexicon: Lexicon | None) -> "Predictor | MorphPredictor":
    if not isinstance(model.header, MorphHeader):
        return Predictor(model, exact, lexicon)
    from urdutools.models.morph.predictor import MorphPredictor

    tags = {word: [tag for tag in tags if tag in UPOS] for word, tags in (lexicon or {}).items()}
    return MorphPredictor(model, lexicon, lambda: BlockTagger(["upos"], exact, tags))


class BlockTagger:
    def __init__(
        self,
        models: Sequence[str | Path | Model],
        exact: bool = False,
        lexicon: Lexicon | None = None,
        confidence: bool = False,
    ) -> None:
        self._confidence = confidence
        self.predictors: list[Predictor | MorphPredictor] = []
        for model in map(load_model, models):
            with reading(model.name):
                self.predictors.append(_predictor(model, exact, lexicon))
                # Taking in the padding, as a new vocabulary does, tries out all that the templates read.
                self._clear()
        self._padding = max(predictor.padding for predictor in self.predictors)
        fitting_types = _CACHE_CELLS // sum(predictor.cells for predictor in self.predictors)
        self._most_types = min(max(fitting_types, _FEWEST_TYPES), _MOST_TYPES)
        labels = {label for predictor in self.predictors for label in predictor.labels}
        only_tags = all(isinstance(predictor, Predictor) for predictor in self.predictors)
        for word, tags in (lexicon or {}).items():
            # Lemmas and features are for `morph`, and one lexicon may serve commands with and without it.
            if unknown := [tag for tag in tags if tag not in labels and not (only_tags and "=" in tag)]:
                raise OptionError(f"the lexicon gives {word} the tag {unknown[0]}, which no model has; see urdu-models")

    def _clear(self) -> None:
        for predictor in self.predictors:
            predictor.clear()
        self._type_scores = TypeScores() if any(predictor.marks_foreign for predictor in self.predictors) else None
        self._vocabulary = Vocabulary(self._add_types, common_words)

    def _add_types(self, forms: list[str]) -> None:
        if self._type_scores:
            self._type_scores.extend(forms)
        foldings = {predictor.fold for predictor in self.predictors}
        for start in range(0, len(forms), _NEW_TYPES):
            batches = {folding: Words(forms[start : start + _NEW_TYPES], folding) for folding in foldings}
            for predictor in self.predictors:
                predictor.extend(batches[predictor.fold])

    @property
    def only_predictor(self) -> Predictor:
        """Of a tagger that has one model, which a learner made."""
        (predictor,) = self.predictors
        assert isinstance(predictor, Predictor)
        return predictor

    def layout(self, tokens: Tokens) -> tuple[Index, Index]:
        """The word type in each slot of the padded sentences, and each token's slot."""
        if max(self._vocabulary.load, *(predictor.load for predictor in self.predictors)) > self._most_types:
            self._clear()
        slots, size = padded_places(tokens.bounds, self._padding)
        return padded(self._vocabulary.lookup(tokens.forms), slots, size), slots

    def __call__(self, tokens: Tokens, count: int | None = None) -> list[Annotation]:
        """The annotations of the first `count` models. Each sees those of the tokens, and of the models before it."""
        types, slots = self.layout(tokens)
        none = np.zeros(0, np.intp)
        foreign = none
        if self._type_scores:
            foreign = is_foreign(self._type_scores.languages(types.take(slots), tokens.bounds)).nonzero()[0]
        earlier = len(tokens.annotations)
        annotated = copy(tokens)
        annotated.annotations = list(tokens.annotations)
        for predictor in self.predictors[:count]:
            marked = foreign if predictor.marks_foreign else none
            annotated.annotations += predictor(annotated, types, slots, marked, self._confidence)
        return annotated.annotations[earlier:]
