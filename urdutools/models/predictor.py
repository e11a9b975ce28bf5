"""Runs one model file, from word types to the annotations that it gives."""

import numpy as np

from urdutools.arrays.pieces import Coded
from urdutools.arrays.types import Index
from urdutools.errors import InputError
from urdutools.models.attributes import Words
from urdutools.models.decoding.constraints import Lexicon
from urdutools.models.decoding.decoder import Decoder
from urdutools.models.decoding.voting import Voter
from urdutools.models.file import Model
from urdutools.models.lemmas import Lemmatizer
from urdutools.models.scorers.scorer import Ids
from urdutools.tokens import Annotation

_THOUSANDTHS = [b"%.3f" % (number / 1000) for number in range(1001)]


class Predictor:
    def __init__(self, model: Model, exact: bool, lexicon: Lexicon | None) -> None:
        header = model.header
        if header["task"] != "tag":
            raise InputError(f"is a model for {header['task']}, not for tagging", model.name)
        self.decoder = (Voter if "groups" in header else Decoder)(model, exact, lexicon)
        self._field = str(header["field"])
        self._names = [label.encode() for label in self.decoder.labels]
        # Guides are the labels as they were learnt, which may hold more than is written out.
        self._lemmas = Lemmatizer(header["lemmas"], header["guides"], self.decoder.fold) if "lemmas" in header else None
        if self._lemmas and len(header["guides"]) != len(self._names):
            raise ValueError("the guides do not fit the labels")

    def clear(self) -> None:
        self.decoder.clear()
        if self._lemmas:
            self._lemmas.clear()

    def extend(self, column: int, words: Words) -> None:
        self.decoder.extend(column, words)
        if self._lemmas and not column:
            self._lemmas.extend(words)

    def __call__(self, ids: Ids, places: Index, confidence: bool) -> list[Annotation]:
        decoded = self.decoder.decode(ids)
        labels, annotations = decoded.take(places), []
        if self._field != "lemma":
            annotations.append(Annotation(self._field, Coded(self._names, labels), b"O"))
        if confidence and annotations:
            rounded = np.rint(self.decoder.confidence(ids, decoded).take(places) * 1000).astype(np.intp)
            annotations.append(Annotation(f"{self._field.capitalize()}Confidence", Coded(_THOUSANDTHS, rounded)))
        if self._lemmas:
            annotations.append(Annotation("lemma", self._lemmas(ids[0].take(places), labels)))
        return annotations
