"""Feature templates in the style of CRF++, and the hashing that both training and decoding use."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from urdutools.arrays.hashing import hash_strings, mix
from urdutools.arrays.types import Array, Codes
from urdutools.errors import InputError

MAX_OFFSET = 8
MAX_TEMPLATES = 500
_MAX_MACROS = 2 * MAX_OFFSET + 1  # In one template: enough to read every token within reach.
_QUOTED_CHARACTERS = 40  # Enough to recognise a bad line in a message.

_MACRO = re.compile(r"%([a-z][a-z0-9]*)\[\s*([-+]?[0-9]{1,9})\s*,\s*([0-9]{1,3})\s*\]")


class Cell(NamedTuple):
    """One macro: an attribute of the token `offset` rows away, in column `column`."""

    attribute: str
    offset: int
    column: int


class Template(NamedTuple):
    text: str
    cells: tuple[Cell, ...]

    @property
    def place(self) -> tuple[int, int] | None:
        """The (column, offset) of the one token that it reads, or None if it reads several."""
        places = {(cell.column, cell.offset) for cell in self.cells} or {(0, 0)}
        return places.pop() if len(places) == 1 else None


def parse_templates(lines: Iterable[tuple[int, str]], source: str = "") -> list[Template]:
    """Templates from numbered lines. Tag transitions are always learnt, so a bare `B` changes nothing."""
    templates = []
    for number, line in lines:
        line = line.strip()
        if not line or line.startswith("#") or re.fullmatch(r"B[^%]*", line):
            continue
        cells = tuple(Cell(name, int(offset), int(column)) for name, offset, column in _MACRO.findall(line))
        if line.startswith("B"):
            raise InputError("a B template cannot hold macros; make it a U template", source, number)
        if not line.startswith("U") or "%" in _MACRO.sub("", line):
            raise InputError(
                f"{line[:_QUOTED_CHARACTERS]!r} is not a template; write it like U01:%x[-1,0]/%x[0,0]", source, number
            )
        if any(abs(cell.offset) > MAX_OFFSET for cell in cells) or len(cells) > _MAX_MACROS:
            raise InputError(f"a template can look at most {MAX_OFFSET} tokens each way", source, number)
        templates.append(Template(line, cells))
    if not 0 < len(templates) <= MAX_TEMPLATES:
        raise InputError(f"needs from 1 to {MAX_TEMPLATES} templates, such as U01:%x[0,0]", source)
    return templates


class Hasher:
    """Turns the values that some templates read into feature hashes."""

    def __init__(self, templates: Sequence[Template]) -> None:
        self.templates = templates
        # As in CRF++, templates that differ only in where they look share their features.
        self._seeds = hash_strings([_MACRO.sub(r"%\1", template.text) for template in templates])
        # Round n mixes in the nth cell of each template that has so many. It lists those templates' rows.
        most_cells = max((len(template.cells) for template in templates), default=0)
        self._rounds = [
            [row for row, template in enumerate(templates) if len(template.cells) > cell_number]
            for cell_number in range(most_cells)
        ]

    def __call__(self, values: Callable[[Cell], Array], size: int) -> Codes:
        """hashes: (templates, size), from each cell's `size` values."""
        hashes = self._seeds.repeat(size).reshape(len(self._seeds), size)
        for cell_number, rows in enumerate(self._rounds):
            cell_values = np.array([values(self.templates[row].cells[cell_number]) for row in rows], np.uint64)
            if len(rows) == len(hashes):
                hashes = mix(hashes, cell_values)
            else:
                hashes[rows] = mix(hashes[rows], cell_values)
        return hashes
