"""Closed-class words are never names."""

from collections import Counter
from dataclasses import replace

from urdutools.corpus.corpus import Corpus
from urdutools.grammar import tables
from urdutools.grammar.features import UPOS, upos_bits
from urdutools.script.keys import fold
from urdutools.script.wordlists import LETTER_NAMES

_CLOSED = ("ADP", "PRON", "DET", "CCONJ", "SCONJ", "PART", "INTJ")
# A word that the corpus has as a name this often, and in this share of its uses, is one too, as Jahan is.
_LEAST_NAME_USES = 4
_LEAST_NAME_SHARE = 0.03


def never_names(corpus: Corpus) -> dict[str, list[str]]:
    """A lexicon that allows each such word every tag but PROPN, with its own class first."""
    keys = fold(corpus.forms)
    uses = Counter(keys)
    as_name = Counter(key for key, label in zip(keys, corpus.labels, strict=True) if label == "PROPN")
    names = {key for key, count in as_name.items() if count >= max(_LEAST_NAME_USES, _LEAST_NAME_SHARE * uses[key])}
    names.update(fold(sorted(LETTER_NAMES)))
    lexicon: dict[str, list[str]] = {}
    for entry in tables.listed_words():
        (key,) = fold([entry.form])
        own = [tag for tag in _CLOSED if entry.upos & upos_bits(tag)]
        if own and key not in names:
            lexicon.setdefault(key, [*own, *(tag for tag in UPOS if tag not in (*own, "PROPN"))])
    return lexicon


def without_closed_names(corpus: Corpus) -> Corpus:
    lexicon = never_names(corpus)
    pairs = zip(fold(corpus.forms), corpus.labels, strict=True)
    return replace(corpus, labels=[lexicon[key][0] if tag == "PROPN" and key in lexicon else tag for key, tag in pairs])
