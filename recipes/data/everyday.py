"""The model-labelled corpus of everyday Urdu: talk, stories, verse, posts, and encyclopedic and religious prose."""

from collections import defaultdict
from pathlib import Path

from recipes.data.standoff import joined
from urdutools.corpus.corpus import Corpus, read_corpus

FOLDER = "everyday"
SPLITS = ("train", "dev")


def prepared(corpora: Path) -> dict[str, str]:
    """The text of its files, by their names: the train split, the dev split, and each genre's part of that."""
    files: defaultdict[str, list[str]] = defaultdict(list)
    for sentence, forms in joined(corpora, "upos.tsv"):
        rows = "".join(f"{form}\t{tag}\n" for form, tag in zip(forms, sentence.labels, strict=True))
        for name in ("dev", f"dev-{sentence.genre}") if sentence.held_out else ("train",):
            files[f"{FOLDER}/{name}.tsv"].append(rows + "\n")
    return {name: "".join(sentences) for name, sentences in files.items()}


def everyday(corpora: Path, split: str) -> Corpus:
    return read_corpus([str(corpora / FOLDER / f"{split}.tsv")])
