"""JSON Lines. A record is edited in place, so what is not ours keeps its very bytes."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, zip_longest
from json.encoder import encode_basestring

import numpy as np

from urdutools.arrays.pieces import Coded, Column, weave, where
from urdutools.arrays.types import Index
from urdutools.errors import InputError, OptionError
from urdutools.formats.comments import as_record
from urdutools.formats.documents import Origin
from urdutools.formats.jsonentities import ENTITIES, entity_items, without_entities
from urdutools.formats.jsonrecords import (
    BROKEN_TAG,
    Record,
    Records,
    Sentence,
    read_documents,
    sentences_of,
    token_values,
    tokens_would_change,
)
from urdutools.formats.jsontext import DECODER, dumped, list_items, with_value
from urdutools.formats.misc import CONFIDENCE, confidence_key
from urdutools.formats.table import Table
from urdutools.streams.blocks import Block
from urdutools.tokens import Annotation, Tokens

__all__ = ["read_documents", "read_tables", "write"]

_FRACTION = re.compile(rb"[01]\.[0-9]+|")


def read_tables(block: Block) -> Iterator[Table]:
    yield read_documents(block).table()


def write(tokens: Tokens, origin: Origin) -> bytes:
    if not isinstance(origin.documents, Records) or origin.owners is None:
        return _new_records(tokens, origin)
    records = origin.documents.records
    output = _with_sentences(records, tokens, origin.owners)
    if origin.converted or not any(record.sentences_key in record.values for record in records):
        return output
    lines = zip(records, output.decode().split("\n")[:-1], strict=True)
    return "".join(_with_earlier_tags(record, line, origin.block.source) + "\n" for record, line in lines).encode()


def _new_records(tokens: Tokens, origin: Origin) -> bytes:
    """A record for each sentence of an input that had none."""
    if not origin.converted:
        block = origin.block
        raise OptionError(f"{block.source} is {block.layout.format}; to write it as JSONL, pipe this into urdu-convert")
    key = origin.block.layout.sentences_key
    records = []
    for text, comments in zip_longest(tokens.texts.strings(), origin.comments):
        line = json.dumps(as_record(text, comments or [], reserved=[key]), ensure_ascii=False)
        records.append(Record(line, number=0, id="", text=text, values={}, sentences_key=key))
    return _with_sentences(records, tokens, np.arange(len(records)))


def _with_earlier_tags(record: Record, line: str, source: str) -> str:
    """A record's new line, with those of its old annotations that were not made anew."""
    old = sentences_of(record, source)
    new = list(map(without_entities, DECODER.decode(line)[record.sentences_key]))
    fresh = {key for sentence in new for key in sentence}
    outdated = {"tokens", *fresh, *map(confidence_key, fresh)}
    kept = [{key: values for key, values in sentence.items() if key not in outdated} for sentence in old]
    if not any(kept):
        return line
    if [sentence["tokens"] for sentence in old] == [sentence["tokens"] for sentence in new]:
        merged = [{"tokens": [], **earlier, **sentence} for earlier, sentence in zip(kept, new, strict=True)]
        _add_entities(merged, record, source)
        return with_value(line, record.sentences_key, dumped(merged))
    lost = ", ".join(sorted({key for sentence in kept for key in sentence}))
    raise tokens_would_change(lost, record, source)


def _add_entities(sentences: list[Sentence], record: Record, source: str) -> None:
    """For sentences whose labels and offsets may come from different runs."""
    labelled = [sentence for sentence in sentences if "NER" in sentence]
    if not labelled:
        return
    if any(ENTITIES in sentence for sentence in labelled):
        raise InputError(f"its sentences have {ENTITIES!r} of your own; rename that key", source, record.number)
    tokens = Tokens.of([sentence["tokens"] for sentence in labelled])
    try:
        tokens.annotations = [Annotation.of(key, token_values(labelled, key)) for key in ("NER", "TokenRange")]
    except UnicodeEncodeError:
        raise InputError(BROKEN_TAG, source, record.number) from None
    items = entity_items(tokens)
    assert items is not None
    for sentence, written in zip(labelled, items.list(), strict=True):
        sentence[ENTITIES] = [written]  # `dumped` takes bytes for JSON that is ready.


def _are_numbers(annotation: Annotation) -> bool:
    values = annotation.values
    is_confidence = annotation.field.endswith(CONFIDENCE)
    return is_confidence and isinstance(values, Coded) and all(map(_FRACTION.fullmatch, values.values))


def _with_sentences(records: Sequence[Record], tokens: Tokens, owners: Index) -> bytes:
    """The records, each with its sentences as objects of equally long lists. `owners` has each sentence's record."""
    follows_another = np.diff(owners, prepend=-1) == 0
    columns: list[Column] = [where(follows_another, b",")]
    for index, annotation in enumerate([Annotation("tokens", tokens.forms), *tokens.annotations]):
        opening = f"{',' if index else '{'}{encode_basestring(annotation.field)}:[".encode()
        items = list_items(annotation.values, tokens.bounds, numbers=_are_numbers(annotation))
        columns += [opening, items, b"]"]
    if (entities := entity_items(tokens)) is not None:
        columns += [b',"%b":[' % ENTITIES.encode(), entities, b"]"]
    sentences = weave(*columns, b"}")

    data = bytes(sentences.data)
    first_sentences = owners.searchsorted(np.arange(len(records) + 1))
    bounds = np.append(sentences.starts, len(data)).take(first_sentences).tolist()
    output = []
    for record, (start, end) in zip(records, pairwise(bounds), strict=True):
        if record.sentences_key in record.values:
            line = with_value(record.line, record.sentences_key, f"[{data[start:end].decode()}]")
            output += [line.encode(), b"\n"]
        else:
            unclosed = record.line[:-1].encode()
            output += [unclosed, b",%b:[" % encode_basestring(record.sentences_key).encode(), data[start:end], b"]}\n"]
    return b"".join(output)
