"""CoNLL-U. It is written as new sentences from running text, or as new values in rows that were read."""

import re
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from urdutools.arrays.fusing import fused
from urdutools.arrays.pieces import Coded, Column, Pieces, Sparse, join, numerals, splice, weave, where
from urdutools.arrays.types import Index, Mask
from urdutools.arrays.vocabulary import coded
from urdutools.formats.documents import Origin
from urdutools.formats.misc import MISC, confidence_key, escape, misc_columns, without_keys
from urdutools.formats.table import CONLLU_FIELDS, Table, parse_rows
from urdutools.formats.text import as_text
from urdutools.streams.blocks import Block
from urdutools.tokens import Annotation, MendedTokens, Tokens

TYPED = "Typed"  # The key of MISC that keeps a mended word as it was typed.
ANNOTATION_FIELDS = CONLLU_FIELDS[2:MISC]  # Those between the form and MISC.

# Readers differ on which of these end a line, so none may stand in a comment.
_BREAKS = "\n\r\v\f\x1c\x1d\x1e\x85\N{LINE SEPARATOR}\N{PARAGRAPH SEPARATOR}"
_NEWDOC = re.compile(rb"^# ?newdoc\b", re.MULTILINE)
_NOT_IN_KEY = re.compile(r"[\s=]")
_TEXT_COMMENT = re.compile(rb"# ?text ?= ?")


class _Edit(NamedTuple):
    """For each token, a range of its row and what takes its place."""

    starts: Index
    ends: Index
    columns: list[Column]


def read_table(block: Block) -> Table:
    return parse_rows(block)


def text_comments(table: Table) -> tuple[Index, Pieces]:
    """The sentences that have a `# text` comment, and the text of each."""
    lines = table.lines()
    comments = (table.grid.first_bytes == ord("#")).nonzero()[0]
    matches = [_TEXT_COMMENT.match(table.data, start) for start in lines.starts.take(comments).tolist()]
    starts = np.array([match.end() if match else 0 for match in matches], np.intp)
    first_rows = table.rows.take(table.bounds[:-1])
    sentences = first_rows.searchsorted(comments)
    found = (starts > 0) & (sentences < len(first_rows))
    return sentences[found], Pieces(table.data, starts[found], lines.ends[comments[found]] - starts[found])


def opens_document(table: Table, new_file: bool) -> Mask:
    """Whether each sentence has a `# newdoc` comment, follows -DOCSTART-, or is the first of its file."""
    opens = np.zeros(len(table.sizes) + 1, bool)  # The spare place is for a comment after the last sentence.
    comments = [match.start() for match in _NEWDOC.finditer(table.data)] if table.conllu else []
    opens[table.starts.take(table.bounds[:-1]).searchsorted(comments)] = True
    opens[table.document_starts()] = True
    opens[0] |= new_file
    return opens[:-1]


def id_part(path: str) -> str:
    """A path as part of a sentence id, which can hold no space or slash."""
    safe = (c if c.isprintable() and c not in " %:" else f"%{ord(c):02X}" for c in path)
    return "".join(safe).replace("/", ":")


def write(tokens: Tokens, origin: Origin) -> bytes:
    if not isinstance(tokens, Table):
        return _new_sentences(tokens, origin)
    if tokens.conllu:
        return _annotated(tokens)
    text = as_text(tokens)
    # The table's own columns are kept in MISC.
    text.annotations += [Annotation(f"Column{n + 1}", coded(tokens.column(n))) for n in range(1, tokens.width)]
    return _new_sentences(text, replace(origin, document_starts=tokens.document_starts()))


def _annotated(table: Table) -> bytes:
    """The table with its annotated fields replaced, and everything else as it was."""
    values = _field_values(table)
    items = _misc_items(table)
    # A confidence goes with the tag that it rated.
    table = without_keys(table, [*(item.field for item in items), *map(confidence_key, values)])
    new: dict[int, list[Column]] = {cell: [values[name]] for cell, name in enumerate(CONLLU_FIELDS) if name in values}
    if items or MISC in new:
        new[MISC] = misc_columns(items, table.cells(MISC))

    edits: list[_Edit] = []
    for cell, columns in new.items():
        old = table.cells(cell)
        if cell - 1 in new:  # Neighbours are replaced as one range, as the cost is per range.
            before = edits.pop()
            edits.append(_Edit(before.starts, old.ends, [*before.columns, b"\t", *columns]))
        else:
            edits.append(_Edit(old.starts, old.ends, columns))
    return splice(table.data, *edits) if edits else table.data


def _field_values(tokens: Tokens) -> dict[str, Coded | Pieces]:
    """The values of each annotated field. UD wants features in alphabetical order, whatever their case."""
    values = {annotation.field: annotation.values for annotation in tokens.annotations}
    if "feats" in values:
        feats = values["feats"]
        bundles, ids = feats if isinstance(feats, Coded) else coded(feats)
        values["feats"] = Coded(list(map(_sorted_features, bundles)), ids)
    return values


@lru_cache(maxsize=4096)  # Every block has the same few hundred.
def _sorted_features(bundle: bytes) -> bytes:
    return b"|".join(sorted(bundle.split(b"|"), key=bytes.lower))


def _misc_items(tokens: Tokens) -> list[Annotation]:
    return [annotation for annotation in tokens.annotations if annotation.field not in CONLLU_FIELDS]


def _new_sentences(tokens: Tokens, origin: Origin) -> bytes:
    """For tokens that lie in running text. Each is a row of one join, and a sentence's first carries its comments."""
    if not len(tokens):
        return b""
    in_text = tokens.in_mended_text() if isinstance(tokens, MendedTokens) else tokens
    firsts = tokens.bounds[:-1]
    oddly_spaced = _oddly_spaced(in_text)
    comments = Sparse(_comments(origin), firsts)
    texts = Sparse(_texts_on_one_line(in_text, oddly_spaced), firsts)
    # Positions count from 1, and the first ID also ends the line of the text.
    later_ids = (b"%d\t" % number for number in range(2, tokens.sizes.max() + 1))
    ids = Coded([b"", b"\n1\t", *later_ids], tokens.positions)
    rest = _after_forms(in_text, [_spacing(in_text, oddly_spaced), *_typed(tokens)])
    return join(comments, texts, ids, in_text.spans, *rest)


def _after_forms(tokens: Tokens, first_items: list[Annotation]) -> list[Column]:
    """Each row from the tab after its form to its end. MISC opens with `first_items`."""
    values = _field_values(tokens)
    fields: list[Column] = []
    for field in ANNOTATION_FIELDS:
        fields += [b"\t", values.get(field, b"_")]
    misc = misc_columns([*first_items, *_misc_items(tokens)])
    return fused(*fields, b"\t", *misc, where(tokens.last, b"\n\n", b"\n"))


def sentence_ids(origin: Origin) -> list[Column]:
    """A sentence's id is the line where it starts, and its number in that line."""
    lines = origin.lines()
    ranks = np.arange(1, len(lines) + 1) - lines.searchsorted(lines)
    return [origin.block.id_prefix.encode(), numerals(lines), b"-", numerals(ranks)]


def _comments(origin: Origin) -> Pieces:
    """What leads up to each sentence's text."""
    prefix = origin.block.id_prefix
    lines = origin.lines()
    columns: list[Column] = [b"# sent_id = ", *sentence_ids(origin), b"\n# text = "]
    if origin.documents is not None and origin.owners is not None:
        firsts = np.diff(lines, prepend=-1).nonzero()[0]
        newdocs = []
        for owner, line in zip(origin.owners[firsts].tolist(), lines[firsts].tolist(), strict=True):
            name = origin.documents.ids[owner] or f"{prefix}{line}"
            newdoc = f"# newdoc id = {'_'.join(name.split())}\n"
            newdocs.append(newdoc.encode() + _meta(origin.documents.metadata[owner]))
        columns.insert(0, Sparse(Pieces.of(newdocs), firsts))
    elif starts := sorted(set(origin.document_starts) - {len(lines)}):
        columns.insert(0, Sparse(Pieces.of([b"# newdoc\n"] * len(starts)), np.array(starts, np.intp)))
    return weave(*columns)


def _meta(metadata: dict[str, str]) -> bytes:
    """A comment for each item. The prefix, which is the GUM corpus's, keeps a key such as `text` from being ours."""
    lines = (f"# meta::{_NOT_IN_KEY.sub('_', key)} = {' '.join(value.split())}\n" for key, value in metadata.items())
    return "".join(lines).encode()


def _texts_on_one_line(tokens: Tokens, oddly_spaced: Index) -> Pieces:
    """Each sentence's text. Only one with an oddly spaced token can hold a line break."""
    lasts = tokens.bounds[1:] - 1
    sentences = np.array(sorted(set(lasts.searchsorted(oddly_spaced).tolist())), np.intp)
    texts = [re.sub(f"[{_BREAKS}]", " ", text.decode()).encode() for text in tokens.texts.take(sentences).list()]
    return tokens.texts.replaced(sentences, Pieces.of(texts))


def _typed(tokens: Tokens) -> list[Annotation]:
    """How each mended word was typed, if there are any."""
    if not isinstance(tokens, MendedTokens) or not len(tokens.mended):
        return []
    pairs = zip(tokens.mended_forms.list(), tokens.spans.take(tokens.mended).list(), strict=True)
    values = {b"": 0}
    ids = np.zeros(len(tokens), np.intp)
    ids[tokens.mended] = [values.setdefault(typed if typed != form else b"", len(values)) for form, typed in pairs]
    return [Annotation(TYPED, Coded(list(values), ids))]


def _gaps(tokens: Tokens) -> Index:
    """The bytes between each token and the next."""
    return np.append(tokens.starts[1:] - tokens.ends[:-1], 1)


def _oddly_spaced(tokens: Tokens) -> Index:
    """The tokens that, within their sentence, white space other than one space follows."""
    gaps = _gaps(tokens)
    next_bytes = np.frombuffer(tokens.data, np.uint8).take(tokens.ends, mode="clip")
    is_odd = (gaps > 1) | ((gaps == 1) & (next_bytes != ord(" ")))
    return (is_odd & ~tokens.last).nonzero()[0]


def _spacing(tokens: Tokens, odd: Index) -> Annotation:
    """What follows each token where it is not one space."""
    gaps = _gaps(tokens)
    values = {b"": 0, b"SpaceAfter=No": 1}
    ids = (gaps == 0).astype(np.intp)
    spaces = Pieces(tokens.data, tokens.ends.take(odd), gaps.take(odd)).list()
    codes = {space: values.setdefault(b"SpacesAfter=" + escape(space), len(values)) for space in dict.fromkeys(spaces)}
    ids[odd] = [codes[space] for space in spaces]
    return Annotation("", Coded(list(values), ids))
