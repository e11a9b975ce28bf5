"""The least that each bundled model must score on dev data. The tests and `bundle` both hold it to these.

python -m recipes.models.floors CORPORA prints each score beside its floor.
"""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from recipes.data import segmentation
from recipes.data.corrections import FOLDERS, relabelled
from recipes.data.entities import entities
from recipes.data.languages import language_scores
from recipes.data.mapped import mapped
from recipes.data.morphology import morphology_scores
from recipes.data.uner import uner
from urdutools import segment
from urdutools.corpus.corpus import read_corpus
from urdutools.evaluation.accuracy import entity_f1, score_model
from urdutools.languages.scores import load_weights
from urdutools.models.file import load_model

Scores = dict[str, float]

# In percent. Each is a little under the bundled model's score, to leave room for another seed or machine;
# the room is wider where the dev set is small.
FLOORS: dict[str, Scores] = {
    "upos": {"accuracy": 94.8},
    "upos-large": {"accuracy": 94.8},
    "cle": {"accuracy": 94.5},
    "tweets": {"accuracy": 96.4},
    "morph": {"accuracy": 80.3, "lemma accuracy": 96.9},
    "ner": {"entity F1 on UNER": 84.0, "entity F1 on the model-labelled dev set": 86.5},
    "languages": {
        "arabic words foreign": 97.0,
        "persian words foreign": 93.5,
        "headlines lines with no run": 99.9,
        "passage precision": 87.0,
        "passage recall": 93.5,
    },
    "segment": {
        "boundary F1 from scratch": 93.2,
        "repair F1, spaces dropped": 97.2,
        "repair F1, spaces inserted": 93.5,
    },
}


def _tagger(tagset: str, corpora: Path, model: str) -> Scores:
    dev = read_corpus([str(corpora / FOLDERS[tagset] / "dev.tsv")])
    return score_model(load_model(model), relabelled(dev, tagset))


def _tweets(corpora: Path, model: str) -> Scores:
    return score_model(load_model(model), mapped(corpora, "dev"))


def _morph(corpora: Path, model: str) -> Scores:
    dev = read_corpus([str(corpora / "udtb/dev.conllu")], "feats", lemma_column="lemma")
    return morphology_scores(dev, ["upos", model])


def _ner(corpora: Path, model: str) -> Scores:
    sets = {"UNER": uner(corpora, "dev"), "the model-labelled dev set": entities(corpora, "dev")}
    return {f"entity F1 on {name}": entity_f1(load_model(model), dev) for name, dev in sets.items()}


def _segment(corpora: Path, model: str) -> Scores:
    """On MM-POST, as the model has learnt from Zia's dev lines."""

    def segmented(lines: list[str], from_scratch: bool = False) -> list[str]:
        return segment("\n".join(lines), from_scratch=from_scratch, model=model).split("\n")

    gold = segmentation.mmpost(corpora, "dev")
    spaced = segmented(segmentation.unspaced(gold), from_scratch=True)
    scores = {"boundary F1 from scratch": segmentation.boundary_f1(gold, spaced)}
    for damage, typed in (("dropped", segmentation.dropped(gold)), ("inserted", segmentation.inserted(gold))):
        scores[f"repair F1, spaces {damage}"] = segmentation.repair_f1(gold, typed, segmented(typed))
    return scores


def _languages(corpora: Path, model: str) -> Scores:
    return language_scores(corpora, "dev", load_weights() if model == "languages" else load_weights(Path(model)))


# From the corpus folder and a model's name or path to its scores.
_SCORERS: dict[str, Callable[[Path, str], Scores]] = {
    "upos": partial(_tagger, "upos"),
    "upos-large": partial(_tagger, "upos"),
    "cle": partial(_tagger, "cle"),
    "tweets": _tweets,
    "morph": _morph,
    "ner": _ner,
    "languages": _languages,
    "segment": _segment,
}


def shortfalls(name: str, corpora: Path, candidate: str | None = None) -> list[str]:
    """A phrase for each floor that the bundled model misses, or that the file `candidate` misses in its place."""
    scores = _SCORERS[name](corpora, candidate or name)
    return [
        f"{measure} is {scores[measure]:.2f}, below its floor of {floor}"
        for measure, floor in FLOORS[name].items()
        if scores[measure] < floor
    ]


def main(corpora: Path) -> None:
    print("| Model | Measure | Score | Floor |\n|---|---|---|---|")
    for name, floors in FLOORS.items():
        scores = _SCORERS[name](corpora, name)
        for measure, floor in floors.items():
            print(f"| `{name}` | {measure} | {scores[measure]:.2f} | {floor} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
