"""What VRT and HTML share: text that cannot be taken for markup, and tags round runs of tokens."""

import html
import re
from collections.abc import Callable, Iterator

import numpy as np

from urdutools.arrays.pieces import Coded, Column, Pieces, Sparse, join, weave, where
from urdutools.arrays.types import Index
from urdutools.arrays.vocabulary import coded
from urdutools.formats.exports.collection import Collection
from urdutools.formats.exports.excerpt import Document, Excerpt

_BREAK = re.compile("[\t-\r\x1c-\x1e\x85\N{LINE SEPARATOR}\N{PARAGRAPH SEPARATOR}]")
_NOT_XML = re.compile(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_ID_NEEDS_ESCAPE = re.compile(rb"[^\w:.%-]")


def escaped(text: str | bytes) -> bytes:
    """Fit for content or a quoted attribute, on one line. What XML cannot hold at all becomes U+FFFD."""
    text = text.decode() if isinstance(text, bytes) else text
    text = _NOT_XML.sub("\N{REPLACEMENT CHARACTER}", _BREAK.sub(" ", text))
    return html.escape(text, quote=False).replace('"', "&quot;").encode()  # CWB reads no numeric references.


def spelt(column: Coded, spell: Callable[[bytes], bytes]) -> Coded:
    """The column with each distinct value written anew."""
    return Coded(list(map(spell, column.values)), column.ids)


def at(rows: Index, *columns: Column) -> Sparse:
    """Markup for just these tokens."""
    return Sparse(weave(where(np.zeros(len(rows), bool), b""), *columns), rows)


def sentence_ids(excerpt: Excerpt) -> Coded | Pieces:
    ids = excerpt.sentence_ids
    return spelt(coded(ids), escaped) if _ID_NEEDS_ESCAPE.search(bytes(ids.data)) else ids


def in_documents(
    collection: Collection,
    opening: Callable[[Document], bytes],
    closing: bytes,
    columns: Callable[[Excerpt], list[Column]],
) -> Iterator[bytes]:
    """Each excerpt's tokens, as `columns` writes them, with every document opened and closed."""
    pending = b""  # What closes the document that is open.
    for excerpt in collection:
        heads = []
        for document in excerpt.documents:
            heads.append(b"" if document.continued else pending + opening(document))
            pending = closing
        yield join(Sparse(Pieces.of(heads), excerpt.document_starts), *columns(excerpt))
    yield pending
