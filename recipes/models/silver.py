"""Tags raw text of every genre with UPOS: python -m recipes.models.silver CORPORA WORK_FOLDER"""

import subprocess
import sys
from pathlib import Path

from recipes.data.everyday import everyday
from recipes.data.raw import raw_sentences
from recipes.data.tagged import mixed, retagged
from recipes.models.tagging import save_corpus
from recipes.models.teacher import TEACHER
from urdutools.corpus.corpus import Corpus
from urdutools.models.file import load_model
from urdutools.models.model import Model
from urdutools.training.distillation import ensemble

# Every nth sentence of each.
NEWS = {"raw/news.txt": 1, "raw/headlines.txt": 5}
OTHERS = {"raw/makhzan.txt": 10, "raw/tweets.txt": 1, "raw/verse.txt": 1, "raw/voice.txt": 1, "raw/wikipedia.txt": 2}
# That model learnt from XLM-RoBERTa, tuned on UDTB, and so knows the news well, though no other genre.
_NEWS_MODEL = "c5422c3:urdutools/data/upos-large.model"
_NEWS_SHARE = 0.6


def news_teacher(teacher: Model, work: Path) -> Model:
    path = work / "news.model"
    path.write_bytes(subprocess.check_output(["git", "show", _NEWS_MODEL], cwd=Path(__file__).parent))
    return ensemble({"teacher": (teacher, 1 - _NEWS_SHARE), "news": (load_model(path), _NEWS_SHARE)})


def without(text: Corpus, held_out: Corpus) -> Corpus:
    unwanted = {tuple(form for form, _ in sentence) for sentence in held_out.sentences()}
    return Corpus.of(each for each in text.sentences() if tuple(form for form, _ in each) not in unwanted)


def main(corpora: Path, work: Path) -> None:
    teacher = load_model(work / TEACHER)
    news = retagged(raw_sentences(corpora, NEWS), news_teacher(teacher, work))
    others = retagged(without(raw_sentences(corpora, OTHERS), everyday(corpora, "dev")), teacher)
    save_corpus(mixed(news, others), work, "upos")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
