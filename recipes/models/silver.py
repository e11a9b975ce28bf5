"""Tags raw text of every genre with UPOS: python -m recipes.models.silver CORPORA WORK_FOLDER"""

import sys
from pathlib import Path

import numpy as np

from recipes.data.conventions import likeliest, news_model, upos_labels, with_conventions
from recipes.data.everyday import everyday
from recipes.data.raw import raw_sentences
from recipes.models.tagging import save_silver
from recipes.models.teacher import TEACHER
from urdutools.arrays.types import Array
from urdutools.corpus.corpus import Corpus
from urdutools.models.file import load_model
from urdutools.models.model import Model
from urdutools.training.distillation import label_probabilities

# Every nth sentence of each.
NEWS = {"raw/news.txt": 1, "raw/headlines.txt": 5, "raw/il-ner.txt": 1}
OTHERS = {"raw/makhzan.txt": 10, "raw/tweets.txt": 1, "raw/verse.txt": 1, "raw/voice.txt": 1, "raw/wikipedia.txt": 2}
_NEWS_SHARE = 0.65  # The news model's say on news. UDTB's dev split is tagged best from 0.6 to 0.7.
_SAY_ON_VERBS = 0.4  # Of that share. It takes a noun that is spelt like a verb, as gold and rent are, for the verb.
_LEAST_PROBABILITY = 1e-6


def without(text: Corpus, held_out: Corpus) -> Corpus:
    unwanted = {tuple(form for form, _ in sentence) for sentence in held_out.sentences()}
    return Corpus.of(each for each in text.sentences() if tuple(form for form, _ in each) not in unwanted)


def blended(own: Array, by_news_model: Array, news_share: float) -> Array:
    """Probabilities (tokens, labels). Whether a word is a verb is settled first, and there the news model says less."""
    own = own.astype(np.float32) + _LEAST_PROBABILITY
    blend = (1 - news_share) * own + news_share * by_news_model
    cautious_share = news_share * _SAY_ON_VERBS
    cautious = (1 - cautious_share) * own + cautious_share * by_news_model
    is_verb = np.isin(upos_labels(), ("VERB", "AUX"))
    for group in (is_verb, ~is_verb):
        blend[:, group] *= (cautious[:, group].sum(axis=1) / blend[:, group].sum(axis=1))[:, None]
    return blend.astype(np.float16)


def taught(text: Corpus, teacher: Model, news_share: float) -> Array:
    """(tokens, labels): the probabilities for a student to learn."""
    by_news_model = label_probabilities(news_model(), text)
    blend = blended(label_probabilities(teacher, text), by_news_model, news_share)
    return with_conventions(text, blend, by_news_model)


def main(corpora: Path, work: Path) -> None:
    teacher = load_model(work / TEACHER)
    news = raw_sentences(corpora, NEWS)
    others = without(raw_sentences(corpora, OTHERS), everyday(corpora, "dev"))
    probabilities = np.concatenate([taught(news, teacher, _NEWS_SHARE), taught(others, teacher, 0)])
    save_silver(likeliest(news + others, probabilities), probabilities, work)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
