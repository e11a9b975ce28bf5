"""Tells a header row from the rows of tokens."""

import re
from collections.abc import Sequence
from dataclasses import replace

from urdutools.errors import InputError
from urdutools.streams.blocks import Layout

FORM_NAMES = {"word", "words", "token", "tokens", "form", "text", "لفظ", "الفاظ"}
TAG_NAMES = {"tag", "tags", "pos", "upos", "xpos", "label", "labels", "postag", "postags", "ٹیگ"}
ANNOTATION_NAMES = TAG_NAMES | {"lemma", "feats", "ner"}
_SENTENCE_NAMES = {"sentence", "sentenceid", "sentid", "sentenceno", "sentencenumber"}
TAG = re.compile(r"[A-Z][A-Z0-9_$.+-]*$")
OTHER_HEADER = "a header comes again with other columns; give the files to urdu-convert without joining them"

TITLE_LINES = 3  # A title may have a subtitle or two.
HEADER_LINES = 5  # A title, a subtitle and blank lines may stand above a header.
_FIELD_NAMES = {"lemma", "feats", "ner", "pos", "upos", "xpos"}  # Unlike `tag`, each says what its column holds.
_SYNONYMS = ({"pos", "upos"}, {"pos", "xpos"})
_PADDED = re.compile(r"^[^\t\n]+\t+$", re.MULTILINE)


def plain_name(name: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", name.lower())


def cells_of(line: str) -> list[str]:
    return [cell.strip() for cell in line.strip().split("\t")] if "\t" in line.strip() else line.split()


def sentence_place(names: Sequence[str]) -> int | None:
    """Given a header's plain names, the index of the column whose value changes where a sentence starts."""
    return next((place for place, name in enumerate(names) if name in _SENTENCE_NAMES), None)


def is_usual_header(cells: list[str]) -> bool:
    """Whether a row names its columns so plainly that it is a header wherever it stands."""
    first, *others = map(plain_name, cells or [""])
    return first in {"id", *FORM_NAMES} and not ANNOTATION_NAMES.isdisjoint(others)


def headers_clash(first: Sequence[str], later: Sequence[str]) -> bool:
    """Whether rows that stand under the later header would be misread under the first."""
    first_names = _names(first)
    for ours, theirs in zip(first_names, _names(later), strict=False):
        pair = {ours, theirs}
        if ours != theirs and (theirs in first_names or (pair <= _FIELD_NAMES and pair not in _SYNONYMS)):
            return True
    return False


def with_header(layout: Layout, width: int, lines: list[str], source: str) -> Layout:
    """The layout of a table that starts with these lines."""
    rows = {index: cells for index, cells in enumerate(map(cells_of, lines)) if cells}
    later = [cells for cells in list(rows.values())[1:] if not is_usual_header(cells)]
    layout = replace(layout, width=width, tags=frozenset(cells[-1].split()[-1].encode() for cells in later))
    full = [index for index, cells in rows.items() if len(cells) == width > 1]
    for index in (index for index in full if index < HEADER_LINES):
        below = [rows[other] for other in full if other > index]
        # Two words with a space between them, above rows with tabs, are a title.
        parted_alike = ("\t" in lines[index].strip()) == ("\t" in lines[full[-1]].strip())
        may_be_unusual = index == full[0] and layout.format == "columns" and parted_alike
        # Where other words are tagged `pos`, the row `text pos` is a token too.
        has_tag = any(cells[-1] == rows[index][-1] and not is_usual_header(cells) for cells in below)
        if (is_usual_header(rows[index]) and not has_tag) or (may_be_unusual and _stands_out(rows[index], below)):
            return replace(layout, header=_names(rows[index]), titles=tuple(rows[index]), skip=index + 1)
    if layout.format == "columns" and _has_title(lines):
        raise InputError("looks like a title row, as it alone has no tag; remove it or tag it", source, 1)
    return layout


def _stands_out(cells: list[str], below: list[list[str]]) -> bool:
    """Whether a first row holds names of any kind, to judge by the values below it."""
    values = {cell for row in below for cell in row[1:]}
    if not below or not values.isdisjoint(cells[1:]) or not all(map(plain_name, cells)):
        return False
    if cells == [f"V{number}" for number in range(1, len(cells) + 1)]:  # R names columns so.
        return True
    form, *_, last = cells
    if plain_name(form) in FORM_NAMES:
        return form.isupper() or not any(map(TAG.match, cells[1:]))  # `word NOUN` is a token.
    heads_tags = plain_name(last) in ANNOTATION_NAMES or all(TAG.match(row[-1]) for row in below)
    return heads_tags and form.isascii() == last.isascii() and not last.isupper()


def _names(cells: Sequence[str]) -> tuple[str, ...]:
    """Of two columns with one name, the later keeps it: that is the one which a tagger added."""
    names = list(map(plain_name, cells))
    return tuple(f"{name}{place}" if name in names[place:] else name for place, name in enumerate(names, 1))


def _has_title(lines: list[str]) -> bool:
    """A spreadsheet pads its title with tabs, as it does a row that lacks its tag."""
    rest = "\n".join(lines[TITLE_LINES:])
    return bool(_PADDED.match(lines[0])) and len(lines) > HEADER_LINES and "\t" in rest and not _PADDED.search(rest)
