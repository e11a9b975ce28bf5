"""The corpora that the bundled taggers learn from, in universal tags and in CLE's."""

import random
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from recipes.data import propbank
from recipes.data.closed import without_closed_names
from recipes.data.conventions import conventional
from recipes.data.corrections import FOLDERS, corrected
from recipes.data.opinions import Opinions
from urdutools.corpus.corpus import Corpus, read_corpus
from urdutools.models.model import Model
from urdutools.models.tagger import BlockTagger
from urdutools.tokens import Annotation

# The CLE tags that agree with each universal one, the usual one first.
# CLE has words of place and time as nouns, and the copula as a verb, or in the past as an auxiliary.
AGREEMENT = {
    upos: tags.split()
    for upos, tags in {
        "ADJ": "JJ OD Q FR QM RB",
        "ADP": "PSP PRE VALA NN RB",
        "ADV": "RB Q NN NEG",
        "AUX": "AUXA AUXM AUXP AUXT SCK VBF",
        "CCONJ": "CC SCP",
        "DET": "PDM PRD Q JJ",
        "INTJ": "INJ",
        "NOUN": "NN",
        "NUM": "CD OD FR QM",
        "PART": "PRT NEG RB NN PSP PRE SC INJ",
        "PRON": "PRP PRS PRR PRF APNA PDM Q RB NN",
        "PROPN": "NNP CD",
        "PUNCT": "PU",
        "SCONJ": "SC SCP CC",
        "SYM": "SYM",
        "VERB": "VBF VBI AUXT",
        "X": "FF",
    }.items()
}
_STRETCH = 30  # Sentences that stay together when corpora are mixed.
_BATCH = 4000  # Sentences tagged at a time.


def mixed(*corpora: Corpus) -> Corpus:
    """Stretches of all in random order, so that each part which training holds out has every genre."""
    whole = sum(corpora[1:], corpora[0])
    stretches = np.array_split(np.arange(len(whole.bounds) - 1), len(whole.bounds) // _STRETCH + 1)
    random.Random(0).shuffle(stretches)
    return replace(whole.select(np.concatenate(stretches)), sources=[name for each in corpora for name in each.sources])


def news(corpora: Path, tagset: str, split: str = "train") -> Corpus:
    """UDTB or MM-POST, corrected."""
    name = f"{FOLDERS[tagset]}/{split}.tsv"
    return corrected(replace(read_corpus([str(corpora / name)]), sources=[name]), tagset)


def propbank_extra(corpora: Path) -> Corpus:
    """The sentences that UDTB's train split lacks."""
    pairs = zip(propbank.training_sentences(corpora), propbank.with_upos(corpora), strict=True)
    extra = (zip((word.form for word in words), tags, strict=True) for (_, known), (words, tags) in pairs if not known)
    return corrected(
        replace(Corpus.of([row for row in rows if row[0]] for rows in extra), sources=["propbank.tar.xz"]), "upos"
    )


def own_corpus(work: Path) -> Corpus:
    """The everyday corpus's train split, corrected."""
    return replace(conventional(Opinions.load(work, "everyday")), sources=["everyday/train.tsv"])


def upos_corpus(corpora: Path, work: Path) -> Corpus:
    return without_closed_names(mixed(news(corpora, "upos"), propbank_extra(corpora), own_corpus(work)))


def retagged(corpus: Corpus, model: Model | str, upos: Iterable[str] | None = None) -> Corpus:
    """With a model's tags, which agree with `upos` if that is given."""
    tagger = BlockTagger([model])
    given = None if upos is None else list(upos)
    labels: list[str] = []
    for part in corpus.in_parts(_BATCH):
        tokens = part.tokens()
        if given:
            tokens.annotations = [Annotation.of("upos", given[len(labels) :][: len(tokens)])]
        labels += tagger(tokens)[0].strings()
    return replace(corpus, labels=labels)
