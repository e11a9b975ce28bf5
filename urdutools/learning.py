"""Turns the settings that a user names, as flags or as keywords, into what training reads."""

import math
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from urdutools.corpus.corpus import base_names, read_corpus
from urdutools.corpus.reading import read_tables
from urdutools.errors import OptionError
from urdutools.formats.lexicon import read_lexicon
from urdutools.formats.reader import Reader
from urdutools.formats.registry import LABELLED
from urdutools.models.header import TaggerHeader
from urdutools.models.model import Model
from urdutools.models.sources import Source
from urdutools.script.keys import FOLDINGS
from urdutools.training.learners import LEARNERS, learner_module
from urdutools.training.options import Flag
from urdutools.training.settings import DEFAULT_LEARNER, Settings, check_settings_apply


def merged_flags(by_learner: Mapping[str, Mapping[str, Flag]]) -> dict[str, Flag]:
    """A command has one flag of each name, so learners that share a name must state it alike."""
    merged: dict[str, Flag] = {}
    for learner, flags in by_learner.items():
        for name, flag in flags.items():
            if merged.setdefault(name, flag) != flag:
                raise ValueError(f"the learner {learner} states the flag {name} unlike an earlier one; rename it")
    return merged


LEARNER_FLAGS = merged_flags({learner: learner_module(learner).Options.flags() for learner in LEARNERS})


ITERATIONS = (1, 100_000)  # The least and the most. More would be a slip, as no learner gains by them.
# The settings that are no one learner's own, with the values that they may have.
SHARED_FLAGS = {
    "learner": Flag("how to learn", DEFAULT_LEARNER, choices=list(LEARNERS)),
    "features": Flag("a preset or a template file", None),
    "classes": Flag("a file of word classes, or none", None),
    "field": Flag("the field that the model fills", None),
    "lexicon": Flag("tags that a word always gets", None, Path),
    "silver": Flag("machine-tagged text", None, Path),
    "fold": Flag("how spelling variants are merged", None, choices=FOLDINGS),
    "iterations": Flag("the most passes over the data", None, int, bounds=ITERATIONS),
    "decompose": Flag("how bundles are split", None, choices=("none", "single", "pair", "triple")),
    "voting": Flag("how their classifiers are joined", None, choices=("majority", "hierarchical")),
    "seed": Flag("of all random choices", 0, int, bounds=(0, None)),
}


def settings_from(
    learners: list[str], encoding: str, flags: dict[str, Any], column: str | None = None
) -> list[Settings]:
    """Settings for each learner from the flags given. A flag that none of them uses is an error.

    `column` names the tags of the corpus, and so those of any silver text.
    """
    given = {name: value for name, value in flags.items() if value is not None}
    check_settings_apply(given, learners)
    for name, value in given.items():
        if isinstance(value, float) and math.isnan(value):
            raise OptionError(f"--{name} needs a number")
    if "analyser_weights" in given and "analyser" not in given:
        raise OptionError("--analyser-weights needs --analyser")
    data_flags = ["lexicon", "silver", *(name for name, flag in LEARNER_FLAGS.items() if flag.kind is Path)]
    given["sources"] = [Source(f"{base_names([given[name]])[0]} (--{name})") for name in data_flags if name in given]
    file_readers = {"lexicon": read_lexicon} | {name: flag.read for name, flag in LEARNER_FLAGS.items() if flag.read}
    given |= {name: read(given[name], encoding) for name, read in file_readers.items() if name in given}
    if "silver" in given:
        given["silver"] = read_corpus([given["silver"]], column, Reader(LABELLED, encoding))
    if given.get("classes") == "none":
        given["classes"] = None
    return [Settings.of(learner, **given) for learner in learners]


def column_for(base: Model, path: str, reader: Reader) -> str | None:
    """In CoNLL-U, the field that the model fills. A pipe can be read only once, so it is not looked into."""
    if path == "-" or not os.path.isfile(path):
        return None
    first = next(read_tables([path], reader), None)
    return base.header_of(TaggerHeader).field if first and first.conllu else None
