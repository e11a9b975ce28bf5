"""Text with UPOS or CLE tags, in the tags of tweets."""

from dataclasses import replace
from pathlib import Path

from recipes.data import untpos
from recipes.data.tagged import news, retagged
from urdutools.corpus.corpus import Corpus
from urdutools.script.keys import fold


def _by_both(upos: Corpus, cle: Corpus) -> Corpus:
    return replace(upos, labels=list(map(untpos.untpos, upos.forms, fold(upos.forms), upos.labels, cle.labels)))


def from_upos(corpus: Corpus) -> Corpus:
    """By each token's own tag and the one that `cle` gives it."""
    return _by_both(corpus, retagged(corpus, "cle", corpus.labels))


def mapped(corpora: Path, split: str) -> Corpus:
    """UDTB and MM-POST."""
    mmpost = news(corpora, "cle", split)
    return from_upos(news(corpora, "upos", split)) + _by_both(retagged(mmpost, "upos"), mmpost)
