"""Tells a file's format and layout from its name and its first lines, however fast or slowly they come."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from urdutools.errors import InputError
from urdutools.formats.checks import CONLLU_ROW, refuse_lookalikes, refuse_markup
from urdutools.formats.headers import TAG, with_header
from urdutools.formats.registry import Reads, format_named, format_of_path
from urdutools.streams.blocks import DOCUMENT_START, Layout

HEAD_LINES = 200
_LINE_BYTES = 2000  # So much of a line shows what it is, and bounds the work of the patterns.

_CONLLU = re.compile(r"# ?(?:sent_id|text|new(?:doc|par)(?: id)?|global\.columns) ?(?:=|$)|" + CONLLU_ROW.pattern, re.A)
_JSON = re.compile(r'\[?\s*\{\s*(?:"|\}$|$)')
_SLASH = re.compile(r"(?!.*(?:\t|://))\S+/[A-Za-z][!-~]*(?:\s+\S+/[A-Za-z][!-~]*)*$")
# No other format opens so: three words with the last not in ASCII, or two and a stop.
_PROSE = re.compile(r"(?![#{\[]|.*(?:\t|</))(?:\S+ +\S+ .*[^\0-\x7f]|\S+ .*\w[.!?۔؟])$")
_INLINE = re.compile("</[A-Z]+>")
_STOPS = frozenset("۔؟!.?")
_MOST_SPACED_COLUMNS = 6
_CONLLU_WIDTH = 10
_MOST_SPACES_IN_ROW = 1  # In most rows of tokens. A row with more holds a phrase.
_MIN_ONE_WORD_SHARE = 0.9  # Of the rows of a list of tokens. A few forms hold a space.
_MIN_REGULAR_SHARE = 0.75  # Of rows parted by spaces. A form with a space of its own makes its row wider.


def sniff(head: bytes, source: str, accepted: Sequence[str], wrapped: bool, final: bool) -> Layout | None:
    """The layout, in one of the `accepted` formats. None asks for more lines, unless these are `final`."""
    whole_lines = [line[:_LINE_BYTES].decode(errors="ignore") for line in head.split(b"\n", HEAD_LINES)[:-1]]
    lines = ["" if line.startswith(DOCUMENT_START.decode()) else line.strip(" \t") for line in whole_lines]
    first = next(filter(None, lines), "")
    guessed = len(accepted) > 1
    chosen = _evident(first, source, accepted) if guessed else accepted[0]
    if (
        guessed
        and "text" in accepted
        and chosen in (None, "text")
        and not ("inline" in accepted and _INLINE.search(first))
    ):
        refuse_markup(list(filter(None, lines)), source)
    sentence_end = _regular_sentence_end(lines)
    lines = lines[:sentence_end]
    rows = list(filter(None, lines))
    # The width of columns, and any header, take more than one line to tell.
    settled = chosen not in (None, "columns", "conllu") or _CONLLU.match(first)
    if not (settled or sentence_end or final or len(lines) >= HEAD_LINES):
        return None
    if guessed and rows and not settled:
        chosen = _guess(lines, rows, accepted, named=chosen)
        if chosen in (None, "text", "columns"):
            refuse_lookalikes(rows, source, as_columns=chosen == "columns")
        if chosen is None:
            remedy = "say which with --from text or --from columns, or name a column of texts with --field"
            raise InputError(f"could be running text or columns; {remedy}", source)
    chosen = chosen or accepted[0]
    if chosen not in accepted:
        raise InputError(f"looks like {chosen}, but this command reads {' or '.join(accepted)}; see --from", source)
    layout = Layout(chosen, format_named(chosen).multiline or (wrapped and chosen == "text"), guessed=guessed)
    if chosen in ("columns", "conllu") and rows:
        width = _CONLLU_WIDTH if chosen == "conllu" else _width(rows, tagged=guessed and "text" not in accepted)
        return with_header(layout, width, whole_lines[:sentence_end], source)
    return layout


def _evident(first: str, source: str, accepted: Sequence[str]) -> str | None:
    """The format, if the first line or the file's ending shows it."""
    if _CONLLU.match(first):
        return "conllu"
    if _JSON.match(first) and first != "{":
        return "jsonl"
    named = format_of_path(source)
    if named and named.reads & Reads.SHEET:
        as_lines = ", or as lines with --from text" if "text" in accepted else " first"
        raise InputError(f"is {named.name.upper()}; read it with urdu-convert{as_lines}", source)
    if named and named.reads:
        return named.name
    return "text" if "text" in accepted and "inline" not in accepted and _PROSE.match(first) else None


def _regular_sentence_end(lines: list[str]) -> int | None:
    """Where the first sentence ends, if its rows are so alike that no more need be awaited."""
    start = next((index for index, line in enumerate(lines) if line), 0)
    end = lines.index("", start) if "" in lines[start:] else start
    rows = lines[start:end]
    alike = len(rows) > 1 and len({row.count("\t") for row in rows}) == 1 and " " not in "".join(rows)
    return end + 1 if alike and ("\t" in rows[0] or rows[-1] in _STOPS) else None


def _guess(lines: list[str], rows: list[str], accepted: Sequence[str], named: str | None) -> str | None:
    """None if it could be text or columns. `named` is the format that the file's ending shows."""
    if _most([CONLLU_ROW.match(row) for row in rows if not row.startswith("#")]):
        return "conllu"
    if named:
        return named
    if _most([_JSON.match(row) for row in rows]) or "".join(rows[:2]).startswith(("[{", '{"')):
        return "jsonl"
    if "inline" in accepted and _INLINE.search("".join(rows)):
        return "inline"
    if _most([_SLASH.match(row) for row in rows]):
        return "slash"
    if "text" not in accepted:
        return "columns"
    unsure = None if "columns" in accepted else "text"
    if _most(["\t" in row for row in rows]):
        # Tags are in ASCII. A table without them is as likely a glossary or a dialogue.
        tagged = _most([any(cell.isascii() for cell in row.split("\t")[1:]) for row in rows])
        short = _most([row.count(" ") <= _MOST_SPACES_IN_ROW for row in rows])
        return "columns" if tagged and (short or not unsure) else unsure
    if len(rows) > 1 and _width(rows, tagged=False) > 1:
        if _most(["".join(row.split()[1:]).isascii() for row in rows]):
            return "columns"
        # A second word could be a lemma, but more are a sentence.
        return unsure if _most(["".join(row.split()[2:]).isascii() for row in rows]) else "text"
    if not unsure and len(rows) > 1 and sum(" " not in row for row in rows) >= _MIN_ONE_WORD_SHARE * len(rows):
        sizes = [len(list(group)) for filled, group in groupby(lines, bool) if filled]
        return "columns" if _STOPS.intersection(rows) or (len(sizes) > 1 and max(sizes) > 1) else None
    return "text"


def _most(findings: Sequence[object]) -> bool:
    return sum(map(bool, findings)) > len(findings) / 2


def _width(rows: list[str], tagged: bool) -> int:
    """The usual number of cells. Spaces part them only if most rows have as many, and end in a tag."""
    tabbed = Counter(row.count("\t") + 1 for row in rows if "\t" in row)
    if tabbed.total() > len(rows) / 2:
        return tabbed.most_common(1)[0][0]
    cells = [row.split() for row in rows]
    width, _ = Counter(map(len, cells)).most_common(1)[0]
    fitting = sum(len(row) == width and (tagged or any(map(TAG.match, row[-1:]))) for row in cells)
    return width if fitting >= _MIN_REGULAR_SHARE * len(rows) and 0 < width <= _MOST_SPACED_COLUMNS else 1
