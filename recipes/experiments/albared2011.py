"""Reruns the comparisons of Albared's thesis on the Quranic corpus.

Usage: python -m recipes.experiments.albared2011 CORPORA [dev]
"""

import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from urdutools.corpus.corpus import Corpus, read_corpus
from urdutools.evaluation.accuracy import accuracy, predict, sequence_accuracy
from urdutools.models.scorers.smoothing import SMOOTHERS
from urdutools.training.settings import Settings
from urdutools.training.train import train

HMM = Settings.of("hmm")
PLAIN = HMM.changed(lexicalize=0, mixing="linear")  # As in the thesis.
Trial = tuple[str, Corpus, Corpus, Settings]


def whole_words(corpus: Corpus) -> Corpus:
    """Morphemes joined into words, and their tags into composite tags."""
    words, ends = list[tuple[str, str]](), iter(corpus.columns[4])
    sentences = []
    for sentence in corpus.sentences():
        parts = []
        for row in sentence:
            parts.append(row)
            if next(ends) == "end":
                words.append(("".join(form for form, _ in parts), "+".join(tag for _, tag in parts)))
                parts = []
        sentences.append(words)
        words = []
    return Corpus.of(sentences)


def lemma_analyser(training: Corpus, test: Corpus) -> dict[str, list[str]]:
    """Stands in for an outside analyser: a word may have any tag that training gave to its lemma."""
    tags: dict[str, set[str]] = {}
    for lemma, tag in zip(training.columns[3], training.labels, strict=True):
        tags.setdefault(lemma, set()).add(tag)
    table: dict[str, set[str]] = {}
    for form, lemma in zip(test.forms, test.columns[3], strict=True):
        table.setdefault(form, set()).update(tags.get(lemma, ()))
    return {form: sorted(allowed) for form, allowed in table.items()}


def trials(corpora: Path, split: str) -> Iterator[Trial]:
    pos, full = ([read_corpus([str(corpora / f"quranic/{s}.tsv")], c) for s in ("train", split)] for c in ("2", "2,3"))

    def varied(title: str, base: Settings, data: list[Corpus] = pos, **changes: Any) -> Trial:
        return title, data[0], data[1], base.changed(**changes)

    yield varied("POS: the defaults", HMM)
    for name in SMOOTHERS:
        for order, grams in ((2, "bigram"), (3, "trigram")):
            yield varied(f"POS: {grams}, {name}", PLAIN, order=order, smoothing=name)
    for names in ([], ["suffix"], ["prefix"], ["suffix", "prefix"], ["pattern"], ["suffix", "prefix", "pattern"]):
        yield varied(f"POS: guesser {' + '.join(names) or 'none'}", PLAIN, guesser=names)
    for weights in ("uniform", "proportional"):
        yield varied(f"POS: analyser, {weights}", PLAIN, analyser=lemma_analyser(*pos), analyser_weights=weights)
    verses = np.random.default_rng(0).permutation(len(pos[0].bounds) - 1)
    for percent in (10, 25, 50):
        part = pos[0].select(np.sort(verses[: len(verses) * percent // 100]))
        yield varied(f"POS: {percent}% of the verses", HMM, [part, pos[1]])
    yield varied("POS: whole words, composite tags", HMM, list(map(whole_words, pos)))
    yield varied("Full tags: the defaults", HMM, full)
    yield varied("Full tags: direct", HMM, full, decompose="none")
    for size in ("single", "pair", "triple"):
        for voting in ("majority", "hierarchical"):
            yield varied(f"Full tags: {size}, {voting}", HMM, full, decompose=size, voting=voting)
    for size in ("none", "single"):
        yield varied(
            f"Full tags: CRF by `pa`, 10 passes, {size}",
            Settings.of(iterations=10, algorithm="pa"),
            full,
            decompose=size,
        )


def main(corpora: Path, split: str = "test") -> None:
    print("| Setting | Tokens right | Unknown | Words right | Training, s | Tagging, s |\n" + "|---" * 6 + "|")
    for title, training, test, settings in trials(corpora, split):
        started = time.process_time()
        model = train(training, settings)
        trained = time.process_time()
        predicted = np.array(predict(model, test))
        times = f"{trained - started:.1f} | {time.process_time() - trained:.2f}"
        gold = np.array(test.labels)
        unknown = ~np.isin(test.forms, training.forms)
        ends_word = np.array(test.columns[4]) == "end" if len(test.columns) > 4 else np.ones(len(test), bool)
        shares = (
            accuracy(gold, predicted),
            accuracy(gold[unknown], predicted[unknown]),
            sequence_accuracy(gold, predicted, ends_word),
        )
        print(f"| {title} | {' | '.join(f'{share:.2f}' for share in shares)} | {times} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
