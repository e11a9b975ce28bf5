"""The segmentation corpora, the damage done to them for testing, and the scores."""

import random
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from urdutools.corpus.corpus import read_corpus
from urdutools.evaluation.spans import measure
from urdutools.grammar.analyser import analyser
from urdutools.script.letters import NON_JOINERS, URDU_LETTERS, ZWNJ

_ZIA_MARKS = re.compile("[\u064b\u064e\u064f\u0650\u0651\u0652\u0670]")
_ZIA_SPLITS = {"train": slice(-825), "fit": slice(-1325), "dev": slice(-1325, -825), "test": slice(-825, None)}
_WORD = re.compile(f"[{URDU_LETTERS}]+")
_GAP = re.compile(f"([ {ZWNJ}]*)[^ {ZWNJ}]")


def zia(corpora: Path, split: str) -> list[str]:
    """`train` is `fit` and `dev` together."""
    text = _ZIA_MARKS.sub("", (corpora / "zia/data_diacritized.txt").read_text("utf-8-sig"))
    return [" ".join(line.split()) for line in text.splitlines()][_ZIA_SPLITS[split]]


def mmpost(corpora: Path, split: str) -> list[str]:
    sentences = read_corpus([str(corpora / f"mmpost/{split}.tsv")]).sentences()
    return [" ".join(form for form, _ in sentence) for sentence in sentences]


def unspaced(lines: Sequence[str]) -> list[str]:
    return [re.sub(f"[ {ZWNJ}]", "", line) for line in lines]


def damaged(lines: Sequence[str], pattern: str, replacement: str, share: float) -> list[str]:
    rng = random.Random(0)
    return [re.sub(pattern, lambda m: replacement if rng.random() < share else m[0], line) for line in lines]


def dropped(lines: Sequence[str]) -> list[str]:
    """30% of the spaces between a non-joining letter and the next word are gone."""
    return damaged(lines, f"(?<=[{NON_JOINERS}]) (?=[{URDU_LETTERS}])", "", 0.3)


def inserted(lines: Sequence[str]) -> list[str]:
    """5% of the gaps after a non-joining letter inside a word have a space, which is where writers put one."""
    return damaged(lines, f"(?<=[{NON_JOINERS}])(?=[{URDU_LETTERS}])", " ", 0.05)


def gaps(lines: Sequence[str], mark: str = " ") -> set[tuple[int, int]]:
    """Where `mark` stands, by line and by the number of other characters before it."""
    return {
        (number, place)
        for number, line in enumerate(lines)
        for place, gap in enumerate(_GAP.findall(line))
        if place and (" " if " " in gap else gap[:1]) == mark
    }


def f1(wanted: set[tuple[int, int]], found: set[tuple[int, int]]) -> float:
    return measure(len(wanted & found), len(wanted), len(found))["f1"]


def boundary_f1(gold: Sequence[str], segmented: Sequence[str], mark: str = " ") -> float:
    return f1(gaps(gold, mark), gaps(segmented, mark))


def with_verbs_apart(lines: Sequence[str]) -> list[str]:
    """The lines with a space in each verb that the grammar reads as typed solid with its auxiliary."""
    words = sorted({word for line in lines for word in _WORD.findall(line)})
    grammar = analyser()
    keys = grammar.keys(words)
    unlisted = np.setdiff1d(np.arange(len(words)), grammar.simple(keys)["word"])
    solid = grammar.solid_verbs(keys, unlisted)
    cuts = zip(solid.readings["word"].tolist(), solid.auxiliary_sizes.tolist(), strict=True)
    apart = {words[word]: f"{words[word][:-size]} {words[word][-size:]}" for word, size in cuts}
    return [_WORD.sub(lambda word: apart.get(word[0], word[0]), line) for line in lines]


def repair_f1(gold: Sequence[str], typed: Sequence[str], repaired: Sequence[str]) -> float:
    """Of the spaces that were added to the typed lines or taken from them, against those that should have been.

    Where the gold lines have a verb solid with its auxiliary, a space between the two counts neither way.
    """
    excused = gaps(with_verbs_apart(gold)) - gaps(gold)
    return f1((gaps(gold) ^ gaps(typed)) - excused, (gaps(repaired) ^ gaps(typed)) - excused)
