"""The news corpora in the tags of tweets."""

from dataclasses import replace
from pathlib import Path

from recipes.data import untpos
from recipes.data.corrections import FOLDERS, corrected
from urdutools.corpus.corpus import Corpus, read_corpus
from urdutools.evaluation.accuracy import predict
from urdutools.models.file import load_model
from urdutools.script.keys import fold


def mapped(corpora: Path, split: str) -> Corpus:
    """Both corpora in UNTPOS tags, from each token's own tag and the one that the other tagger gives it."""
    parts = []
    for own, folder in FOLDERS.items():
        corpus = corrected(read_corpus([str(corpora / folder / f"{split}.tsv")]), own)
        tags = (corpus.labels if name == own else predict(load_model(name), corpus) for name in ("upos", "cle"))
        parts.append(replace(corpus, labels=list(map(untpos.untpos, corpus.forms, fold(corpus.forms), *tags))))
    return parts[0] + parts[1]
