"""Writes and edits JSON as text, where parsing and dumping would be slow or would change other values."""

import json
import re
from collections.abc import Sequence
from json.encoder import encode_basestring

import numpy as np

from urdutools.arrays.pieces import Coded, Pieces, weave
from urdutools.arrays.types import Index

# Numbers are read as their bytes: an id keeps its digits, and none is too long to parse.
DECODER = json.JSONDecoder(parse_int=str.encode, parse_float=str.encode)

_PUNCTUATION = re.compile(r"[ \t\r]*[{:,][ \t\r]*")
_NEEDS_ESCAPE = np.zeros(256, bool)
_NEEDS_ESCAPE[[*range(ord(" ")), ord('"'), ord("\\")]] = True


def list_items(values: Coded | Pieces, bounds: Index, numbers: bool) -> Pieces:
    """What stands between the brackets of each list. List `i` has the values from `bounds[i]` to `bounds[i + 1]`."""
    # Each item is laid out with its comma, and a list is a run of them without the last comma.
    if isinstance(values, Coded):
        texts = [(value or b"null") if numbers else b'"%b"' % _escaped(value) for value in values.values]
        items = weave(Coded([text + b"," for text in texts], values.ids))
    else:
        # Each value is followed by the next one's opening quote, and one more in front shifts them into place.
        items = weave(escaped_pieces(values), b'","')
        items = Pieces(b'"' + bytes(items.data), items.starts, items.lengths)
    starts = items.starts.take(bounds[:-1])
    ends = items.ends.take(bounds[1:] - 1) - len(b",")
    return Pieces(items.data, starts, ends - starts)


def dumped(value: object) -> str:
    """The JSON of what `DECODER` gave."""
    if isinstance(value, bytes):
        return value.decode()
    if isinstance(value, list):
        return f"[{','.join(map(dumped, value))}]"
    if isinstance(value, dict):
        return "{" + ",".join(f"{dumped(key)}:{dumped(item)}" for key, item in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False)


def _escaped(value: bytes) -> bytes:
    return encode_basestring(value.decode())[1:-1].encode()


def escaped_pieces(values: Pieces) -> Pieces:
    data = bytes(values.data)
    places = _NEEDS_ESCAPE.take(np.frombuffer(data, np.uint8)).nonzero()[0]
    rows = (places.searchsorted(values.ends) > places.searchsorted(values.starts)).nonzero()[0]
    return values.replaced(rows, Pieces.of(list(map(_escaped, values.take(rows).list()))))


def with_value(line: str, key: str, value: str, inner: Sequence[str] = ()) -> str:
    """A valid object with the value of a key, or of `inner` keys in it, replaced. The last of two keys counts."""
    start = end = position = 0
    while opening := _PUNCTUATION.match(line, position):
        name, position = DECODER.raw_decode(line, opening.end())
        colon = _PUNCTUATION.match(line, position)
        assert colon
        _, position = DECODER.raw_decode(line, colon.end())
        if name == key:
            start = colon.end()
            end = position
    if inner:
        value = with_value(line[start:end], inner[0], value, inner[1:])
    return line[:start] + value + line[end:]
