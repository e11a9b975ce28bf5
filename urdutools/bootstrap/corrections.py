"""Reads a batch that a person has corrected, and finds what is wrong with it."""

from collections.abc import Collection, Iterator, Sequence
from difflib import SequenceMatcher, get_close_matches

from urdutools.errors import InputError
from urdutools.formats.cells import as_typed
from urdutools.streams.reader import read_lines

DOUBT = "?"
_MOST_QUOTED = 60  # Characters of changed text in a message, which keeps it to a line.


def read_corrections(
    path: str, forms: Sequence[str], tags: Collection[str], encoding: str
) -> tuple[list[str], list[InputError]]:
    """The tags of a file that should hold these forms, and its faults in the order of their lines."""
    known_forms = set(forms)
    line_numbers = []
    found_forms = []
    labels = []
    faults = []
    for number, line in read_lines(path, encoding):
        form, tag = _row(line, known_forms, tags)
        line_numbers.append(number)
        found_forms.append(form)
        labels.append(tag)
        later_cells = map(str.strip, line.split("\t")[2:])
        if others := [cell for cell in later_cells if cell in tags and cell not in (tag, DOUBT)]:
            faults.append(InputError(f"{others[0]} stands after {tag}; keep one tag, in column 2", path, number))
        if tag not in tags:
            hint = "".join(f"; is it {near}?" for near in get_close_matches(tag.upper(), list(tags), 1))
            faults.append(InputError(f"the tag {tag!r} is not in tags.txt{hint}" if tag else "no tag", path, number))
    line_numbers.append(max(line_numbers, default=0) + 1)  # For forms that are lost at the end.
    for token, change in _changes(forms, found_forms):
        faults.append(InputError(f"{change}; change only tags", path, line_numbers[token]))
    return labels, sorted(faults, key=lambda fault: fault.line)


def _changes(forms: Sequence[str], found: list[str]) -> Iterator[tuple[int, str]]:
    """Each place in `found` where it departs from `forms`, and how."""
    if found == list(forms):
        return
    matcher = SequenceMatcher(None, forms, found, autojunk=False)
    for kind, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        old = " ".join(forms[old_start:old_end])[:_MOST_QUOTED]
        new = " ".join(found[new_start:new_end])[:_MOST_QUOTED]
        if kind == "replace":
            yield new_start, f"{old!r} was changed to {new!r}"
        elif kind == "delete":
            yield new_start, f"{old!r} is lost"
        elif kind == "insert":
            yield new_start, f"{new!r} was added"


def _row(line: str, forms: Collection[str], tags: Collection[str]) -> tuple[str, str]:
    """A form and its tag, whether tabs or spaces part them and whether or not a spreadsheet has been at them."""
    cells = [cell.strip() for cell in line.split("\t") if cell.strip()] if "\t" in line else [line]
    if len(cells) > 1 and cells[-1] == DOUBT and (len(cells) > 2 or DOUBT not in tags):
        cells.pop()
    if len(cells) == 1 and cells[0] not in forms:
        cells = cells[0].removesuffix(f" {DOUBT}").rsplit(None, 1)
    tag = "".join(cells[1:2]).removesuffix(f" {DOUBT}").strip()
    return _unguarded(cells[0], forms), _unguarded(tag, tags)


def _unguarded(cell: str, known: Collection[str]) -> str:
    """The cell without the quotes or the guard against formulas, if that makes it a known value."""
    quoted = len(cell) > 2 and cell[0] == cell[-1] == '"'
    bare = cell[1:-1].replace('""', '"') if quoted else cell
    return next((text for text in (as_typed(bare), bare, cell) if text in known), cell)
