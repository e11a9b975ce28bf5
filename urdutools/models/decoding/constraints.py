"""Lexicons that fix or limit the tags of a word, or of every token of a shape."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import TypeAlias

import numpy as np

from urdutools.arrays.hashing import KeyIndex
from urdutools.arrays.types import Index
from urdutools.errors import InputError
from urdutools.formats.headers import FORM_NAMES, HEADER_LINES, TAG, TAG_NAMES, is_usual_header, plain_name
from urdutools.formats.labels import BLANK
from urdutools.models.attributes import Words
from urdutools.script.shapes import SHAPE_NAMES, WIDER
from urdutools.streams.reader import read_lines

# A word, or a shape such as `<url>`, and the tags that it may have.
Lexicon: TypeAlias = Mapping[str, Sequence[str]]

_UNLISTED = -1
_NUMBERED_WORD = re.compile(r"\d+[.,;) ]+[^\W\d]")
_MORPH_NAMES = ("lemma", "feats", "features")
# A word may hold spaces and commas. It ends at a tab, else before a tag in capitals, else at the first separator.
# A tag, a lemma or a bundle of features. Only in a bundle does a comma part nothing, as in Case=Acc,Dat.
_ITEM = re.compile(r'[^\s,;"=]+=(?:[^\s,;"]|,(?=[A-Z][a-z]+(?![\w=])))+|[^\s,;"]+')
_ENTRIES = (
    re.compile(r"(?P<word>[^\t]+)\t(?P<tags>.+)"),
    re.compile(r'(?P<word>.+?)[\s,;]+(?P<tags>"?[A-Z]+(?![a-z])[ -~]*)'),
    re.compile(r"(?P<word>.+?)[\s,;]+(?P<tags>[^,;].*|[,;])"),
)


def read_lexicon(path: str, encoding: str = "utf-8", for_morph: bool = False) -> dict[str, list[str]]:
    """Lines of a word and its tags, parted by tabs, spaces, commas or semicolons.

    Columns that a header names as lemmas or features are read only `for_morph`.
    """
    lexicon: dict[str, list[str]] = {}
    for number, line in _without_remarks(read_lines(path, encoding), _MORPH_NAMES if for_morph else ()):
        if line.startswith("# ") or re.fullmatch(r'[,;"]{2,}|[,;]', line):
            continue  # A comment, or a spreadsheet's empty row.
        entry = next(filter(None, (pattern.fullmatch(line) for pattern in _ENTRIES)), None)
        if not entry:
            raise InputError("the word has no tag; write it as: word, a tab, its tags", path, number)
        word = re.sub('^"(.+)"$', lambda cell: cell[1].replace('""', '"'), entry["word"].strip())
        tags = _ITEM.findall(entry["tags"]) or entry["tags"].split()
        if is_usual_header([word, *tags]):
            if number <= HEADER_LINES:
                lexicon.clear()  # What stood above it was a title.
            continue
        if TAG.match(word) and not "".join(tags).isascii():
            raise InputError("the tag stands before the word; write it as: word, a tab, its tags", path, number)
        number_for_word = word.isdecimal() and not tags[0].isascii() and tags[-1].isascii()
        if number_for_word or ("\t" not in line and _NUMBERED_WORD.match(word)):
            raise InputError("a row number stands before the word; remove that column, or name each", path, number)
        lexicon.setdefault(word, []).extend(tags)
    return lexicon


def _without_remarks(lines: Iterable[tuple[int, str]], also: Collection[str]) -> Iterator[tuple[int, str]]:
    """Under a header that names other columns too, only the word, the columns of tags, and those named in `also`."""
    kept: dict[int, str] = {}
    delimiter = ""
    for number, line in lines:
        if not kept and number <= HEADER_LINES:
            delimiter = next((mark for mark in "\t;," if mark in line), " ")
            kept = _wanted_columns(line.split(delimiter), also)
        if kept and not line.startswith("# "):
            cells = line.split("\t") if delimiter == "\t" else next(csv.reader([line], delimiter=delimiter))
            word, *items = (_item(cells[place], name) if place < len(cells) else "" for place, name in kept.items())
            line = "\t".join([word, *(item for item in items if item != BLANK)]).strip()
        if line:
            yield number, line


def _wanted_columns(cells: Sequence[str], also: Collection[str]) -> dict[int, str]:
    """By place, the names of the word's column and its items', if the cells name more than a word and then tags."""
    names = [plain_name(cell).rstrip("0123456789") for cell in cells]
    words = [place for place, name in enumerate(names) if name in FORM_NAMES]
    tags = [place for place, name in enumerate(names) if name in TAG_NAMES]
    others = [place for place, name in enumerate(names) if name in also]
    if not words or not tags or (words[0] == 0 and len(tags) == len(names) - 1):
        return {}
    return {place: names[place] for place in (words[0], *tags, *others)}


def _item(cell: str, name: str) -> str:
    """A lemma in digits or Latin letters would pass for a tag."""
    lemma = "".join(cell.split())
    return f"lemma={lemma}" if name == "lemma" and lemma not in ("", BLANK) else cell


def frozen(lexicon: Lexicon | None) -> tuple[tuple[str, tuple[str, ...]], ...]:
    """A lexicon's entries as a hashable value. A single tag may be given as a string."""
    return tuple((word, (tags,) if isinstance(tags, str) else tuple(tags)) for word, tags in (lexicon or {}).items())


class Constraints:
    """Some lexicons as a table of allowed labels. A word outranks a shape, and a later lexicon an earlier one.

    Each distinct set of allowed labels is a rule. Rule 0 allows all.
    """

    def __init__(self, lexicons: Sequence[Lexicon], labels: Sequence[str], fold: str) -> None:
        self._numbers: dict[str, list[int]] = {}  # An HMM has several states for one tag.
        for number, label in enumerate(labels):
            self._numbers.setdefault(label, []).append(number)
        self._rules = {frozenset(range(len(labels))): 0}
        self._shape_rules = np.zeros(len(SHAPE_NAMES), np.intp)
        by_word: dict[int, int] = {}
        for lexicon in lexicons:
            by_word |= self._add(lexicon, fold)
        self._words = KeyIndex(np.array(sorted(by_word), np.uint64))
        self._word_rules = np.array([*(by_word[key] for key in sorted(by_word)), _UNLISTED])
        # penalties: (rules, labels), what to add to a word's scores.
        self.penalties = np.full((len(self._rules), len(labels)), -np.inf, np.float32)
        for allowed, rule in self._rules.items():
            self.penalties[rule, list(allowed)] = 0

    def _add(self, lexicon: Lexicon, fold: str) -> dict[int, int]:
        """Sets the rules of the lexicon's shapes, and gives those of its words by their hashes."""
        inherited = {f"<{narrow}>": lexicon[f"<{wide}>"] for narrow, wide in WIDER.items() if f"<{wide}>" in lexicon}
        lexicon = inherited | dict(lexicon)
        by_word: dict[int, frozenset[int]] = {}
        for (entry, tags), key in zip(lexicon.items(), Words(list(lexicon), fold).hashes.tolist(), strict=True):
            allowed = frozenset(number for tag in tags for number in self._numbers.get(tag, ()))
            if not allowed:
                continue  # The entry is for another model's tagset.
            if entry[:1] + entry[-1:] == "<>" and entry[1:-1] in SHAPE_NAMES:
                self._shape_rules[SHAPE_NAMES.index(entry[1:-1])] = self._rule(allowed)
            else:
                by_word[key] = by_word.get(key, allowed) | allowed
        return {key: self._rule(allowed) for key, allowed in by_word.items()}

    def _rule(self, allowed: frozenset[int]) -> int:
        return self._rules.setdefault(allowed, len(self._rules))

    def rules(self, words: Words) -> Index:
        by_word = self._word_rules.take(self._words.find(words.hashes))
        by_shape = self._shape_rules.take(words.shapes) if self._shape_rules.any() else 0
        return np.where(by_word == _UNLISTED, by_shape, by_word)
