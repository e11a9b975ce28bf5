"""Vertical text for the Corpus Workbench and Sketch Engine: a token a line, and XML tags on lines of their own."""

import re
from collections.abc import Iterable, Sequence
from functools import partial
from typing import IO

from urdutools.arrays.fusing import fused
from urdutools.arrays.pieces import Column, where
from urdutools.formats.exports.collection import Collection
from urdutools.formats.exports.excerpt import Document, Excerpt
from urdutools.formats.exports.markup import at, escaped, in_documents, sentence_ids, spelt

_FIRST_FIELDS = ("upos", "lemma")  # Both tools expect the word, its tag and its lemma.
_USABLE_NAME = re.compile(r"(?!xml)[a-z][a-z0-9_]*")


def write(collection: Collection, stream: IO[bytes]) -> None:
    fields = [name for name in _FIRST_FIELDS if name in collection.fields]
    fields += [name for name in collection.fields if name not in (*_FIRST_FIELDS, "NER")]
    names = _attribute_names(collection.metadata_keys, taken=("id", "columns"))
    columns = " ".join(["word", *_attribute_names(fields, taken=("word",)).values()])
    renamed = [(name, key) for key, name in names.items() if name != key]
    stream.write(_start_tag("corpus", [("columns", columns), *renamed]))

    def opening(document: Document) -> bytes:
        # CWB wants the same attributes on every element.
        metadata = [(name, document.metadata.get(key, "")) for key, name in names.items()]
        return _start_tag("text", [("id", document.id), *metadata])

    stream.writelines(in_documents(collection, opening, b"</text>\n", partial(_token_lines, fields)))
    stream.write(b"</corpus>\n")


def _attribute_names(keys: Sequence[str], taken: Sequence[str]) -> dict[str, str]:
    """For each key a different name in lower-case ASCII. One that gives no such name is numbered."""
    names: dict[str, str] = {}
    for number, key in enumerate(keys, 1):
        name = re.sub(r"[\W_]+", "_", key.lower()).strip("_")
        if not _USABLE_NAME.fullmatch(name):
            name = f"field{number}"
        while name in taken or name in names.values():
            name += f"_{number}"
        names[key] = name
    return names


def _start_tag(element: str, attributes: Iterable[tuple[str, str]]) -> bytes:
    written = (b' %b="%b"' % (name.encode(), escaped(value)) for name, value in attributes)
    return b"<%b%b>\n" % (element.encode(), b"".join(written))


def _token_lines(fields: Sequence[str], excerpt: Excerpt) -> list[Column]:
    entities = excerpt.entities()
    cells = [spelt(excerpt.field(name), lambda value: b"\t" + (escaped(value) or b"_")) for name in fields]
    return [
        at(excerpt.bounds[:-1], b'<s id="', sentence_ids(excerpt), b'">\n'),
        at(entities.starts, b'<ne type="', spelt(entities.classes, escaped), b'">\n'),
        spelt(excerpt.forms, escaped),
        *fused(*cells, b"\n"),
        at(entities.ends - 1, b"</ne>\n"),
        where(excerpt.last, b"</s>\n"),
    ]
