"""Tagsets: the known ones, with a description and a universal tag for each tag, and what a set of labels is."""

import csv
import re
from collections.abc import Collection, Mapping
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from urdutools.errors import InputError
from urdutools.formats.headers import HEADER_LINES, plain_name
from urdutools.streams.reader import read_lines

FOLDER = Path(__file__).parents[1] / "data/tagsets"
ANY_TAG = "*"
SPAN_MARKS = "BIMELSU"  # Begin; inside or middle; end or last; single or unit.
_ARROW = re.compile(r"^(\S+)\s+(?:-+>|=>?|\N{RIGHTWARDS ARROW})\s+(?=\S)")
_PHRASE_FIRST = re.compile(r"[^\t]+\t\S+ +\S[^\t]*\t")  # A description before the new tag.
_ROW_NUMBER_NAMES = ("", "id", "no")
_NEW_TAG_NAMES = ("upos", "ud", "universal", "new", "newtag", "to")
_MIN_TELLING_LABELS = 6  # Tagsets share their commonest tags, so fewer could fit one by chance.


class Meaning(NamedTuple):
    upos: str
    description: str


def tagset_names() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.tsv"))


def read_tagset(name: str, encoding: str = "utf-8") -> dict[str, Meaning]:
    """The tags of a mapping, without its rows for single words."""
    mapping = read_mapping(name, encoding)
    for_words = {f"{word}/{tag}" for word, tag in word_rows(mapping)}
    return {tag: meaning for tag, meaning in mapping.items() if tag not in for_words}


def word_rows(mapping: Mapping[str, Meaning]) -> dict[tuple[str, str], str]:
    """From a word and a tag to the new tag, for the rows that start with word/TAG or word/*."""
    rows = {}
    for entry, meaning in mapping.items():
        word, _, tag = entry.rpartition("/")
        if word and (tag == ANY_TAG or tag in mapping):
            rows[word, tag] = meaning.upos
    return rows


def read_mapping(name: str, encoding: str = "utf-8") -> dict[str, Meaning]:
    """A known tagset by its name, or a file whose lines are a tag, what it maps to, and any description."""
    if name.lower() in tagset_names():
        name = str(FOLDER / f"{name.lower()}.tsv")
        encoding = "utf-8"
    if not Path(name).exists():
        raise InputError(f"no such tagset; give a file, or one of {', '.join(tagset_names())}", name)
    tagset: dict[str, Meaning] = {}
    places: list[int] = []
    for number, line in read_lines(name, encoding):
        if not line.strip(",;") or line.startswith("# "):
            continue
        if (not tagset or number <= HEADER_LINES) and _is_header(line):
            tagset.clear()  # What stood above the header was a title.
            places = _places(_delimited(line))
            continue
        tag, *rest = _picked(_delimited(line), places) if places else _cells(line)
        has_phrase_first = not places and bool(_PHRASE_FIRST.match(line))
        if has_phrase_first or not rest or tagset.get(tag, rest)[0] != rest[0]:
            raise InputError(f"{tag} needs exactly one tag to map to; write: tag, a tab, the new tag", name, number)
        tagset[tag] = Meaning(rest[0], "".join(rest[1:]))
    return tagset


def _delimited(line: str) -> list[str]:
    if "\t" in line:
        return line.split("\t")
    delimiter = next((mark for mark in ";," if mark in line), " ")
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))


def _is_header(line: str) -> bool:
    names = [name for name in map(plain_name, _delimited(line)) if name not in _ROW_NUMBER_NAMES]
    first = "".join(names[:1])
    names_tagset = line.islower() and first in tagset_names()
    return first == "tag" or names_tagset or (first in _NEW_TAG_NAMES and "tag" in names)


def _places(header: list[str]) -> list[int]:
    """Of the tag and of the new tag, unless they are the first two columns."""
    names = list(map(plain_name, header))
    named = [place for place, name in enumerate(names) if name not in _ROW_NUMBER_NAMES]
    tag = names.index("tag") if "tag" in names else named[0]
    new_tag = next((place for place in named if place != tag and names[place] in _NEW_TAG_NAMES), tag + 1)
    return [] if (tag, new_tag) == (0, 1) else [tag, new_tag]


def _picked(cells: list[str], places: list[int]) -> list[str]:
    """A missing cell is left out."""
    return [cells[place].strip() for place in places if "".join(cells[place : place + 1]).strip()] or cells[:1]


def _cells(line: str) -> list[str]:
    """Tabs or spaces part them or, as in CSV, a comma or semicolon after the first."""
    line = _ARROW.sub(r"\1 ", line)
    separator = re.match(r"[^\s,;]+ *([,;]) *[^\s,;]", line)
    cells = line.split(separator[1] if separator else None, 2)
    return [re.sub('^"(.+)"$', r"\1", cell.strip()) for cell in cells]


def fitting_tagset(labels: Collection[str]) -> dict[str, Meaning]:
    """The smallest known tagset that has all the labels, if they are enough to tell."""
    fitting = [tagset for tagset in map(read_tagset, tagset_names()) if set(labels) <= set(tagset)]
    return min(fitting, key=len) if fitting and len(set(labels)) >= _MIN_TELLING_LABELS else {}


def check_one_tagset(labels: Mapping[str, Collection[str]]) -> None:
    """`labels` are those of each file, by its name."""
    known = {source: set(each) for source, each in labels.items() if len(labels) > 1 and fitting_tagset(each)}
    for earlier, later in pairwise(known):
        if not fitting_tagset(known[earlier] | known[later]):
            raise InputError(f"has another tagset than {earlier}; bring them to one with urdu-convert --map", later)


def is_outside(label: str) -> bool:
    """O, or a label that has lost its mark, as IL-NER's stray `-` and `-NEL` have."""
    return label == "O" or label.startswith("-")


def is_bio(labels: Collection[str]) -> bool:
    """Whether the labels mark spans: as BIO, IOBES, BMES or BILOU, with classes or as bare letters."""
    marks = {label for label in labels if not is_outside(label)}
    if marks <= set(SPAN_MARKS):
        return not marks or "B" in marks  # Without it, single letters are more likely parts of speech.
    return all(label[1:2] == "-" and label[0] in SPAN_MARKS for label in marks)


def field_for(labels: Collection[str]) -> str:
    """Where such labels belong in CoNLL-U."""
    if set(labels) <= set(read_tagset("upos")):
        return "upos"
    if is_bio(labels):
        return "NER"
    return "feats" if all(label == "_" or "=" in label.partition("|")[0] for label in labels) else "xpos"
