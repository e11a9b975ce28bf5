"""Gives tokens their lemmas and features, from their UPOS."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from urdutools.arrays.batches import padded
from urdutools.arrays.pieces import Coded, weave
from urdutools.arrays.types import Index, Scores
from urdutools.errors import InputError
from urdutools.grammar.features import UPOS, with_features
from urdutools.models.attributes import Words
from urdutools.models.decoding.constraints import Lexicon
from urdutools.models.file import is_bundled
from urdutools.models.foreign import Unlisted
from urdutools.models.header import URDU_STAGES, MorphHeader
from urdutools.models.model import Model, require
from urdutools.models.morph.candidates import Candidates
from urdutools.models.morph.chooser import VOICES, Chooser, best, probability_of_best
from urdutools.models.morph.contexts import EDGE, PADDING, PLACES, Contexts
from urdutools.models.morph.corrections import read_corrections
from urdutools.models.predictor import confidence_of
from urdutools.models.sparse import SparseRows
from urdutools.models.upos import NO_TAG, OTHER_TAG, TAG_NUMBERS, TagNumbers, upos_of
from urdutools.tokens import Annotation, Tokens

_FOREIGN_FEATURES = b"Foreign=Yes"
HAS_VOICE = np.isin(UPOS, ("VERB", "AUX"))


class MorphPredictor:
    """`upos_tagger` makes the tagger for tokens that have no UPOS."""

    fold = "urdu"
    padding = PADDING
    cells = 40  # A word type and its readings take about as much memory as this many scores.
    load = 0
    stages = URDU_STAGES

    def __init__(
        self, model: Model, lexicon: Lexicon | None, upos_tagger: Callable[[], Callable[[Tokens], list[Annotation]]]
    ) -> None:
        header = model.header_of(MorphHeader)
        require(header.codes[:1] == [EDGE] and set(UPOS) <= set(header.codes), "codes are missing")
        self._name = model.name
        self._contexts = Contexts(header.codes)
        weights = SparseRows(model.arrays, "weights", len(header.values), len(PLACES) * len(header.codes))
        self._chooser = Chooser(self._contexts, header.values, weights)
        self._corrections, self.labels = read_corrections(lexicon or {})
        self.marks_foreign = is_bundled(model)
        self._unlisted = Unlisted(lexicon, [item for item in self.labels if item not in UPOS])
        self._make_upos_tagger = upos_tagger
        self._numbered = TagNumbers()
        self._written: list[bytes] = []  # Each bundle's features in each voice.
        self.clear()

    @cached_property
    def _upos_tagger(self) -> Callable[[Tokens], list[Annotation]]:
        return self._make_upos_tagger()

    def clear(self) -> None:
        self._candidates = Candidates(self._chooser.bundles, self._contexts.code_of, self._corrections)

    def extend(self, words: Words) -> None:
        self._candidates.extend(words)

    def _upos(self, tokens: Tokens) -> Index:
        tags = upos_of(tokens)
        upos = np.full(len(tokens), NO_TAG) if tags is None else self._numbered(tags)
        if tags is not None and (upos == OTHER_TAG).any():
            tag = Annotation("upos", tags).strings()[upos.argmax()]
            raise InputError(f"needs universal tags, and UPOS has {tag!r}; mend it, or name -m upos first", self._name)
        if (upos == NO_TAG).any():
            upos = np.where(upos == NO_TAG, self._numbered(self._upos_tagger(tokens)[0].values), upos)
        return upos

    def __call__(
        self, tokens: Tokens, types: Index, slots: Index, foreign: Index, confidence: bool
    ) -> list[Annotation]:
        """Those of the `foreign` tokens that are tagged X are marked as foreign, and are their own lemmas."""
        if not len(tokens):
            fields = ["feats", *["FeatsConfidence"] * confidence, "lemma"]
            return [Annotation(field, Coded([b"_"], slots)) for field in fields]
        candidates = self._candidates
        upos = self._upos(tokens)
        cases = candidates.cases(types.take(slots), upos)
        chosen = candidates.firsts.array.take(cases)
        counts = candidates.counts.array.take(cases)
        has_voice = HAS_VOICE.take(upos)
        ambiguous = ((counts > 1) | has_voice).nonzero()[0]
        # With the longest lists of candidates first, the tokens that have an nth candidate are a slice.
        negated_counts = -counts.take(ambiguous).astype(np.int16)  # A narrow type makes the sort a radix sort.
        ambiguous = ambiguous.take(negated_counts.argsort(kind="stable"))
        voices = np.zeros(len(tokens), np.intp)
        certainty = np.ones(len(tokens))
        if len(ambiguous):
            codes = padded(candidates.codes.array.take(cases), slots, len(types))
            contexts = self._contexts(codes, slots.take(ambiguous))
            firsts = chosen.take(ambiguous)
            scores = self._scores_by_rank(contexts, firsts, counts.take(ambiguous))
            ranks, highest = best(scores)
            chosen[ambiguous] = firsts + ranks
            verbs = has_voice.take(ambiguous).nonzero()[0]
            verb_bundles = candidates.bundles.array.take(chosen.take(ambiguous.take(verbs)))
            voices[ambiguous.take(verbs)] = self._chooser.voices(contexts.take(verbs, axis=1), verb_bundles)
            if confidence:
                certainty[ambiguous] = probability_of_best(scores, highest)
        feature_ids = candidates.bundles.array.take(chosen) * len(VOICES) + voices
        features = Coded([*self._features(), _FOREIGN_FEATURES], feature_ids)
        foreign = self._unlisted(tokens.forms, foreign[upos.take(foreign) == TAG_NUMBERS["X"]])
        features.ids[foreign] = len(features.values) - 1
        certainty[foreign] = 1
        lemmas = candidates.lemmas(chosen).replaced(foreign, weave(tokens.forms.take(foreign)))
        annotations = [Annotation("feats", features)]
        if confidence:
            annotations.append(confidence_of("feats", certainty))
        return [*annotations, Annotation("lemma", lemmas)]

    def _scores_by_rank(self, contexts: Index, firsts: Index, counts: Index) -> list[Scores]:
        """Item `n` has the score of candidate `n` of each token that has so many. `counts` descends."""
        sizes = (-counts).searchsorted(-np.arange(counts[0]))  # By rank, the tokens that have such a candidate.
        scores = []
        for rank, size in enumerate(sizes.tolist()):
            rows = firsts[:size] + rank
            in_context = self._chooser.scores(contexts[:, :size], self._candidates.bundles.array.take(rows))
            scores.append(in_context + self._candidates.priors.array.take(rows))
        return scores

    def _features(self) -> list[bytes]:
        for bundle in self._chooser.bundles.values[len(self._written) // len(VOICES) :]:
            self._written += [with_features(voice, bundle.features).encode() for voice in VOICES]
        return self._written
