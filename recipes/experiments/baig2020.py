"""Runs the bootstrapping loop on UDTB, with the treebank's labels standing in for the person."""

import sys
import tempfile
from pathlib import Path

import numpy as np

from urdutools.bootstrap.loop import CHOICES, Loop
from urdutools.corpus.corpus import Corpus, read_corpus
from urdutools.corpus.reading import forms_of
from urdutools.training.settings import Settings

SEED_SENTENCES, ROUNDS, BATCH, RUNS = 300, 5, 100, 3


def simulate(training: Corpus, dev: Corpus, choice: str, seed: int, folder: str) -> list[list[float]]:
    """For each round: the tokens checked, the tags changed and the dev accuracy."""
    order = np.random.default_rng(seed).permutation(len(training.bounds) - 1)
    first, pool = (training.select(np.sort(part)) for part in np.split(order, [SEED_SENTENCES]))
    gold = dict(zip(forms_of([pool.tokens()]), pool.sentences(), strict=True))
    loop, rows = Loop(folder), []
    loop.start(first, dev, [pool.tokens()], training.labels)
    for number in range(ROUNDS + 1):
        if number:
            loop.pick(BATCH, choice, seed)
            batch = forms_of([read_corpus([str(loop.file(number, "picked.tsv"))]).tokens()])
            lines = (f"{form}\t{tag}\n" for forms in batch for form, tag in gold[forms])
            loop.file(number, "corrected.tsv").write_text("".join(lines), "utf-8")
            batches, faults = loop.check("utf-8")
            assert not faults, faults[0]
            loop.add(batches)
        figures = loop.train(Settings(features="other-tags"))
        rows.append([float(figures[name]) for name in ("checked", "changed", "accuracy")])
    return rows


def main(corpora: Path) -> None:
    training, dev = (read_corpus([str(corpora / f"udtb-upos/{split}.tsv")]) for split in ("train", "dev"))
    print("| Choice | Round | Tokens checked | Tags changed | Accuracy | Gain per 1,000 checked |\n" + "|---" * 6 + "|")
    for choice in CHOICES:
        with tempfile.TemporaryDirectory() as folder:
            means = np.mean([simulate(training, dev, choice, seed, f"{folder}/{seed}") for seed in range(RUNS)], axis=0)
        for number, (checked, changed, score) in enumerate(means):
            gain = f"{1000 * (score - means[0, 2]) / checked:.3f}" if number else ""
            print(f"| {choice} | {number} | {checked:,.0f} | {changed:,.0f} | {score:.2f} | {gain} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
