"""Has the transformer read raw text of every genre: python -m recipes.models.opinions CORPORA WORK_FOLDER"""

import sys
from pathlib import Path

from recipes.data.conventions import likeliest
from recipes.data.corrections import relabelled
from recipes.data.entities import entities
from recipes.data.everyday import everyday
from recipes.data.opinions import Opinions
from recipes.data.raw import raw_sentences
from recipes.models.transformer import Transformer
from urdutools.corpus.corpus import Corpus

# Every nth sentence of each.
NEWS = {"raw/news.txt": 1, "raw/headlines.txt": 5, "raw/il-ner.txt": 1}
OTHERS = {"raw/makhzan.txt": 10, "raw/tweets.txt": 1, "raw/verse.txt": 1, "raw/voice.txt": 1, "raw/wikipedia.txt": 2}


def without(text: Corpus, held_out: Corpus) -> Corpus:
    unwanted = {tuple(form for form, _ in sentence) for sentence in held_out.sentences()}
    return Corpus.of(each for each in text.sentences() if tuple(form for form, _ in each) not in unwanted)


def main(corpora: Path, work: Path) -> None:
    transformer = Transformer.load(work)
    own = relabelled(everyday(corpora, "train"), "upos")
    Opinions(own, **transformer.probabilities(own)).save(work, "everyday")
    held_out = everyday(corpora, "dev") + entities(corpora, "dev")
    for name, steps in {"news": NEWS, "others": OTHERS}.items():
        text = without(raw_sentences(corpora, steps), held_out)
        by_head = transformer.probabilities(text)
        Opinions(likeliest(text, by_head["everyday"]), **by_head).save(work, name)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
