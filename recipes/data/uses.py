"""A model-labelled list of what words are used as, for those that the labelled corpora show seldom or never."""

import numpy as np

from recipes.data.standoff import FOLDER
from urdutools.arrays.hashing import hash_strings
from urdutools.arrays.types import Array, Codes
from urdutools.script.keys import fold

# Noun, adjective, verb, adverb; name of a person, place or other; interjection, numeral, function word, foreign.
CODES = "NJVRPLOIUFX"


def listed_uses() -> dict[str, str]:
    """The codes of each key, the likeliest first."""
    rows = (row.split("\t") for row in (FOLDER / "uses.tsv").read_text("utf-8").splitlines() if row[0] != "#")
    return {key: codes for codes, words in rows for key in fold(words.split())}


def use_columns() -> tuple[Codes, dict[str, Array]]:
    """For a word table: the likeliest use, and a bit for each use."""
    uses = listed_uses()
    first = [CODES.index(codes[0]) + 1 for codes in uses.values()]
    every = [sum(1 << CODES.index(code) for code in set(codes)) for codes in uses.values()]
    return hash_strings(list(uses)), {"use": np.array(first, np.uint8), "uses": np.array(every, np.uint16)}
