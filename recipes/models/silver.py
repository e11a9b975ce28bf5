"""Tags raw text with the strongest system for a tagset: python -m recipes.models.silver CORPORA upos|cle WORK_FOLDER"""

import sys
from functools import partial
from pathlib import Path

from recipes.data.corrections import FIXED
from recipes.data.raw import raw_sentences
from recipes.models.tagging import gold_corpus
from urdutools.streams.output import open_output
from urdutools.training.distillation import label_by_teacher

RAW = {"raw/news.txt": 1, "raw/headlines.txt": 2, "raw/makhzan.txt": 8, "raw/tweets.txt": 2}


def main(corpora: Path, name: str, work: Path) -> None:
    gold = gold_corpus(corpora, name)
    teacher = None
    work.mkdir(parents=True, exist_ok=True)
    if name == "upos":
        from recipes.models import transformer

        folder = work / "transformer"
        teacher = partial(transformer.log_probabilities, folder)
    silver = label_by_teacher(gold, raw_sentences(corpora, RAW), FIXED[name], teacher)
    with open_output(str(work / f"{name}.tsv")) as stream:
        stream.write(silver.as_columns())


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]))
