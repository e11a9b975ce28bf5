"""Stops at input that is not in the format that it was taken for."""

import re

import numpy as np

from urdutools.arrays.pieces import Pieces
from urdutools.arrays.types import Index
from urdutools.errors import InputError
from urdutools.formats.headers import TAG
from urdutools.formats.registry import ending_of
from urdutools.streams.blocks import Block

CONLLU_ROW = re.compile(r"\d+(?:[-.]\d+)?(?:(?:\t[^\t]*){7,}|(?: +\S+){5} +(?:\d+|_)(?: +\S+){3})$", re.ASCII)

_CSV_ROW = re.compile(r'(?:"[^\t"]*+"(?:[\t,;]"[^\t"]*+")++|[^\s,;]++(?:[,;][^\t,;]*+){0,8}[,;][A-Z][A-Z$-]*+)$')
_CSV_NAME = r'"?[A-Za-z_][\w .:-]{0,40}+"?'
_CSV_HEADER = re.compile(rf"(?:{_CSV_NAME})?([,;]){_CSV_NAME}(?:\1{_CSV_NAME})*+\1?$", re.ASCII)
_OTHER_PAIRS = re.compile(r"[^\s_|]++([_|])[A-Z][A-Z$-]*+(?: ++[^\s_|]++\1[A-Z][A-Z$-]*+)++$")
_TAGGED_ROW = re.compile(rb"\n(?:[^\s]++(?:\t[^\s]++)*\t[A-Z][A-Z$-]*+|\d++(?:\t[^\t\n]++){9})(?=\n)")
_COMMENT = re.compile("# [a-z]")
_COLUMNS_COMMENT = re.compile(rb"# ?global\.columns ?=(.*)")
_CONLLU_COLUMNS = b"ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC".split()
_MOST_FORM_WORDS = 4  # The longest forms in MM-POST.
_STOPS = ("۔", "؟", "!")
_NOT_TOKENS = "give --from text for running text, or --from columns if each row is one token"
_NOT_TOKENS += ", or --field for a column of texts"

_HTML_TAGS = "html|head|body|meta|title|div|span|p|br|h[1-6]|ul|table|article|section|script|style"
# The endings of each kind of markup, and how it opens. A bare <s> or <unk> opens tokenized text.
_MARKUP = {
    "HTML": ((".html", ".htm", ".xhtml"), rf"<(?:!doctype html|!--|(?:{_HTML_TAGS})[\s/>])"),
    "XML": ((".xml", ".tmx", ".tei"), r"""<(?:\?xml|!doctype|[\w:-]+\s+[\w:-]+\s*=\s*["']|[\w:-]+>\s*<[a-z])"""),
    "a JSON array": ((), r'\[\s*"(?:[^"\\]|\\.)*+"\s*(?:,\s*(?:"|$)|\]\s*$)'),
    "a web archive": ((".warc", ".wet"), r"WARC/\d"),
    "subtitles": ((".srt", ".vtt", ".ass", ".ssa"), r"WEBVTT|\[Script Info]|\d+\n\d+:\d\d:\d\d[,.]\d+ *-->"),
}


def refuse_markup(lines: list[str], source: str) -> None:
    """Given a file's first lines that hold anything. Its markup would be tagged as words."""
    opening = "\n".join(lines[:2])
    for kind, (endings, pattern) in _MARKUP.items():
        if ending_of(source) in endings or (opening[:1].isascii() and re.match(pattern, opening, re.I | re.A)):
            raise InputError(f"is {kind}; extract its text first, or give --from text to take the markup too", source)


def refuse_lookalikes(lines: list[str], source: str, as_columns: bool) -> None:
    """First lines that would pass for text or columns, with the wrong thing taken for the words."""
    half = max(len(lines) / 2, 1)
    header = _CSV_HEADER.match(lines[0])
    has_header = header is not None and sum(header[1] in line for line in lines) > half
    if has_header or sum(bool(_CSV_ROW.match(line)) for line in lines) > half:
        remedy = "for documents give --from csv, for tokens: urdu-convert --from csv, and for prose --from text"
        raise InputError(f"looks like CSV; {remedy}", source)
    marks = [pairs[1] for pairs in map(_OTHER_PAIRS.match, lines) if pairs]
    if len(marks) > len(lines) / 2:
        raise InputError(f"has pairs of word{marks[0]}TAG; write them as word/TAG, or give --from text", source)
    rows = [[cell.strip() for cell in line.split("\t")] for line in lines]
    phrases = sum(len(row) > 1 and any(" " in cell and not cell.isascii() for cell in row) for row in rows)
    if as_columns and phrases > half:
        raise InputError(f"most of its rows hold several words; {_NOT_TOKENS}", source)
    body = rows[1:]  # The first may be a header.
    leading = all(len(row) > 1 and (row[0].isdigit() or TAG.match(row[0])) for row in body)
    if leading and sum(not row[1].isascii() and " " not in row[1] for row in body) > max(len(body) / 2, 1):
        cause = "its words are not in the first column; reorder it with: urdu-convert --from columns --columns 2,..."
        raise InputError(cause, source)


def check_format(block: Block) -> None:
    """A file may change part of the way through, as when several are joined by cat."""
    data = block.data
    if block.layout.format == "conllu" and b"global.columns" in data:
        for comment in _COLUMNS_COMMENT.finditer(data):
            if comment[1].upper().split() != _CONLLU_COLUMNS:
                cause = "CoNLL-U Plus with other columns than the usual ten cannot be read; put them in that order"
                raise block.error(cause, data.count(b"\n", 0, comment.start()))
    may_hold_rows = block.layout.format == "text" and block.layout.guessed and b"\t" in data
    if may_hold_rows and (row := _TAGGED_ROW.search(b"\n" + data)):
        cause = "a row of columns follows running text; remove a title, part the two, or give --from text"
        raise block.error(cause, data.count(b"\n", 0, row.start()))


def check_forms(forms: Pieces, block: Block, line_indices: Index, remedy: str = _NOT_TOKENS) -> None:
    """A form may hold spaces, but not a sentence or a comment."""
    if b" " not in block.data or not len(forms.starts):
        return
    array = np.frombuffer(block.data, np.uint8)
    spaces = (array == ord(" ")).nonzero()[0]
    owners = forms.starts.searchsorted(spaces, "right") - 1
    owners = owners[(owners >= 0) & (spaces < forms.ends.take(owners))]
    spaced, counts = np.unique(owners, return_counts=True)
    may_end = np.isin(array.take(forms.ends.take(spaced) - 1), [stop.encode()[-1] for stop in _STOPS])
    may_be_comment = array.take(forms.starts.take(spaced)) == ord("#")
    suspects = spaced[may_end | may_be_comment | (counts >= _MOST_FORM_WORDS)]
    for token, form in zip(suspects.tolist(), forms.take(suspects).list(), strict=True):
        text = form.decode(errors="replace")
        if _COMMENT.match(text):
            cause = "a comment stands in place of a token; remove such rows, or give --from columns if it is one"
            raise block.error(cause, line_indices[token])
        if len(text.split()) > _MOST_FORM_WORDS or _ends_sentence(text):
            raise block.error(f"a sentence stands in place of a token; {remedy}", line_indices[token])


def _ends_sentence(text: str) -> bool:
    """It has a word and then its only stop. Initials have a stop after each letter."""
    return text.endswith(_STOPS) and text.count("۔") <= 1 and text[-2].isalpha()
