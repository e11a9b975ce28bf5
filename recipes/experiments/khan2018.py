"""Compares ways of finding compounds in spaced text, among them the token-level CRF of Khan et al. 2018."""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from recipes.data.segmentation import f1, gaps, zia
from urdutools import Tagger, segment
from urdutools.corpus.corpus import Corpus, read_corpus
from urdutools.evaluation.accuracy import predict
from urdutools.script.keys import fold
from urdutools.script.letters import ZWNJ
from urdutools.training.segmenter import joining_corpus
from urdutools.training.settings import Settings
from urdutools.training.train import train

FEATURES = Path(__file__).with_name("features")
Sentences = list[list[str]]


def longest_match(corpus: Corpus) -> Callable[[Sentences], Sentences]:
    """The paper's POS step: the commonest tag of the longest dictionary entry that fits, else NN."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for key, tag in zip(fold(corpus.forms), corpus.labels, strict=True):
        counts[key][tag] += 1

    def tags_of(words: list[str]) -> list[str]:
        keys, tags = fold(words), list[str]()
        while rest := keys[len(tags) :][:4]:
            size = next((n for n in range(len(rest), 0, -1) if "".join(rest[:n]) in counts), 0)
            tags += [counts["".join(rest[:size])].most_common(1)[0][0]] * size if size else ["NN"]
        return tags

    return lambda sentences: list(map(tags_of, sentences))


def with_columns(corpus: Corpus, taggers: Sequence[Callable[[Sentences], Sentences]]) -> Corpus:
    sentences = [[form for form, _ in sentence] for sentence in corpus.sentences()]
    added = [[tag for tags in tagger(sentences) for tag in tags] for tagger in taggers]
    return Corpus([corpus.forms, *added], corpus.labels, corpus.bounds)


def joins(labels: Sequence[str]) -> set[tuple[int, int]]:
    return {(0, index) for index, label in enumerate(labels) if label.startswith("I")}


def main(corpora: Path, split: str) -> None:
    lines = zia(corpora, split)
    training, test = joining_corpus(zia(corpora, "fit" if split == "dev" else "train")), joining_corpus(lines)
    dictionary = longest_match(read_corpus([str(corpora / "mmpost/train.tsv")]))
    pos, entities = (lambda s, name=name: list(Tagger(name).tag_many(s)) for name in ("cle", "ner"))
    print("| Model | Compound F1 |\n|---|---|")
    marked = with_columns(test, [entities]).columns[1]
    print(f"| Entities taken as compounds | {f1(joins(test.labels), joins(marked)):.1f} |")
    for title, features, taggers in (
        ("The paper's six word templates", str(FEATURES / "khan2018-words.txt"), []),
        ("All nine, POS by longest match", str(FEATURES / "khan2018.txt"), [dictionary]),
        ("All nine, POS by `cle`", str(FEATURES / "khan2018.txt"), [pos]),
        ("All nine, POS by `cle`, and entities by `ner`", str(FEATURES / "khan2018-entities.txt"), [pos, entities]),
        ("Token CRF with the default tagging features", "other-tags", []),
    ):
        model = train(with_columns(training, taggers), Settings.of(features=features, c1=0.02, c2=0.1))
        print(f"| {title} | {f1(joins(test.labels), joins(predict(model, with_columns(test, taggers)))):.1f} |")
    if split == "test":
        joined = segment(re.sub(ZWNJ, " ", "\n".join(lines)), compounds=True).split("\n")
        wanted, spaces = gaps(lines, ZWNJ), gaps(lines) | gaps(lines, ZWNJ)
        print(f"| `--compounds`, with its rules | {f1(wanted, spaces - gaps(joined)):.1f} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
