"""Counts a hidden Markov model out of a corpus."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from urdutools.arrays.batches import padded_places
from urdutools.arrays.types import Array, Index
from urdutools.errors import OptionError
from urdutools.formats.lexicon import read_lexicon
from urdutools.formats.tagsets import fitting_tagset
from urdutools.models.attributes import Words
from urdutools.models.decoding.constraints import Lexicon
from urdutools.models.decoding.spans import HMM_PRUNING, marks_spans
from urdutools.models.header import HmmHeader, Pruning
from urdutools.models.model import Model
from urdutools.models.scorers.hmm import MAX_CELLS
from urdutools.models.scorers.smoothing import SMOOTHERS
from urdutools.models.sources import merged
from urdutools.models.sparse import pack
from urdutools.training.examples import Examples
from urdutools.training.learners.guesser import GuesserOptions, fit_guesser
from urdutools.training.options import flag
from urdutools.training.outside import GRAMMAR_SOURCES

_MOST_STATES = 140  # Up to this many, a trigram table is built in about a tenth of a second.
_LEAST_USES = 50  # Of a word that has states of its own.
_SELDOM = 0.001  # If fewer tokens have their word's fourth tag, three candidates will do, and are much faster.
_DOUBT = 0.2  # The guesser counts for this many occurrences of a known word.
_SLIP = 300  # A tag that a word has no more than once in this many uses is a slip.
_USES_PER_ERROR = 10  # In choosing words for states, this many uses count as much as one wrong commonest tag.
_MARGIN = 7


GRAMMAR = "grammar"


def _read_analyser(name: str, encoding: str) -> Lexicon | str:
    return name if name == GRAMMAR else read_lexicon(name, encoding)


def _grammar_lexicon(labels: list[str]) -> Lexicon:
    """Each form that the grammar lists, with the labels that stand for its parts of speech."""
    from urdutools.grammar.listing import possible_upos

    tagset = fitting_tagset(labels)
    universal = {label: tagset[label].upos if tagset else label for label in labels}
    return {form: [label for label in labels if universal[label] in upos] for form, upos in possible_upos().items()}


@dataclass(frozen=True)
class Options(GuesserOptions):
    shared = ("classes",)

    order: int | None = flag(None, "bigram or trigram (default: 3)", int, bounds=(2, 3), metavar="2|3")
    smoothing: str = flag("modified-kneser-ney", "how transitions are smoothed", choices=list(SMOOTHERS))
    lexicalize: int | None = flag(None, "give N frequent words their own states", int, bounds=(0, None))
    analyser: Lexicon | str | None = flag(
        None,
        "lines of a word and its possible tags, or the bundled grammar",
        Path,
        metavar="FILE|grammar",
        read=_read_analyser,
    )
    analyser_weights: str = flag(
        "proportional", "weigh those tags alike, or by their frequency", choices=("uniform", "proportional")
    )


def lexical_states(counts: Array, most_words: int | None) -> tuple[Index, Index]:
    """The (key, tag) pairs that get a state: those of the words that would most often get a wrong commonest tag."""
    totals = counts.sum(axis=1)
    room = _MOST_STATES - counts.shape[1]
    # A tag seen once for a frequent word is a slip, and shares the state of the word's commonest tag.
    usual = (counts > 1) & (counts * _SLIP > totals[:, None])
    order = np.argsort(-(totals - counts.max(axis=1) + totals / _USES_PER_ERROR), kind="stable")
    order = order[totals[order] >= _LEAST_USES]
    chosen = order[usual[order].sum(axis=1).cumsum() <= room] if most_words is None else order[:most_words]
    rows, tags = usual[chosen].nonzero()
    return chosen[rows], tags


def ngram_counts(states: Index, bounds: Index, size: int, order: int) -> dict[str, Array]:
    """The n-grams of `states`, as cells of a (size + 1,) * order table whose last state is the sentence boundary."""
    places, slots = padded_places(bounds, order - 1)
    chain = np.full(slots, size)
    chain[places] = states
    predicted = np.concatenate((places, places[bounds[1:] - 1] + 1))
    cells, counts = np.unique(
        sum(chain[predicted - lag] * (size + 1) ** lag for lag in range(order)), return_counts=True
    )
    return {"ngrams.cells": cells.astype(np.uint32), "ngrams.counts": counts.astype(np.uint32)}


def analyses(examples: Examples, options: Options, priors: Array) -> dict[str, Array]:
    """The analyser's table: for each word, a weight for each tag that it allows."""
    numbers = {label: number for number, label in enumerate(examples.labels)}

    analyser = _grammar_lexicon(examples.labels) if isinstance(options.analyser, str) else options.analyser or {}
    listed = {word: [numbers[tag] for tag in tags if tag in numbers] for word, tags in analyser.items()}
    if listed and not any(listed.values()):
        raise OptionError("the analyser gives no word a tag that the corpus has")
    listed = {word: tags for word, tags in listed.items() if tags}
    keys, rows = np.unique(Words(list(listed), examples.fold).hashes, return_inverse=True)
    allowed = np.zeros((len(keys), len(numbers)), np.float32)
    for row, tags in zip(rows, listed.values(), strict=True):
        allowed[row, tags] = priors[tags] if options.analyser_weights == "proportional" else 1
    return {"analyses.keys": keys, **pack("analyses", allowed)}


def fit(examples: Examples) -> Model:
    options = Options.of(examples.settings.options)
    tags = len(examples.labels)
    by_tag = examples.counts()
    own_keys, own_tags = lexical_states(by_tag, options.lexicalize)
    size = tags + len(own_keys)
    order = options.order or (3 if size <= _MOST_STATES else 2)
    if (size + 1) ** order > MAX_CELLS:
        raise OptionError(f"{size} states are too many for a trigram model; use --order 2")
    state_of = np.tile(np.arange(tags, dtype=np.int16), (len(by_tag), 1))
    state_of[own_keys, own_tags] = np.arange(tags, size)
    for key in set(own_keys.tolist()):
        state_of[key, state_of[key] < tags] = state_of[key, by_tag[key].argmax()]
    states = state_of[examples.keys, examples.gold].astype(np.intp)
    counts = np.bincount(examples.keys * size + states, minlength=len(by_tag) * size).reshape(-1, size)
    priors = (counts.sum(axis=0) + 1) / (len(states) + size)

    model = fit_guesser(examples, options)
    model.arrays |= {
        "priors": priors.astype(np.float32),
        "states": np.append(np.arange(tags), own_tags).astype(np.uint16),
        "counts.keys": examples.hashes,
        **pack("counts", counts),
        **ngram_counts(states, examples.corpus.bounds, size, order),
        **analyses(examples, options, model.arrays["rare"]),
    }
    header = model.header_of(HmmHeader)
    header.labels = [*examples.labels, *(examples.labels[tag] for tag in own_tags)]
    if options.analyser == GRAMMAR:
        header.sources = merged(header.sources, GRAMMAR_SOURCES)
    header.order = order
    header.smoothing = options.smoothing
    header.doubt = _DOUBT
    beyond_third_tag = np.sort(counts, axis=1)[:, :-3].sum()
    for_tags = Pruning(3 if beyond_third_tag < _SELDOM * len(states) else 4, _MARGIN)
    header.pruning = HMM_PRUNING if marks_spans(examples.labels) else for_tags
    header.settings |= {"order": order, "smoothing": options.smoothing, "lexicalize": len(set(own_keys.tolist()))}
    return model
