"""Trains the chooser of `morph`: a softmax over each token's readings, with a weight per context and feature."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from urdutools.arrays.batches import padded, padded_places
from urdutools.arrays.pieces import ranges
from urdutools.arrays.types import Index, Mask, Scores
from urdutools.corpus.corpus import Corpus
from urdutools.grammar import tables
from urdutools.grammar.features import NO_FEATURES, UPOS, parse_features
from urdutools.grammar.readings import Numbering
from urdutools.models.attributes import Words
from urdutools.models.header import MorphHeader
from urdutools.models.model import Model
from urdutools.models.morph.candidates import Bundle, Candidates, Coder
from urdutools.models.morph.chooser import (
    RULE_POINT,
    VOICE_BUNDLES,
    VOICES,
    Agreement,
    first_voice,
    probabilities,
    summed,
    values_of,
)
from urdutools.models.morph.contexts import EDGE, NEEDED_CODES, PADDING, Contexts, class_code, word_code
from urdutools.models.morph.predictor import HAS_VOICE
from urdutools.models.sparse import pack
from urdutools.training.examples import numbered
from urdutools.training.train import describe

_LEAST_USES = 20  # Of a word, or a class of words, that gets a code of its own.
_ROUNDS = 120
_AVERAGED_ROUNDS = 40  # The weights of common contexts swing to and fro, so the last rounds' are averaged.
_RATE = 0.5
_PENALTY = 10.0
_SLIGHT = 0.02  # Smaller weights are dropped.
_RULED_OUT = RULE_POINT / 4


class _Choices(NamedTuple):
    """Tokens, each with `counts` candidates. The other arrays but `contexts` are by candidate."""

    contexts: Index
    counts: Index
    bundles: Index
    priors: Scores
    errors: Index  # How far each is from the corpus's analysis.


def train_morph(corpus: Corpus) -> Model:
    """The corpus has features for labels, UPOS for guides, and lemmas."""
    bundles = Numbering[Bundle]()
    for voice in VOICE_BUNDLES:
        bundles(voice)
    codes = _common_codes(corpus)
    contexts = Contexts(codes)
    choices = _choices(corpus, bundles, contexts)
    agreement = Agreement(contexts)
    rules = np.array([agreement.scores(bundle) for bundle in bundles.values])
    values = sorted({value for bundle in bundles.values for value in values_of(bundle)})
    # has_value: (bundles, values)
    has_value = np.array([np.isin(values, values_of(bundle)) for bundle in bundles.values], np.float32)
    weights = _fit(choices, rules, has_value)
    weights[np.abs(weights) < _SLIGHT] = 0
    return Model(
        MorphHeader(learner="softmax", codes=codes, values=values, data=describe(corpus)), pack("weights", weights)
    )


def _analysed(corpus: Corpus, bundles: Numbering[Bundle], code_of: Coder) -> tuple[Candidates, Index, Index]:
    """The corpus's candidates, and each token's case and UPOS."""
    forms, types = numbered(corpus.forms, "")
    upos = np.array([UPOS.index(tag) for tag in corpus.guides])
    candidates = Candidates(bundles, code_of, {})
    candidates.extend(Words(forms, "urdu"))
    return candidates, candidates.cases(types, upos), upos


def _common_codes(corpus: Corpus) -> list[str]:
    names = Numbering[tuple[str, str]]()
    candidates, cases, _ = _analysed(
        corpus, Numbering(), lambda key, bundle: names((word_code(key, bundle), class_code(bundle)))
    )
    tokens = [names.values[code] for code in candidates.codes.array.take(cases).tolist()]
    words = Counter(word for word, _ in tokens)
    classes = Counter(group for word, group in tokens if words[word] < _LEAST_USES)
    common = [code for code, uses in (words + classes).items() if uses >= _LEAST_USES]
    ruled = [word for row in tables.rows("agreement.tsv") for word in row[1].split() if "/" in word]
    return list(dict.fromkeys([EDGE, *UPOS, *NEEDED_CODES, *ruled, *sorted(common)]))


def _choices(corpus: Corpus, bundles: Numbering[Bundle], contexts: Contexts) -> _Choices:
    """A choice of reading for every token, and then one of voice for every verb."""
    candidates, cases, upos = _analysed(corpus, bundles, contexts.code_of)
    slots, size = padded_places(corpus.bounds, PADDING)
    found = contexts(padded(candidates.codes.array.take(cases), slots, size), slots)
    counts = candidates.counts.array.take(cases)
    rows = ranges(candidates.firsts.array.take(cases), counts)
    wanted = [parse_features(label) for label in corpus.labels]
    voices = [f"Voice={features.pop('Voice')}" if "Voice" in features else NO_FEATURES for features in wanted]
    offered = [parse_features(bundle.features).items() for bundle in bundles.values]
    owners = np.arange(len(cases)).repeat(counts).tolist()
    own_bundles = candidates.bundles.array.take(rows)
    errors = [
        len(offered[bundle] ^ wanted[token].items()) + (lemma != corpus.lemmas[token])
        for token, bundle, lemma in zip(owners, own_bundles.tolist(), candidates.lemmas(rows).strings(), strict=True)
    ]
    verbs = HAS_VOICE.take(upos).nonzero()[0]
    voice_counts = np.full(len(verbs), len(VOICES))
    voice_bundles = ranges(np.array([first_voice(corpus.labels[verb]) for verb in verbs], np.intp), voice_counts)
    errors += [voice != voices[verb] for verb in verbs.tolist() for voice in VOICES]
    return _Choices(
        np.hstack((found, found[:, verbs])),
        np.concatenate((counts, voice_counts)),
        np.concatenate((own_bundles, voice_bundles)),
        np.pad(candidates.priors.array.take(rows), (0, len(voice_bundles))),
        np.array(errors),
    )


def _near(reduce: Callable[..., Scores], values: Scores, counts: Index, margin: float) -> Mask:
    """Whether each value lies within `margin` of the highest, or lowest, of its token."""
    return np.abs(values - reduce(values, counts.cumsum() - counts).repeat(counts)) <= margin


def _fit(choices: _Choices, rules: Scores, has_value: Scores) -> Scores:
    """By Adagrad. The right candidates are those nearest to the corpus, of all that the rules allow."""
    contexts, counts, bundles, priors, errors = choices
    ruled = summed(rules, contexts, counts, bundles)
    allowed = _near(np.maximum.reduceat, ruled, counts, _RULED_OUT)
    right = _near(np.minimum.reduceat, np.where(allowed, errors, errors.max() + 1), counts, 0)
    priors = np.where(allowed, priors, -np.inf)
    cells = (contexts.repeat(counts, axis=1) + bundles * rules.shape[1]).ravel()
    weights = np.zeros((has_value.shape[1], rules.shape[1]), np.float32)
    squares = np.ones_like(weights)
    mean = np.zeros_like(weights)
    for rounds_left in reversed(range(_ROUNDS)):
        scores = summed(has_value @ weights, contexts, counts, bundles) + priors
        excess = probabilities(scores, counts) - probabilities(np.where(right, scores, -np.inf), counts)
        by_bundle = np.bincount(cells, np.tile(excess, len(contexts)), rules.size).reshape(rules.shape)
        gradient = has_value.T @ by_bundle.astype(np.float32) + _PENALTY * weights
        squares += gradient**2
        weights -= _RATE * gradient / np.sqrt(squares)
        if rounds_left < _AVERAGED_ROUNDS:
            mean += weights / _AVERAGED_ROUNDS
    return mean
