"""Where two tags are both defensible, other text is made to follow UDTB, so that a model has one habit to learn."""

import subprocess
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from urdutools.arrays.types import Array
from urdutools.corpus.corpus import Corpus
from urdutools.models.file import from_bytes
from urdutools.models.header import TaggerHeader
from urdutools.models.model import Model
from urdutools.script.keys import fold
from urdutools.training.distillation import label_probabilities

# That model learnt from XLM-RoBERTa, tuned on UDTB, and so knows the news well, though no other genre.
_NEWS_MODEL = "c5422c3:urdutools/data/upos-large.model"
# Some words, and the tags between which only a convention chooses.
_CHOICES = (
    ("ہے ہیں تھا تھی تھے تھیں", ("AUX", "VERB")),
    ("کوئی کسی", ("DET", "PRON")),
    ("طرف جانب بعد ساتھ", ("ADP", "ADV", "NOUN")),
)
_OWN_SHARE = 1e-3  # It settles the choice where the news model gives none of those tags a chance.


@cache
def news_model() -> Model:
    return from_bytes(subprocess.check_output(["git", "show", _NEWS_MODEL], cwd=Path(__file__).parent))


def upos_labels() -> list[str]:
    """In the order of the columns of probabilities."""
    return news_model().header_of(TaggerHeader).labels


def likeliest(text: Corpus, probabilities: Array) -> Corpus:
    return replace(text, labels=list(map(upos_labels().__getitem__, probabilities.argmax(axis=1).tolist())))


def with_conventions(text: Corpus, probabilities: Array, by_news_model: Array) -> Array:
    """The probability that each choice of tags has in all is shared among them as the news model would."""
    keys = fold(text.forms)
    result = probabilities.copy()
    for words, tags in _CHOICES:
        is_listed = list(map(set(fold(words.split())).__contains__, keys))
        cells = np.ix_(np.array(is_listed), np.isin(upos_labels(), tags))
        own = probabilities[cells].astype(np.float64)
        shares = by_news_model[cells] + own * _OWN_SHARE + np.finfo(float).tiny
        result[cells] = own.sum(axis=1, keepdims=True) * shares / shares.sum(axis=1, keepdims=True)
    return result


def conventional(corpus: Corpus) -> Corpus:
    certain = np.equal.outer(corpus.labels, upos_labels()).astype(np.float32)
    return likeliest(corpus, with_conventions(corpus, certain, label_probabilities(news_model(), corpus)))
