"""Where two tags are both defensible, other text is made to follow UDTB, so that a model has one habit to learn."""

from dataclasses import replace

import numpy as np

from recipes.data.opinions import Opinions
from urdutools.arrays.types import Array
from urdutools.corpus.corpus import Corpus
from urdutools.grammar.features import UPOS
from urdutools.script.keys import fold

UPOS_LABELS = sorted(UPOS)  # In the order of the columns of probabilities.
# Some words, and the tags between which only a convention chooses.
_CHOICES = (
    ("ہے ہیں تھا تھی تھے تھیں", ("AUX", "VERB")),
    ("کوئی کسی", ("DET", "PRON")),
    ("طرف جانب بعد ساتھ", ("ADP", "ADV", "NOUN")),
)
_OWN_SHARE = 1e-3  # It settles the choice where `by_treebank` gives none of those tags a chance.


def likeliest(text: Corpus, probabilities: Array) -> Corpus:
    return replace(text, labels=list(map(UPOS_LABELS.__getitem__, probabilities.argmax(axis=1).tolist())))


def with_conventions(text: Corpus, probabilities: Array, by_treebank: Array) -> Array:
    """The probability that each choice of tags has in all is shared among them as a tagger of the treebank would."""
    keys = fold(text.forms)
    result = probabilities.copy()
    for words, tags in _CHOICES:
        is_listed = list(map(set(fold(words.split())).__contains__, keys))
        cells = np.ix_(np.array(is_listed), np.isin(UPOS_LABELS, tags))
        own = probabilities[cells].astype(np.float64)
        shares = by_treebank[cells] + own * _OWN_SHARE + np.finfo(float).tiny
        result[cells] = own.sum(axis=1, keepdims=True) * shares / shares.sum(axis=1, keepdims=True)
    return result


def conventional(labelled: Opinions) -> Corpus:
    """The text with its own labels, but for those that are a matter of convention."""
    certain = np.equal.outer(labelled.text.labels, UPOS_LABELS).astype(np.float32)
    return likeliest(labelled.text, with_conventions(labelled.text, certain, labelled.treebank))
