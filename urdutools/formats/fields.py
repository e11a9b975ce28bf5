"""Tells which CoNLL-U field or MISC key a column holds, by its title or else by its values."""

import re
from collections.abc import Collection, Sequence

from urdutools.arrays.pieces import Coded
from urdutools.arrays.vocabulary import coded
from urdutools.formats.conllu import ANNOTATION_FIELDS, TYPED
from urdutools.formats.headers import TAG, TAG_NAMES, plain_name
from urdutools.formats.misc import CONFIDENCE, confidence_key, read_items
from urdutools.formats.table import CONLLU_FIELDS, Table
from urdutools.formats.tagsets import field_for
from urdutools.tokens import Annotation

_LABELS = (*ANNOTATION_FIELDS, "NER")
_OWN_FIELDS = {plain_name(key): key for key in (*_LABELS, *map(confidence_key, _LABELS), "TokenRange", TYPED)}
_NUMBERED = re.compile(r"column\d+")
_CONFIDENCE = re.compile(r"[01]\.\d{3}")
_RELATIONS = frozenset(
    "acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det discourse dislocated expl fixed "
    "flat goeswith iobj list mark nmod nsubj nummod obj obl orphan parataxis punct reparandum root vocative "
    "xcomp".split()
)
_RANGE = re.compile(r"\d+:\d+")
_SPACING_KEYS = ("SpaceAfter", "SpacesAfter")  # They describe the text, and not a token.


def filled_fields(table: Table) -> list[Annotation]:
    """The fields and the keys of MISC that any token of a CoNLL-U table has."""
    filled = []
    for field in ANNOTATION_FIELDS:
        values, ids = coded(table.cells(CONLLU_FIELDS.index(field)))
        column = Coded([value or b"_" for value in values], ids)
        if not column.pieces().equal(b"_").all():
            filled.append(Annotation(field, column, b"_"))
    return filled + [item for item in read_items(table) if item.field not in _SPACING_KEYS]


def own_field(title: str) -> str:
    """The field that our commands write under this title, if any."""
    name = plain_name(title)
    return name.capitalize() if _NUMBERED.fullmatch(name) else _OWN_FIELDS.get(name, "")


def as_key(title: str) -> str:
    """A title as a key of MISC, which starts with a capital and has no spaces or punctuation."""
    return "".join(word[0].upper() + word[1:] for word in re.findall(r"[^\W_]+", title))


def likely_fields(titles: Sequence[str], values: Sequence[Collection[str]], settled: Sequence[str]) -> list[str]:
    """A different field for each column after the form. Where `settled` gives one, it stays."""
    fields = [field or own_field(title) for field, title in zip(settled, titles, strict=True)]
    fields = ["" if field in fields[:place] else field for place, field in enumerate(fields)]
    tags_found = "xpos" in fields
    has_ascii_tags = any(each and all(map(TAG.match, each)) for each in values)
    # From right to left, so that of two columns which fit one field the later gets it.
    for place in reversed(range(len(fields))):
        if not fields[place] and not are_confidences(values[place]):
            # Beside tags in ASCII, a column in another script holds lemmas or glosses.
            outranked = has_ascii_tags and not all(map(str.isascii, values[place]))
            field = _guess(titles[place], values[place], tags_found or outranked)
            if fields[place + 1 : place + 2] == ["deprel"] and all(map(str.isdecimal, values[place])):
                field = "head" if values[place] and not titles[place] else field
            fields[place] = "" if field in fields else field
        tags_found |= fields[place] in ("upos", "xpos")
    for place, field in enumerate(fields):
        if not field:
            rates_tags = place > 0 and are_confidences(values[place]) and not fields[place - 1].endswith(CONFIDENCE)
            key = as_key(titles[place]) or (confidence_key(fields[place - 1]) if rates_tags else "")
            fields[place] = key if key and key not in fields else _numbered(place + 2, fields)
    return fields


def are_confidences(values: Collection[str]) -> bool:
    return bool(values) and all(map(_CONFIDENCE.fullmatch, values))


def _guess(title: str, values: Collection[str], tags_found: bool) -> str:
    """Labels of no known kind are taken for XPOS only in the last column that could hold tags."""
    if values and all(map(_RANGE.fullmatch, values)):
        return "TokenRange"
    if values and plain_name(title) not in TAG_NAMES and {value.partition(":")[0] for value in values} <= _RELATIONS:
        return "deprel"
    field = field_for(values) if values else "xpos"
    if plain_name(title) in TAG_NAMES or field != "xpos":
        return field
    could_be_tags = not title or all(value.isascii() and value.isupper() for value in values)
    return field if could_be_tags and not tags_found else ""


def _numbered(number: int, taken: Collection[str]) -> str:
    while f"Column{number}" in taken:
        number += 1
    return f"Column{number}"
