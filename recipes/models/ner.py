"""Builds the bundled `ner` model: python -m recipes.models.ner CORPORA WORK_FOLDER"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from recipes.data.entities import entities
from recipes.data.opinions import Opinions
from recipes.data.tagged import mixed
from recipes.data.uner import uner
from recipes.models.bundle import bundle
from recipes.models.classes import FULL_CLASSES
from urdutools.corpus.corpus import Corpus
from urdutools.evaluation.accuracy import entity_f1
from urdutools.models.sources import ENTITIES, RAW_TEXT, UNER, XLM_ROBERTA
from urdutools.training.distillation import label_probabilities, train_student
from urdutools.training.settings import Settings
from urdutools.training.train import train

_TRANSFORMER_SHARE = 0.6  # The rest is a CRF's. The dev sets are labelled best from 0.5 to 0.6.
_MOST_WEIGHTS = 120_000  # More would not fit in the 40 MB of bundled data.


def with_silver(settings: Settings, corpus: Corpus, work: Path) -> Settings:
    """For learning what the transformer and a CRF of the corpus together make of the raw text."""
    news = Opinions.load(work, "news")
    others = Opinions.load(work, "others")
    text = news.text + others.text
    by_transformer = np.concatenate([news.entities, others.entities])
    by_crf = label_probabilities(train(corpus, settings.changed(c2=0.1)), text)
    probabilities = _TRANSFORMER_SHARE * by_transformer + (1 - _TRANSFORMER_SHARE) * by_crf
    labels = np.take(sorted(set(corpus.labels)), probabilities.argmax(axis=1)).tolist()
    return settings.changed(silver=replace(text, labels=labels), silver_probabilities=probabilities)


def main(corpora: Path, work: Path) -> None:
    corpus = mixed(
        replace(uner(corpora, "train"), sources=["uner/uner.txt"]),
        replace(entities(corpora, "train"), sources=["entities/train.tsv"]),
    )
    dev = uner(corpora, "dev") + entities(corpora, "dev")
    settings = Settings.of("crf", "entities", classes=str(work / FULL_CLASSES), dev=dev)
    model = train_student(corpus, with_silver(settings, corpus, work), _MOST_WEIGHTS)
    summary = "Named entities, as BIO labels (NER in MISC)"
    scores = {"dev entity F1": round(entity_f1(model, dev), 2)}
    bundle(corpora, model, "ner", summary, UNER, ENTITIES, RAW_TEXT, XLM_ROBERTA, scores=scores)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
