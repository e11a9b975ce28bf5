"""One page to read, which needs no script and no other file: each word with its tag beneath it."""

import unicodedata
from collections.abc import Iterator
from functools import partial
from importlib.resources import files
from typing import IO

import numpy as np

from urdutools.arrays.fusing import fused
from urdutools.arrays.pieces import Coded, Column, where
from urdutools.arrays.types import Index
from urdutools.formats.entities import Entities, entity_class
from urdutools.formats.exports.collection import Collection
from urdutools.formats.exports.excerpt import Document, Excerpt
from urdutools.formats.exports.markup import at, escaped, in_documents, sentence_ids, spelt
from urdutools.formats.misc import CONFIDENCE, confidence_key
from urdutools.formats.tagsets import fitting_tagset, read_tagset

_DOUBTFUL = 0.8  # Below this probability, a tag is wrong at least one time in five.
_ENTITY_COLOURS = 7  # The style sheet has the classes e0 to e6.
_NO_TAGS = ("lemma", "feats", "head", "deps", "NER", "TokenRange", "Typed")
# The style sheet's class for each part of speech that has a colour.
_COLOURS = {"NOUN": "n", "PROPN": "n", "PRON": "n", "VERB": "v", "AUX": "v", "ADJ": "a", "ADV": "a"}

_HEAD = b"""<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%b</title>
<style>
%b</style>
"""


def write(collection: Collection, stream: IO[bytes]) -> None:
    page = _Page(collection)
    title = next((excerpt.source for excerpt in collection), "No sentences")
    stream.write(_HEAD % (escaped(title), files("urdutools").joinpath("data/page.css").read_bytes()))
    stream.write(b"<header>\n%b</header>\n<main>\n" % b"".join(page.legend()))
    stream.writelines(in_documents(collection, _heading, b"</article>\n", page.words))
    stream.write(b"</main>\n</html>\n")


def _heading(document: Document) -> bytes:
    item = b"<div><dt><bdi>%b</bdi><dd><bdi>%b</bdi></div>"
    items = (item % (escaped(key), escaped(value)) for key, value in document.metadata.items())
    return b"<article>\n<h2><bdi>%b</bdi></h2>\n<dl>%b</dl>\n" % (escaped(document.id), b"".join(items))


class _Page:
    def __init__(self, collection: Collection) -> None:
        self._fields = collection.fields
        tag_fields = [name for name in self._fields if name not in _NO_TAGS and not name.endswith(CONFIDENCE)]
        self._tag_field = next(iter(tag_fields), "")  # That which stands beneath the words.
        self._confidence_field = confidence_key(self._tag_field or "NER")
        self._tags = _values_in_use(collection, self._tag_field)
        self._classes = sorted(set(map(entity_class, _values_in_use(collection, "NER"))) - {""})
        self._meanings = read_tagset("upos") if self._tag_field == "upos" else fitting_tagset(self._tags)

    def legend(self) -> Iterator[bytes]:
        yield b"<p>Point at a word, tap it or tab to it, to see all that is known of it.</p>\n<ul>\n"
        for name in self._classes:
            yield b'<li><mark class="e%d">%b</mark>\n' % (self._entity_colour(name), escaped(name))
        if self._confidence_field in self._fields:
            yield b'<li><span class="doubtful">doubtful</span> probability under %g\n' % _DOUBTFUL
        yield b"</ul>\n<ul>\n"
        for tag in self._tags:
            meaning = self._meanings[tag].description if tag in self._meanings else ""
            yield b"<li>%b %b\n" % (self._tag(tag.encode()), escaped(meaning))
        yield b"</ul>\n"

    def words(self, excerpt: Excerpt) -> list[Column]:
        entities = excerpt.entities()
        directions = spelt(excerpt.forms, _direction)
        run_starts, run_ends = _left_to_right_runs(directions, excerpt, entities)
        tags = spelt(excerpt.field(self._tag_field), self._tag)
        details = [spelt(excerpt.field(name), partial(_detail, name)) for name in self._fields]
        return [
            at(excerpt.bounds[:-1], b'<p lang="ur" dir="rtl" data-id="', sentence_ids(excerpt), b'">\n'),
            at(entities.starts, spelt(entities.classes, self._entity_opening)),
            at(run_starts, b'<span dir="ltr">'),
            spelt(excerpt.field(self._confidence_field), _word_opening),
            spelt(excerpt.forms, lambda form: b"<b>%b</b>" % escaped(form)),
            *fused(tags, b"<small>", *details, b"</small></span>"),
            at(run_ends - 1, b"</span>"),
            at(entities.ends - 1, b"</mark>"),
            where(excerpt.last, b"</p>\n", b"\n"),
        ]

    def _tag(self, tag: bytes) -> bytes:
        meaning = self._meanings.get(tag.decode())
        colour = _COLOURS.get(meaning.upos) if meaning else None
        return b"<i%b>%b</i>" % (b' class="%b"' % colour.encode() if colour else b"", escaped(tag))

    def _entity_colour(self, name: str) -> int:
        return self._classes.index(name) % _ENTITY_COLOURS if name in self._classes else 0

    def _entity_opening(self, name: bytes) -> bytes:
        return b'<mark class="e%d" data-label="%b">' % (self._entity_colour(name.decode()), escaped(name))


def _values_in_use(collection: Collection, field: str) -> list[str]:
    found: set[bytes] = set()
    for excerpt in collection:
        values, ids = excerpt.field(field)
        found.update(values[index] for index in np.bincount(ids).nonzero()[0].tolist())
    return sorted(value.decode() for value in found if value)


def _word_opening(confidence: bytes) -> bytes:
    is_number = confidence.replace(b".", b"", 1).isdigit()
    doubtful = is_number and float(confidence) < _DOUBTFUL
    return b'<span class="w%b" tabindex="0">' % (b" doubtful" if doubtful else b"")


def _detail(field: str, value: bytes) -> bytes:
    if not value or (field, value) == ("NER", b"O"):
        return b""
    shown = escaped(value.replace(b"|", b" ") if field == "feats" else value)
    return b"%b: <bdi>%b</bdi><br>" % (escaped(field), shown)


def _direction(form: bytes) -> bytes:
    """That of the first letter: L or R. A form of digits or marks has none."""
    classes = map(unicodedata.bidirectional, form.decode())
    first = next((each for each in classes if each in ("L", "R", "AL")), "")
    return b"R" if first == "AL" else first.encode()


def _left_to_right_runs(directions: Coded, excerpt: Excerpt, entities: Entities) -> tuple[Index, Index]:
    """The starts and ends of runs such as `New York`, which a browser would reverse, as each word is a box.

    A run goes from one word in Latin letters to another, over any digits and marks, and crosses no edge of an entity.
    """
    lettered = np.array(list(map(bool, directions.values))).take(directions.ids).nonzero()[0]
    is_left = np.array([each == b"L" for each in directions.values]).take(directions.ids.take(lettered))
    edges = np.sort(np.concatenate((excerpt.bounds, entities.starts, entities.ends)))
    stretches = edges.searchsorted(lettered, "right")
    joins_next = np.zeros(len(lettered), bool)
    joins_next[:-1] = is_left[:-1] & is_left[1:] & (stretches[:-1] == stretches[1:])
    return lettered[is_left & ~np.roll(joins_next, 1)], lettered[is_left & ~joins_next] + 1
