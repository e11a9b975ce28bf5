"""Reads text in which entities are marked inline, as in UNER: <PERSON>words</PERSON>."""

import codecs
import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from urdutools.arrays.pieces import Coded
from urdutools.formats.columns import write_columns
from urdutools.formats.table import Table, parse_rows
from urdutools.streams.blocks import Block, Layout
from urdutools.tokens import Annotation, Tokens, line_ends

_TAG = re.compile(rb"<(/?)([A-Z][A-Z_]*)>")


def read_marked(block: Block, tokenize: Callable[[bytes], Tokens]) -> Table:
    """Columns of forms and BIO labels.

    An entity ends at the next tag of any kind or at the end of its line, as the published corpus leaves some open.
    """
    # Spaces as wide as the tags keep every offset, and part an entity from what touches it.
    tokens = tokenize(_TAG.sub(lambda match: b" " * len(match[0]), block.data).replace(codecs.BOM_UTF8, b"   "))
    breaks = line_ends(block.data)
    names = {b"O": 0}
    ids = np.zeros(len(tokens), np.intp)
    tags = list(_TAG.finditer(block.data))
    for tag, limit in zip(tags, [*(tag.start() for tag in tags[1:]), len(block.data)], strict=False):
        first, end = tokens.starts.searchsorted([tag.end(), min(limit, breaks[breaks.searchsorted(tag.end())])])
        if not tag[1] and end > first:
            ids[first:end] = names.setdefault(b"I-" + tag[2], len(names))
            ids[first] = names.setdefault(b"B-" + tag[2], len(names))
    # No sentence ends inside an entity.
    inside = np.append(np.array([name.startswith(b"I-") for name in names]).take(ids), False)
    tokens = Tokens(tokens.data, tokens.starts, tokens.ends, tokens.bounds[~inside.take(tokens.bounds)])
    data = write_columns(tokens, [Annotation("NER", Coded(list(names), ids))])
    lines = breaks.searchsorted(tokens.starts).repeat(1 + tokens.last)
    return parse_rows(replace(block, data=data, layout=Layout("columns", multiline=True, width=2)), lines)
