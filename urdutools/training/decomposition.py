"""Learns fine-grained tags, such as Case=Nom|Number=Sing, through classifiers of one to three attributes."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from urdutools.arrays.types import Index
from urdutools.corpus.corpus import Corpus
from urdutools.models.header import TaggerHeader, VotingHeader
from urdutools.models.model import Model
from urdutools.models.sources import merged
from urdutools.training.examples import numbered
from urdutools.training.settings import Settings


def attributes(label: str) -> dict[str, str]:
    """An item with no `=`, such as a part of speech, is named by its place among such items."""
    items = [item.partition("=") for item in label.split("|") if item != "_"]
    bare = [name for name, sign, _ in items if not sign]
    return {name: value for name, sign, value in items if sign} | {f"#{n}": value for n, value in enumerate(bare, 1)}


def groups_of(count: int, size: int) -> list[list[int]]:
    """The first attribute, which says most, goes with each other one, or with each two that are next in rank."""
    if size == 1 or count <= size:
        return [[attribute] for attribute in range(count)] if size == 1 else [list(range(count))]
    if size == 2:
        return [[0, other] for other in range(1, count)]
    return [[0, other, other % (count - 1) + 1] for other in range(1, count)]


def fit(corpus: Corpus, labels: list[str], settings: Settings, fit_one: Callable[[Corpus, Settings], Model]) -> Model:
    uses = Counter(corpus.labels)
    labels = sorted(labels, key=lambda label: -uses[label])
    gold = numbered([*labels, *corpus.labels])[1][len(labels) :]
    parsed = list(map(attributes, labels))
    columns = {
        name: numbered([each.get(name, "") for each in parsed])[1] for name in sorted(set().union(*parsed)) or [""]
    }
    names = sorted(columns, key=lambda name: (name != "#1", -_entropy(columns[name][gold])))
    bundles = np.array([columns[name] for name in names]).T
    groups = groups_of(len(names), {"single": 1, "pair": 2, "triple": 3}[settings.decompose])

    header = VotingHeader(learner=settings.learner, fold=str(settings.fold), labels=labels, attributes=names)
    header.groups = groups
    header.voting = settings.voting or "majority"
    header.settings = {"decompose": settings.decompose, "voting": header.voting, "classifiers": len(groups)}
    model = Model(header, {"bundles": bundles.astype(np.uint16)})
    for number, group in enumerate(groups):
        # A classifier's label is the numbers of its attributes' values, joined by hyphens.
        texts = ["-".join(map(str, values)) for values in bundles[:, group].tolist()]
        part_corpus = replace(corpus, labels=[texts[label] for label in gold.tolist()])
        part_settings = replace(settings, lexicon=None, dev=None, progress=_share(settings, number, len(groups)))
        part = fit_one(part_corpus, part_settings)
        meanings = [label.split("-") for label in part.header_of(TaggerHeader).labels]
        model.parts[str(number)] = part
        model.arrays[f"meanings.{number}"] = np.array(meanings).astype(np.uint16)
        header.sources = merged(header.sources, part.header.sources)
    return model


def _share(settings: Settings, number: int, parts: int) -> Callable[[int, int], None]:
    return lambda done, total: settings.progress(number * total + done, parts * total)


def _entropy(values: Index) -> float:
    shares = np.unique(values, return_counts=True)[1] / len(values)
    return float(-(shares * np.log(shares)).sum())
