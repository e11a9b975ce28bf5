"""Reads a batch that a person has corrected, and finds what is wrong with it."""

from collections.abc import Collection, Sequence
from difflib import SequenceMatcher, get_close_matches

from urdutools.errors import InputError
from urdutools.formats.cells import as_typed
from urdutools.streams.reader import read_lines

DOUBT = "?"


def read_proof(
    path: str, forms: Sequence[str], tags: Collection[str], encoding: str
) -> tuple[list[str], list[InputError]]:
    """The tags of a file that should hold these forms, and its faults in the order of their lines."""
    known, faults = set(forms), []
    numbers, found, labels = list[int](), list[str](), list[str]()
    for number, line in read_lines(path, encoding):
        form, tag = _row(line, known, tags)
        numbers.append(number)
        found.append(form)
        labels.append(tag)
        if tag not in tags:
            hint = "".join(f"; is it {near}?" for near in get_close_matches(tag.upper(), list(tags), 1))
            faults.append(InputError(f"the tag {tag!r} is not in tags.txt{hint}" if tag else "no tag", path, number))
    changes = [] if found == list(forms) else SequenceMatcher(None, forms, found, autojunk=False).get_opcodes()
    for kind, start, end, first, last in changes:
        old, new = (repr(" ".join(part)[:60]) for part in (forms[start:end], found[first:last]))
        causes = {"replace": f"{old} was changed to {new}", "delete": f"{old} is lost", "insert": f"{new} was added"}
        if kind != "equal":
            line_number = numbers[first] if first < len(numbers) else max(numbers, default=0) + 1
            faults.append(InputError(f"{causes[kind]}; change only tags", path, line_number))
    return labels, sorted(faults, key=lambda fault: fault.line)


def _row(line: str, forms: Collection[str], tags: Collection[str]) -> tuple[str, str]:
    """A form and its tag, whether tabs or spaces part them and whether or not a spreadsheet has been at them."""
    cells = [cell.strip() for cell in line.split("\t") if cell.strip()] if "\t" in line else [line]
    if len(cells) > 1 and cells[-1] == DOUBT and (len(cells) > 2 or DOUBT not in tags):
        cells.pop()
    if len(cells) == 1 and cells[0] not in forms:
        cells = cells[0].removesuffix(f" {DOUBT}").rsplit(None, 1)
    form, tag = cells[0], "".join(cells[1:2]).removesuffix(f" {DOUBT}").strip()
    return _unguarded(form, forms), _unguarded(tag, tags)


def _unguarded(cell: str, known: Collection[str]) -> str:
    bare = cell[1:-1].replace('""', '"') if len(cell) > 2 and cell[0] == cell[-1] == '"' else cell
    return next((text for text in (as_typed(bare), bare, cell) if text in known), cell)
