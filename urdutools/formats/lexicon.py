"""Lexicon files: a word and its tags on each line."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from urdutools.errors import InputError
from urdutools.formats.headers import FORM_NAMES, HEADER_LINES, TAG, TAG_NAMES, is_usual_header, plain_name
from urdutools.formats.labels import BLANK, NOT_FOUND
from urdutools.streams.reader import read_lines

_NUMBERED_WORD = re.compile(r"\d+[.,;) ]+[^\W\d]")
_MORPH_NAMES = ("lemma", "feats", "features")
# A tag, a lemma or a bundle of features. Only in a bundle does a comma part nothing, as in Case=Acc,Dat.
_ITEM = re.compile(r'[^\s,;"=]+=(?:[^\s,;"]|,(?=[A-Z][a-z]+(?![\w=])))+|[^\s,;"]+')
# A word may hold spaces and commas. It ends at a tab, else before a tag in capitals, else at the first separator.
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
        if missing := next((tag for tag in tags if tag in NOT_FOUND), None):
            raise InputError(f"the word has {missing} for a tag; tag it, or remove its line", path, number)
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
