"""Text of known language in train, dev and test splits, and how well the identifier does on it."""

import re
import zlib
from functools import cache
from pathlib import Path

import numpy as np

from urdutools.arrays.types import Array, Index
from urdutools.languages.identifier import LANGUAGES, Identifier, is_foreign, main_languages
from urdutools.languages.scores import Kind, Skeletons, Weights
from urdutools.stages.tokenize import Tokenizer
from urdutools.tokens import Tokens, line_ends

PINNED = ("arabic", "persian", "kashmiri", "balochi", "brahui", "torwali")
URDU_FILES = ("news", "headlines", "tweets")
PASSAGE = re.compile(r'<annotation lang="(\w+)">(.*?)</annotation>', re.DOTALL)

_SPLITS = ("test", "dev", *["train"] * 8)
_BODY = re.compile(r"<body>(.*?)</body>", re.DOTALL)
_OTHER_TAG = re.compile(r"<(?!/?annotation)[^>]*>")
_FEWEST_IN_PASSAGE = 3  # The editors also marked single words, which are not looked for.


def _in_split(texts: list[str], split: str) -> list[str]:
    """By a checksum, so that the copies of a text fall together."""
    return [text for text in texts if _SPLITS[zlib.crc32(text.encode()) % len(_SPLITS)] == split]


def lines_of(corpora: Path, name: str, split: str) -> list[str]:
    """Of one of PINNED or of URDU_FILES."""
    folder = "raw/languages" if name in PINNED else "raw"
    lines = (corpora / folder / f"{name}.txt").read_text("utf-8").split("\n")
    return _in_split([line for line in lines if line.strip()], split)


@cache
def makhzan(corpora: Path, split: str) -> str:
    """The documents of a split, with no markup but that of each PASSAGE."""
    documents = _BODY.findall((corpora / "raw/makhzan.xml").read_text("utf-8"))
    return _OTHER_TAG.sub("", "\n".join(_in_split(documents, split)))


def identified(text: str, weights: Weights) -> tuple[Tokens, Index, Array]:
    """A text's tokens, which of them are words in Arabic script, and the languages of those."""
    tokens = Tokenizer(lines=True)(text.encode())
    words = (Skeletons(tokens.forms.strings(), weights.alphabet).kinds() == Kind.WORD).nonzero()[0]
    return tokens, words, Identifier(weights)(tokens.forms, tokens.bounds).take(words)


def line_scores(corpora: Path, split: str, weights: Weights) -> dict[str, float]:
    scores = {}
    for name in (*PINNED, *URDU_FILES):
        lines = lines_of(corpora, name, split)
        tokens, words, languages = identified("\n".join(lines), weights)
        word_lines = line_ends(tokens.data).searchsorted(tokens.starts.take(words))
        if name in PINNED:
            found = main_languages(languages, word_lines, len(lines))
            scores[f"{name} lines named"] = np.mean(found == LANGUAGES.index(name))
            scores[f"{name} words foreign"] = is_foreign(languages).mean()
        else:
            scores[f"{name} lines with no run"] = 1 - len(set(word_lines[is_foreign(languages)])) / len(lines)
    return {measure: 100 * float(score) for measure, score in scores.items()}


def passage_scores(corpora: Path, split: str, weights: Weights) -> dict[str, float]:
    """By word. Precision is a lower bound, as the editors left many passages unmarked."""
    parts = PASSAGE.split(makhzan(corpora, split))
    marks = ["", *(mark for language in parts[1::3] for mark in (language, ""))]
    del parts[1::3]
    tokens, words, languages = identified("".join(parts), weights)
    part_ends = np.cumsum([len(part.encode()) for part in parts])
    word_parts = part_ends.searchsorted(tokens.starts.take(words), "right")
    word_marks = np.array(marks).take(word_parts)
    is_arabic = word_marks == "ar"
    is_long = np.bincount(word_parts).take(word_parts) >= _FEWEST_IN_PASSAGE
    return {
        "passage precision": 100 * float(np.mean(word_marks[languages == LANGUAGES.index("arabic")] != "")),
        "passage recall": 100 * float(is_foreign(languages[is_arabic]).mean()),
        "passage recall, three words or more": 100 * float(is_foreign(languages[is_arabic & is_long]).mean()),
    }


def language_scores(corpora: Path, split: str, weights: Weights) -> dict[str, float]:
    return line_scores(corpora, split, weights) | passage_scores(corpora, split, weights)
