"""Reads the records of JSONL: their texts, their metadata, and the sentences that they already hold."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from json.encoder import encode_basestring
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from urdutools.arrays.pieces import Pieces
from urdutools.arrays.types import Index
from urdutools.errors import InputError
from urdutools.formats.documents import Origin
from urdutools.formats.jsonentities import without_entities
from urdutools.formats.jsontext import DECODER, dumped, with_value
from urdutools.formats.rows import Row, table_of_rows
from urdutools.formats.table import CONLLU_FIELDS, Table
from urdutools.streams.blocks import Block, Layout
from urdutools.tokens import Annotation, Tokens, line_ends

Sentence: TypeAlias = dict[str, list[Any]]  # Under "tokens" and under each field, a value for each token.

BROKEN_TAG = "a tag holds half a surrogate pair; mend the \\u escape"

_USUAL_ORDER = ("tokens", "", *CONLLU_FIELDS, "NER")
_MORPHOLOGY = ("lemma", "feats")
_READ_BACK = ("upos", "xpos", *_MORPHOLOGY)
_BETWEEN = b"\n\n"  # What parts the records' texts. A blank line ends even a wrapped paragraph.


class Record(NamedTuple):
    line: str  # As it was written.
    number: int  # Of that line in its file.
    id: str  # Empty if it has none.
    text: str
    values: dict[str, Any]  # Numbers are the bytes that spell them.
    sentences_key: str


@dataclass
class Records:
    """A block's records, as `Documents`."""

    block: Block
    records: list[Record]

    @cached_property
    def ids(self) -> Sequence[str]:
        return [record.id for record in self.records]

    @cached_property
    def metadata(self) -> Sequence[dict[str, str]]:
        return [self._metadata(record) for record in self.records]

    def _metadata(self, record: Record) -> dict[str, str]:
        own = (_id_key(record.values, self.block.layout), self.block.layout.field, record.sentences_key)
        cells = ((key, _cell(value)) for key, value in _flattened(record.values) if key not in own)
        return {_encodable(key): _encodable(cell) for key, cell in cells if cell}

    @cached_property
    def _texts(self) -> list[bytes]:
        return [record.text.encode() for record in self.records]

    def text(self) -> bytes:
        return _BETWEEN.join([*self._texts, b""])

    def first_lines(self) -> Index:
        return np.cumsum([0, *(text.count(b"\n") + len(_BETWEEN) for text in self._texts)])

    def with_text(self, text: bytes) -> bytes:
        line_starts = np.append(0, line_ends(text) + 1)
        bounds = line_starts.take(self.first_lines()).tolist()
        lines = []
        for record, old, (start, end) in zip(self.records, self._texts, pairwise(bounds), strict=True):
            new = text[start : end - len(_BETWEEN)]
            line = record.line
            if new != old:
                outer, *inner = _text_keys(record.values, self.block.layout.field)
                line = with_value(line, outer, encode_basestring(new.decode()), inner)
            lines.append(line.encode())
        return b"\n".join([*lines, b""])

    def origin(self, lines: Index) -> Origin:
        owners = self.first_lines().searchsorted(lines, "right") - 1
        numbers = np.array([record.number for record in self.records], np.intp)
        return Origin(self.block, lambda: numbers.take(owners), self, owners)

    def origin_at(self, numbers: Index) -> Origin:
        """That of sentences from the records at these lines of the file."""
        owners = np.searchsorted([record.number for record in self.records], numbers)
        return Origin(self.block, lambda: numbers, self, owners)

    def recorded(self, tokens: Tokens, lines: Index, keep_morphology: bool) -> dict[str, Pieces]:
        """By field, the values that the records already hold for these tokens, and `_` where they hold none."""
        tokenized = [number for number, record in enumerate(self.records) if record.values.get(record.sentences_key)]
        if not tokenized:
            return {}
        firsts = tokens.bounds.take(lines.searchsorted(self.first_lines())).tolist()  # Of each record's tokens.
        forms = tokens.forms.strings()
        columns: defaultdict[str, list[str]] = defaultdict(lambda: ["_"] * len(tokens))
        for number in tokenized:
            record = self.records[number]
            sentences = sentences_of(record, self.block.source)
            own = slice(firsts[number], firsts[number + 1])
            same_tokens = _unspaced(token_values(sentences, "tokens")) == _unspaced(forms[own])
            for field in _READ_BACK:
                values = token_values(sentences, field)
                if set(values) <= {"_"}:
                    continue
                if same_tokens:
                    columns[field][own] = values
                elif keep_morphology and field in _MORPHOLOGY:
                    raise tokens_would_change(field, record, self.block.source)
        try:
            return {field: Annotation.of(field, values).pieces() for field, values in columns.items()}
        except UnicodeEncodeError:
            raise InputError(BROKEN_TAG, self.block.source) from None

    def as_written(self) -> bytes:
        return "".join(f"{record.line}\n" for record in self.records).encode()

    def all_tokenized(self) -> bool:
        return all(record.sentences_key in record.values for record in self.records)

    def other_keys(self) -> list[str]:
        """Those beside the text and the sentences."""
        keys = dict.fromkeys(key for record in self.records for key in record.values)
        return [key for key in keys if key not in (self.block.layout.field, self.block.layout.sentences_key)]

    def table(self) -> Table:
        """The sentences that `tokenize` or `tag` wrote into each record, or else its text, taken as tokenized."""
        sentences: list[tuple[int, Sentence]] = []
        for record in self.records:
            found = sentences_of(record, self.block.source)
            has_words = any(map(str.isalnum, record.text))  # An empty list of sentences must not lose them.
            if record.sentences_key not in record.values or (has_words and not found):
                found = [{"tokens": line.split()} for line in record.text.split("\n")]
            sentences += [(record.number, sentence) for sentence in found]
        keys = list(dict.fromkeys(["tokens", *(key for _, sentence in sentences for key in sentence)]))
        if any(next(iter(sentence)) != "tokens" for _, sentence in sentences):
            keys.sort(key=_rank)  # Another program has reordered them, so their order says nothing.
        rows: list[Row] = []
        for number, sentence in sentences:
            blanks = [None] * len(sentence["tokens"])
            columns = [sentence.get(key, blanks) for key in keys]
            rows += [(number, list(map(_cell, values))) for values in zip(*columns, strict=True)]
            rows.append((number, []))
        return table_of_rows(rows, ["form", *keys[1:]], self.block.source)


def read_documents(block: Block) -> Records:
    lines = (line.strip(" \t\r\N{ZERO WIDTH NO-BREAK SPACE}") for line in block.check_decoded().split("\n"))
    return Records(block, [_record(line, block, index) for index, line in enumerate(lines) if line])


def _record(line: str, block: Block, index: int) -> Record:
    try:
        values = DECODER.decode(line)
    except (json.JSONDecodeError, RecursionError) as error:
        cause = f"{error.msg} at column {error.colno}" if isinstance(error, ValueError) else "nested too deep"
        raise block.error(f"broken JSON ({cause}); each line must be one whole object", index) from None
    if not isinstance(values, dict):
        raise block.error("the line is not a JSON object; JSONL has one a line", index)
    text: object = values
    for key in _text_keys(values, block.layout.field):
        if text is not None:
            text = text.get(key, False) if isinstance(text, dict) else False
    if text is None:
        text = ""
    if not isinstance(text, str):
        raise block.error(f"the record has no text under {block.layout.field!r}; name its key with --field", index)
    id_key = _id_key(values, block.layout)
    name = values.get(id_key) if id_key != block.layout.field else None
    if "\\" in line and ("\\ud" in line or "\\uD" in line):  # Only such an escape can give a surrogate.
        try:
            f"{text}{name}".encode()
        except UnicodeEncodeError:
            raise block.error("the text holds half a surrogate pair; mend the \\u escape", index) from None
    if isinstance(name, bytes):  # A number.
        name = name.decode()
    name = name if isinstance(name, str) else ""
    return Record(line, block.line + index, name, text, values, block.layout.sentences_key)


def _id_key(values: dict[str, Any], layout: Layout) -> str:
    """The case of a column's name does not matter, while that of a key in JSONL does."""
    if layout.dump:
        for key in ("id", "ID", "Id"):
            if key in values:
                return key
    return "id"


def _text_keys(values: dict[str, Any], field: str) -> list[str]:
    """Those that lead to the text. A dot parts nested keys, unless the record has a key with that very dot."""
    return [field] if field in values else field.split(".")


def _encodable(text: str) -> str:
    """Half a surrogate pair, as in a tweet that was cut short, is written as its escape."""
    return text.encode(errors="backslashreplace").decode()


def _flattened(values: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in values.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def sentences_of(record: Record, source: str) -> list[Sentence]:
    """Those that a record has already. Anything else under their key is the user's own, and must not be replaced."""
    sentences = record.values.get(record.sentences_key, [])
    if isinstance(sentences, list):
        sentences = list(map(without_entities, sentences))
    if not isinstance(sentences, list) or not all(map(_is_sentence, sentences)):
        cause = f"{record.sentences_key!r} must hold objects of lists as long as their 'tokens'"
        raise InputError(f"{cause}; if the key is yours, rename it or give --sentences-key", source, record.number)
    return sentences


def token_values(sentences: list[Sentence], key: str) -> list[str]:
    """One for each token of the sentences, and each on one line."""
    columns = (sentence.get(key, [None] * len(sentence["tokens"])) for sentence in sentences)
    return [" ".join(_cell(value).split()) or "_" for column in columns for value in column]


def _unspaced(forms: list[str]) -> list[str]:
    """CoNLL-U output mends `RT @name:` to `RT@name:`, which is still the same token."""
    return [form.replace(" ", "") for form in forms]


def _is_sentence(value: object) -> bool:
    if not isinstance(value, dict) or not isinstance(value.get("tokens"), list):
        return False
    return all(isinstance(column, list) and len(column) == len(value["tokens"]) for column in value.values())


def _rank(key: str) -> int:
    """The tokens, then unknown keys, and then the fields in the order of CoNLL-U."""
    return _USUAL_ORDER.index(key if key in _USUAL_ORDER else "")


def _cell(value: object) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else dumped(value)


def tokens_would_change(lost: str, record: Record, source: str) -> InputError:
    remedy = f"remove {record.sentences_key!r}, or convert it to conllu first"
    return InputError(f"its tokens would change and lose their {lost}; {remedy}", source, record.number)
