"""Makes tables out of rows of cells: those of a spreadsheet, of tagged JSONL or of tokenized text."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

import numpy as np

from urdutools.errors import InputError, OptionError
from urdutools.formats.jsonl import SENTENCES, Records
from urdutools.formats.sheets import Row
from urdutools.formats.sniff import ANNOTATION_NAMES, FORM_NAMES, TAG_NAMES, plain_name
from urdutools.formats.table import Table, parse_rows
from urdutools.streams.blocks import Block, Layout

_SENTENCE_NAMES = {"sentence", "sentenceid", "sentid", "sentenceno", "sentencenumber"}
_HEAD_ROWS = 30
_BATCH_ROWS = 50_000


def tables_of(rows: Iterable[Row], names: Sequence[str], source: str) -> Iterator[Table]:
    """An empty row ends a sentence, and any other has a cell for each name."""
    layout = Layout("columns", multiline=True, width=len(names), header=tuple(names))
    lines, numbers = list[str](), list[int]()
    for number, cells in chain(rows, [(0, [])]):
        lines.append("\t".join([" ".join(cell.split()) or "_" for cell in cells]) + "\n")
        numbers.append(number - 1)
        if not cells and (len(lines) > _BATCH_ROWS or not number):
            yield parse_rows(Block("".join(lines).encode(errors="replace"), layout, source), np.array(numbers))
            lines, numbers = [], []


class Sheet:
    """A spreadsheet's rows under its title and header. `wanted` are the names or numbers of columns, the form first."""

    def __init__(self, rows: Iterator[Row], source: str, wanted: Sequence[str]) -> None:
        self.wordless = 0  # Rows passed over for having no word.
        self._source = source
        head = [(number, [cell.strip() for cell in cells]) for number, cells in islice(rows, _HEAD_ROWS)]
        start, self._header = _header(head, {plain_name(name) for name in wanted if not name.isdecimal()}, source)
        self._rows = chain(head[start:], rows)
        used = sorted({place for _, cells in head[start - bool(self._header) :] for place, c in enumerate(cells) if c})
        self._sentences = next((place for place, name in enumerate(self._header) if name in _SENTENCE_NAMES), None)
        self._places = [self._place(name) for name in wanted] or self._usual_order(used)

    def _place(self, name: str) -> int:
        return int(name) - 1 if name.isdecimal() else self._header.index(plain_name(name))

    def _name(self, place: int) -> str:
        return "".join(self._header[place : place + 1])

    def _usual_order(self, used: list[int]) -> list[int]:
        """The form first and the tags last, where other commands look for them."""
        kept = [place for place in used if place != self._sentences] or [0]
        return sorted(kept, key=lambda p: (self._name(p) in TAG_NAMES) - (self._name(p) in FORM_NAMES))

    def tables(self) -> Iterator[Table]:
        return tables_of(self._tokens(), list(map(self._name, self._places)), self._source)

    def _tokens(self) -> Iterator[Row]:
        sentence, padding = "", [""] * (max(*self._places, self._sentences or 0) + 1)
        for number, cells in self._rows:
            if not "".join(cells).strip():
                yield number, []
                continue
            cells = cells + padding
            if self._sentences is not None and cells[self._sentences].strip() not in ("", sentence):
                sentence = cells[self._sentences].strip()
                yield number, []
            if cells[self._places[0]].strip():
                yield number, [cells[place] for place in self._places]
            else:
                self.wordless += 1


def _header(head: Sequence[Row], wanted: set[str], source: str) -> tuple[int, list[str]]:
    """How many rows come before the first token, and the names of the columns if a row gives them."""
    for index, (_, cells) in enumerate(head):
        names = list(map(plain_name, cells))
        known = FORM_NAMES.intersection(names) and (ANNOTATION_NAMES.intersection(names) or not index)
        if wanted.issubset(names) if wanted else known:
            return index + 1, names
    sizes = [sum(map(bool, cells)) for _, cells in head]
    usual = Counter(filter(None, sizes)).most_common(1)[0][0] if any(sizes) else 0
    start = next((index for index, size in enumerate(sizes) if size >= min(usual, 2)), 0)
    first, later = head[start][1] if head else [], [cells[:1] for _, cells in head[start + 1 :] if any(cells)]
    if wanted:
        raise OptionError(f"{source} has no row with the names {', '.join(sorted(wanted))}; it has {', '.join(first)}")
    if "".join(first).isascii() and any(map(str.islower, "".join(first[1:]))) and later and not str(later).isascii():
        cause = f"{', '.join(first)} may be a header; give --columns by name if it is, or else by number"
        raise InputError(cause, source, head[start][0])
    return start, []


def text_tables(block: Block) -> Iterator[Table]:
    """A line is a sentence, and spaces part its tokens."""
    lines = enumerate(block.data.decode().split("\n"), block.line)
    return tables_of(chain.from_iterable(_split(number, line) for number, line in lines), ["form"], block.source)


def _split(number: int, line: str) -> list[Row]:
    return [*((number, [form]) for form in line.split()), (number, [])]


def jsonl_tables(block: Block) -> Iterator[Table]:
    """The sentences that `tokenize` or `tag` wrote into each record, or else its text as `text_tables` reads it."""
    records, rows, keys = Records.of(block), list[Row](), list[str]()
    for line, number, text in zip(records.lines, records.numbers, records.texts, strict=True):
        try:
            untagged = [{"tokens": part.split()} for part in text.split("\n")]
            for sentence in json.loads(line).get(SENTENCES, untagged):
                keys = keys or ["tokens", *(key for key in sentence if key != "tokens")]
                columns = [sentence.pop(key) for key in keys]
                if sentence or not all(isinstance(column, list) for column in columns):
                    raise ValueError
                rows += [*((number, list(map(str, cells))) for cells in zip(*columns, strict=True)), (number, [])]
        except (ValueError, LookupError, TypeError, AttributeError):
            cause = f"{SENTENCES!r} must hold objects with the same keys, each a list as long as 'tokens'"
            raise InputError(cause, block.source, number) from None
    return tables_of(rows, ["form", *map(plain_name, keys[1:])], block.source)
