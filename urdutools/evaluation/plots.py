"""Draws a confusion heat map, per-tag bars and learning curves."""

import os
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np

from urdutools.errors import OptionError, extra
from urdutools.evaluation.scores import Figures, confusion_matrix
from urdutools.streams.output import open_output

MOST_TAGS = 60  # More would be too small to read.
_GAMMA = 0.4  # Below 1, so that the small shares off the diagonal show.
_DARK_SHARE = 30  # In percent. A darker cell than this needs white figures.
_BAR_WIDTH = 0.27  # Three bars and a gap fill a tag's row.
# In inches for each tag, which leave room for its name.
_CELL_SIDE = 0.32
_ROW_HEIGHT = 0.36


def check_picture(path: str) -> str:
    """The picture format that a file name asks for."""
    extra("matplotlib", "plot")
    kind = os.path.splitext(path)[1][1:].lower()
    if kind not in ("png", "svg", "pdf"):
        raise OptionError(f"a picture's name must end in .png, .svg or .pdf, not {path}")
    return kind


@contextmanager
def _axes(path: str, width: float, height: float) -> Iterator[Any]:
    kind = check_picture(path)
    import matplotlib
    from matplotlib.figure import Figure

    # A tag with dollar signs, such as PRP$, is not mathematics; and one in a script that the font lacks is no error.
    with matplotlib.rc_context({"text.parse_math": False}), warnings.catch_warnings(action="ignore"):
        figure = Figure(figsize=(width, height), layout="constrained")
        yield figure.subplots()
        with open_output(path) as stream:
            figure.savefig(stream, format=kind, dpi=130)


def _commonest(figures: Figures) -> tuple[list[int], list[str]]:
    rows = list(figures["tags"].values())
    tags = list(figures["tags"])
    order = sorted(range(len(rows)), key=lambda index: -rows[index]["support"])[:MOST_TAGS]
    return order, [tags[index] for index in order]


def plot_confusion(figures: Figures, path: str) -> None:
    order, tags = _commonest(figures)
    matrix = confusion_matrix(figures)
    shares = (100 * matrix / matrix.sum(axis=1, keepdims=True).clip(1))[np.ix_(order, order)]
    side = 3 + _CELL_SIDE * len(tags)
    with _axes(path, side + 1, side) as axes:
        from matplotlib.colors import PowerNorm

        image = axes.imshow(shares, cmap="Blues", norm=PowerNorm(_GAMMA, 0, 100))
        for row, column in zip(*shares.nonzero(), strict=True):
            colour = "white" if shares[row, column] > _DARK_SHARE else "black"
            axes.text(column, row, matrix[order[row], order[column]], ha="center", va="center", size=6.5, color=colour)
        axes.set_xticks(range(len(tags)), tags, rotation=90)
        axes.set_yticks(range(len(tags)), tags)
        axes.set(xlabel="predicted", ylabel="gold", title="Confusions, in tokens")
        axes.figure.colorbar(image, label="% of the gold tag", shrink=0.7)


def plot_tags(figures: Figures, path: str) -> None:
    _, tags = _commonest(figures)
    rows = [figures["tags"][tag] for tag in tags]
    places = np.arange(len(tags))
    with _axes(path, 7, 1.5 + _ROW_HEIGHT * len(tags)) as axes:
        for shift, name in zip((-_BAR_WIDTH, 0, _BAR_WIDTH), ("precision", "recall", "f1"), strict=True):
            axes.barh(places + shift, [row[name] for row in rows], _BAR_WIDTH, label=name.replace("f1", "F1"))
        axes.set_yticks(places, [f"{tag} ({row['support']})" for tag, row in zip(tags, rows, strict=True)])
        axes.set(xlim=(0, 100), ylim=(len(tags) - 0.5, -0.5), xlabel="%", ylabel="tag (gold tokens)")
        axes.figure.legend(loc="outside upper center", ncols=3)


def plot_curves(rows: Sequence[Mapping[str, Any]], path: str) -> None:
    """From the rows of a cross-validation."""
    with _axes(path, 7, 4.5) as axes:
        for name, group in groupby(rows, itemgetter("learner")):
            points = map(itemgetter("tokens", "accuracy", "sd"), group)
            axes.errorbar(*zip(*points, strict=True), marker="o", capsize=3, label=name)
        axes.set(xlabel="training tokens", ylabel="accuracy, % (mean and standard deviation)")
        axes.grid(alpha=0.3)
        axes.legend()
