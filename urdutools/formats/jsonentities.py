"""The `entities` list of a sentence in JSONL. It is derived from the NER labels, which are what is read back."""

import re
from typing import Any

import numpy as np

from urdutools.arrays.pieces import Column, Pieces, numerals, weave
from urdutools.formats.entities import Entities, entities_of
from urdutools.formats.jsontext import escaped_pieces
from urdutools.tokens import Tokens

ENTITIES = "entities"

_KEYS = {"text", "label", "tokens", "characters"}
_TWO_RANGES = re.compile(rb"(0|[1-9][0-9]*):[0-9]+ [0-9]+:(0|[1-9][0-9]*)")


def entity_items(tokens: Tokens) -> Pieces | None:
    """What stands between the brackets of each sentence's list, or None if the tokens have no NER labels."""
    entities = entities_of(tokens)
    if entities is None:
        return None
    firsts = entities.starts.searchsorted(tokens.bounds)  # Of each sentence's entities.
    sentence_starts = tokens.bounds[:-1].repeat(np.diff(firsts))
    items = weave(
        b'{"text":"',
        escaped_pieces(entities.texts(tokens.forms)),
        b'","label":"',
        escaped_pieces(entities.classes.pieces()),
        b'","tokens":[',
        numerals(entities.starts - sentence_starts),
        b",",
        numerals(entities.ends - sentence_starts),
        b"]",
        _characters(tokens, entities),
        b"},",
    )
    bounds = np.concatenate((items.starts, [len(items.data)])).take(firsts)
    return Pieces(items.data, bounds[:-1], (np.diff(bounds) - len(b",")).clip(0))


def _characters(tokens: Tokens, entities: Entities) -> Column:
    """From the start of the first token's range to the end of the last one's, where both have a range."""
    annotation = tokens.annotation("TokenRange")
    if annotation is None:
        return b""
    ranges = annotation.pieces()
    pairs = weave(ranges.take(entities.starts), b" ", ranges.take(entities.ends - 1))
    matches = map(_TWO_RANGES.fullmatch, pairs.list())
    return Pieces.of([b',"characters":[%b,%b]' % match.groups() if match else b"" for match in matches])


def without_entities(sentence: Any) -> Any:
    """Takes out only such a list as `entity_items` makes. Anything else under the key is the user's own."""
    if not isinstance(sentence, dict) or "NER" not in sentence or not isinstance(sentence.get(ENTITIES), list):
        return sentence
    if not all(isinstance(item, dict) and item.keys() <= _KEYS for item in sentence[ENTITIES]):
        return sentence
    return {key: values for key, values in sentence.items() if key != ENTITIES}
