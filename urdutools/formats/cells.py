"""Keeps text that goes into a spreadsheet from being run as a formula."""

import re

# Apostrophes count too, so that the guard can always be told from the text.
_ACTIVE = re.compile(r"'*[=+\-@\t\r]")


def inert(cell: str) -> str:
    return f"'{cell}" if _ACTIVE.match(cell) else cell


def as_typed(cell: str) -> str:
    """Undoes `inert`."""
    return cell[1:] if cell.startswith("'") and _ACTIVE.match(cell) else cell
