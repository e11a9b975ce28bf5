"""Writes CoNLL-U: new sentences from running text, or new values into rows that were read."""

import re
from collections.abc import Sequence

import numpy as np

from urdutools.arrays.pieces import Coded, Column, Pieces, Sparse, join, splice, where, windows
from urdutools.arrays.types import Index, Mask
from urdutools.formats.table import CONLLU_FIELDS, Table
from urdutools.tokens import Annotation, MendedTokens, Tokens

CORRECT_FORM = "CorrectForm"

_MISC = CONLLU_FIELDS.index("misc")
# Readers differ on which of these end a line, so none may stand in a comment.
_BREAKS = "\n\r\v\f\x1c\x1d\x1e\x85\N{LINE SEPARATOR}\N{PARAGRAPH SEPARATOR}"
_ESCAPES = {"\\": r"\\", " ": r"\s", "\t": r"\t", "|": r"\p", "\n": r"\n", "\r": r"\r"}
_UNSAFE_IN_MISC = re.compile(r"[\\|\s]")
_NEWDOC = re.compile(rb"^# ?newdoc\b", re.MULTILINE)
_TEXT_COMMENT = re.compile(rb"# ?text ?= ?")


def one_line(text: str) -> str:
    return re.sub(f"[{_BREAKS}]", " ", text)


def id_part(path: str) -> str:
    """A path as part of a sentence id, which can hold no space or slash."""
    safe = (c if c.isprintable() and c not in " %:" else f"%{ord(c):02X}" for c in path)
    return "".join(safe).replace("/", ":")


def escape(value: bytes) -> bytes:
    """A value as MISC can hold it, by the escapes that UD defines for SpacesAfter."""
    return _UNSAFE_IN_MISC.sub(lambda match: _ESCAPES.get(match[0], f"\\u{ord(match[0]):04X}"), value.decode()).encode()


def write_sentences(tokens: Tokens, annotations: Sequence[Annotation], comments: Pieces) -> bytes:
    """CoNLL-U for tokens that lie in running text. `comments` leads up to each text, `# text = ` included."""
    if not len(tokens):
        return b""
    firsts, lasts = tokens.bounds[:-1], tokens.bounds[1:] - 1
    spacing, odd = _spacing(tokens)
    spaced = np.array(sorted(set(lasts.searchsorted(odd).tolist())), np.intp)
    lines = [one_line(text.decode()).encode() for text in tokens.texts.take(spaced).list()]
    heads = Sparse(comments, firsts), Sparse(tokens.texts.replaced(spaced, Pieces.of(lines)), firsts)
    ids = Coded([b"", b"\n1\t", *(b"%d\t" % number for number in range(2, tokens.sizes.max() + 1))], tokens.positions)
    values = {annotation.field: annotation.values for annotation in annotations}
    cells: list[Column] = []
    for field in CONLLU_FIELDS[2:_MISC]:
        cells += [b"\t", values.get(field, b"_")]
    misc = _misc([spacing, *_corrections(tokens), *annotations], None)
    return join(*heads, ids, tokens.spans, *cells, b"\t", *misc, where(tokens.last, b"\n\n", b"\n"))


def annotate(table: Table, annotations: Sequence[Annotation]) -> bytes:
    """The table with its annotated fields replaced and everything else as it was."""
    if keys := [a.field.encode() for a in annotations if a.field not in CONLLU_FIELDS]:
        table = _without_misc(table, keys)
    edits: list[tuple[Index, Index, list[Column]]] = []
    values = {annotation.field: annotation.values for annotation in annotations}
    previous = -2
    for index, field in enumerate(CONLLU_FIELDS):
        if field in values or (index == _MISC and keys):
            cells = table.cells(index)
            new: list[Column] = _misc(annotations, cells) if index == _MISC else [values[field]]
            if index == previous + 1:
                edits[-1] = (edits[-1][0], cells.ends, [*edits[-1][2], b"\t", *new])
            else:
                edits.append((cells.starts, cells.ends, new))
            previous = index
    return splice(table.data, *edits) if edits else table.data


def text_comments(table: Table) -> tuple[Index, Pieces]:
    """The sentences that have a `# text` comment, and the text of each."""
    lines = table.lines()
    comments = (np.frombuffer(table.data, np.uint8).take(lines.starts) == ord("#")).nonzero()[0]
    matches = [_TEXT_COMMENT.match(table.data, start) for start in lines.starts.take(comments).tolist()]
    starts = np.array([match.end() if match else 0 for match in matches], np.intp)
    sentences = table.rows.take(table.bounds[:-1]).searchsorted(comments)
    found = (starts > 0) & (sentences < len(table.sizes))
    return sentences[found], Pieces(table.data, starts[found], lines.ends[comments[found]] - starts[found])


def opens_document(table: Table, new_file: bool) -> Mask:
    """Whether each sentence has a `# newdoc` comment or is the first of its file."""
    opens = np.zeros(len(table.sizes) + 1, bool)
    comments = [match.start() for match in _NEWDOC.finditer(table.data)] if table.conllu else []
    opens[table.starts.take(table.bounds[:-1]).searchsorted(comments)] = True
    opens[0] |= new_file
    return opens[:-1]


def _corrections(tokens: Tokens) -> list[Annotation]:
    if not isinstance(tokens, MendedTokens) or not len(tokens.mended):
        return []
    pairs = zip(tokens.mended_forms.list(), tokens.spans.take(tokens.mended).list(), strict=True)
    values = {b"": 0}
    ids = np.zeros(len(tokens), np.intp)
    ids[tokens.mended] = [values.setdefault(form if form != span else b"", len(values)) for form, span in pairs]
    return [Annotation(CORRECT_FORM, Coded(list(values), ids))]


def _spacing(tokens: Tokens) -> tuple[Annotation, Index]:
    """What follows each token where it is not one space, and the tokens that odd white space follows."""
    gaps = np.append(tokens.starts[1:] - tokens.ends[:-1], 1)
    after = np.frombuffer(tokens.data, np.uint8).take(tokens.ends, mode="clip")
    odd = (((gaps > 1) | ((gaps == 1) & (after != ord(" ")))) & ~tokens.last).nonzero()[0]
    ids = (gaps == 0).astype(np.intp)
    values = {b"": 0, b"SpaceAfter=No": 1}
    spaces = Pieces(tokens.data, tokens.ends.take(odd), gaps.take(odd)).list()
    codes = {space: values.setdefault(b"SpacesAfter=" + escape(space), len(values)) for space in dict.fromkeys(spaces)}
    ids[odd] = [codes[space] for space in spaces]
    return Annotation("", Coded(list(values), ids)), odd


def _misc(annotations: Sequence[Annotation], existing: Pieces | None) -> list[Column]:
    """The columns that spell MISC: what was there, then each annotation that has no field of its own."""
    columns: list[Column] = []
    said: Mask | None = None
    if existing is not None:
        said = (existing.lengths > 1) | (windows(existing.data, "u1").take(existing.starts) != ord("_"))
        columns.append(existing.only(said))
    items = [annotation for annotation in annotations if annotation.field not in CONLLU_FIELDS]
    for item in items:
        key = item.field.encode() + b"=" if item.field else b""
        new: list[Column]
        if isinstance(item.values, Coded):
            texts = [b"" if v == item.blank else key + escape(v) if key else v for v in item.values.values]
            present = np.array(list(map(bool, texts))).take(item.values.ids)
            if said is None and len(items) == 1:
                return [Coded([text or b"_" for text in texts], item.values.ids)]
            new = [Coded(texts, item.values.ids)]
        else:
            present = item.values.lengths > 0
            new = [where(present, key), item.values]
        columns += new if said is None else [where(said & present, b"|"), *new]
        said = present if said is None else said | present
    assert said is not None
    return [*columns, where(~said, b"_")]


def _without_misc(table: Table, keys: list[bytes]) -> Table:
    """Drops an earlier run's values, so that a key is never there twice."""
    prefixes = tuple(key + b"=" for key in keys)
    if not any(prefix in table.data for prefix in prefixes):
        return table
    cells = table.cells(_MISC)
    old = cells.list()
    new = {cell: b"|".join(i for i in cell.split(b"|") if not i.startswith(prefixes)) or b"_" for cell in set(old)}
    return table.rewritten(splice(table.data, (cells.starts, cells.ends, [Pieces.of([new[cell] for cell in old])])))
