"""Tells a file's format and layout from its first lines."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from urdutools.errors import InputError
from urdutools.formats.registry import format_named
from urdutools.streams.blocks import Layout

HEAD_LINES = 200

_CONLLU_COMMENT = re.compile(rb"# ?(?:sent_id|text|newdoc(?: id)?|newpar(?: id)?|global\.columns) ?(?:=|$)")
_CONLLU_ROW = re.compile(rb"\d+(?:[-.]\d+)?(?:(?:\t[^\t]*){7,}|(?: +\S+){5} +(?:\d+|_)(?: +\S+){3})$")
_JSON = re.compile(rb'\[?\s*\{\s*(?:"|\}$|$)')
_SLASH = re.compile(rb"\S+/[A-Za-z][\w$-]*(?:\s+\S+/[A-Za-z][\w$-]*)*$")
_CSV_ROW = re.compile(rb'(?:"[^\t"]*+"(?:[\t,;]"[^\t"]*+")++|[^\s,;]++(?:[,;][^\t,;]*+){0,8}[,;][A-Z][A-Z$-]*+)$')
_INLINE = re.compile(rb"</[A-Z]+>")
_TAG = re.compile(rb"[A-Z][A-Z0-9_$.+-]*$")
FORM_NAMES = {"word", "words", "token", "tokens", "form", "text", "لفظ", "الفاظ"}
TAG_NAMES = {"tag", "tags", "pos", "upos", "xpos", "label", "labels", "postag", "postags", "ٹیگ"}
ANNOTATION_NAMES = TAG_NAMES | {"lemma", "feats", "ner"}


def sniff(
    head: bytes, source: str, accepted: Sequence[str], wrapped: bool = False, final: bool = True
) -> Layout | None:
    """The layout, in one of the `accepted` formats. None asks for more lines, unless these are `final`."""
    lines = [line.strip(b" \t") for line in head.split(b"\n", HEAD_LINES)[:-1]]
    filled = [line for line in lines if line]
    final = final or len(lines) >= HEAD_LINES
    if not filled and not final:
        return None
    chosen = accepted[0] if len(accepted) == 1 or not filled else _guess(lines, filled, accepted)
    if len(accepted) > 1 and chosen in (None, "text", "columns"):
        _refuse_lookalikes(filled, source)
    if chosen is None:
        if not final:
            return None
        raise InputError("could be running text or columns; say which with --from text or --from columns", source)
    if chosen not in accepted:
        raise InputError(f"looks like {chosen}, but this command reads {' or '.join(accepted)}; see --from", source)
    if chosen in ("columns", "conllu") and filled:
        layout = _table_layout(chosen, lines, filled, tagged="text" not in accepted and len(accepted) > 1)
        if chosen == "columns" and not layout.skip and _has_title(head):
            raise InputError("looks like a title row, as it alone has no tag; remove it or tag it", source, 1)
        return layout
    return Layout(chosen, multiline=format_named(chosen).multiline or (wrapped and chosen == "text"))


def plain_name(name: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", name.lower())


def _guess(lines: list[bytes], filled: list[bytes], accepted: Sequence[str]) -> str | None:
    if _CONLLU_COMMENT.match(filled[0]) or _most(_CONLLU_ROW, [line for line in filled if line[:1] != b"#"]):
        return "conllu"
    if _JSON.match(filled[0]) or _most(_JSON, filled) or b"".join(filled[:2]).startswith(b"[{"):
        return "jsonl"
    if "inline" in accepted and any(map(_INLINE.search, filled)):
        return "inline"
    if _most(_SLASH, [line for line in filled if b"\t" not in line and b"://" not in line], len(filled)):
        return "slash"
    tabbed = [line for line in filled if b"\t" in line]
    words = [line.split() for line in filled]
    if "text" not in accepted:
        return "columns"
    if len(tabbed) > len(filled) / 2:
        long_cells = sum(max(cell.count(b" ") for cell in line.split(b"\t")) > 3 for line in tabbed)
        if long_cells <= len(tabbed) / 10:
            return "columns"
        return None if "columns" in accepted else "text"
    if len(filled) > 1 and _spaced_width(filled) > 1:
        return "columns"
    if "columns" in accepted and len(filled) > 1 and sum(len(row) == 1 for row in words) >= 0.9 * len(filled):
        groups = [len(list(group)) for is_filled, group in groupby(lines, bool) if is_filled]
        has_stop = any(line.decode(errors="replace") in "۔؟!.?" for line in filled)
        return "columns" if has_stop or (len(groups) > 1 and max(groups) > 1) else None
    return "text"


def _refuse_lookalikes(filled: list[bytes], source: str) -> None:
    """Tables that would pass for text or columns, with the wrong thing taken for the words."""
    if len(filled) < 4:
        return
    if _most(_CSV_ROW, filled):
        raise InputError("looks like CSV; read it with: urdu-convert --from csv", source)
    rows = [line.split(b"\t") for line in filled[1:]]
    leading = all(len(row) > 1 and (row[0].isdigit() or _TAG.match(row[0])) for row in rows)
    if leading and sum(not row[1].isascii() and b" " not in row[1] for row in rows) > len(rows) / 2:
        cause = "its words are not in the first column; reorder it with: urdu-convert --from columns --columns 2,..."
        raise InputError(cause, source)


def _has_title(head: bytes) -> bool:
    """A spreadsheet pads its title with tabs, as it does a row that lacks its tag."""
    first, *rest = head.split(b"\n", HEAD_LINES)[:HEAD_LINES]
    padded = re.compile(rb"[^\t]+\t+$").match
    return bool(padded(first)) and len(rest) > 5 and not any(map(padded, rest[2:-1])) and b"\t" in b"".join(rest)


def _most(pattern: re.Pattern[bytes], lines: list[bytes], total: int = 0) -> bool:
    return sum(bool(pattern.match(line[:2000].rstrip())) for line in lines) > (total or len(lines)) / 2


def _spaced_width(filled: list[bytes], tagged: bool = False) -> int:
    """The number of columns if spaces part them: most rows have as many cells, and end in a tag."""
    rows = [line.split() for line in filled]
    width, _ = Counter(map(len, rows)).most_common(1)[0]
    fitting = sum(len(row) == width and (tagged or bool(_TAG.match(row[-1]))) for row in rows)
    return width if fitting >= 0.75 * len(rows) and width <= 6 else 1


def _table_layout(format: str, lines: list[bytes], filled: list[bytes], tagged: bool) -> Layout:
    tabs = Counter(line.count(b"\t") + 1 for line in filled if b"\t" in line)
    if format == "conllu":
        width = 10
    else:
        width = tabs.most_common(1)[0][0] if tabs.total() > len(filled) / 2 else _spaced_width(filled, tagged)
    tags = frozenset(line.split()[-1] for line in filled[1:] if line.split())
    for number, line in enumerate(lines[:5]):
        names = tuple(map(plain_name, line.decode(errors="replace").split("\t" if b"\t" in line else None)))
        if len(names) == width > 1 and names[0] in {"id", *FORM_NAMES} and ANNOTATION_NAMES.intersection(names[1:]):
            return Layout(format, multiline=True, width=width, header=names, skip=number + 1, tags=tags)
    return Layout(format, multiline=True, width=width, tags=tags)
