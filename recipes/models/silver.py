"""Tags raw text with the strongest system for a tagset: python -m recipes.models.silver CORPORA upos|cle WORK_FOLDER"""

import sys
from functools import partial
from pathlib import Path

from recipes.data.corrections import FIXED
from recipes.models.tagging import gold_corpus
from recipes.models.teaching import labelled, raw_sentences
from urdutools.streams.output import open_output

RAW = {"raw/news.txt": 1, "raw/headlines.txt": 2, "raw/makhzan.txt": 8, "raw/tweets.txt": 2}


def main(corpora: Path, name: str, work: Path) -> None:
    gold = gold_corpus(corpora, name)
    adviser = None
    work.mkdir(parents=True, exist_ok=True)
    if name == "upos":
        from recipes.models import transformer

        folder = work / "transformer"
        adviser = partial(transformer.log_probabilities, folder)
    silver = labelled(gold, raw_sentences(corpora, RAW), FIXED[name], adviser)
    with open_output(str(work / f"{name}.tsv")) as stream:
        stream.write(silver.as_columns())


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]))
