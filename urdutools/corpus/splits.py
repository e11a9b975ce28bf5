"""Deals the sentences or documents of a corpus into parts, at random but repeatably."""

import io
import os
import re
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from itertools import compress
from pathlib import Path

import numpy as np

from urdutools.arrays.types import Index, Mask
from urdutools.corpus.records import Records
from urdutools.errors import InputError
from urdutools.formats.dumps.output import Destination, as_plain_text
from urdutools.formats.registry import format_named
from urdutools.streams.output import open_output


def deal(documents: Sequence[int], shares: Sequence[float], by: str, seed: int, source: str) -> Index:
    """The part of each sentence, given its document. Parts get their `shares` of the sentences, and none is empty."""
    units = np.unique(documents, return_inverse=True)[1] if by == "document" else np.arange(len(documents))
    sizes = np.bincount(units)
    if len(sizes) < len(shares):
        remedy = "a file or # newdoc starts one" if by == "document" else "urdu-convert finds unmarked ones"
        raise InputError(f"has too few {by}s ({len(sizes)}) for {len(shares)} parts; {remedy}", source)
    order = np.random.default_rng(seed).permutation(len(sizes))
    places = np.argsort(order)  # Of each unit, after shuffling.
    return _cuts(sizes[order], shares).searchsorted(places, "right")[units]


def _cuts(sizes: Index, shares: Sequence[float]) -> Index:
    """The first unit of each part but the first, for units of these sizes."""
    # A unit goes to the part that its middle falls in.
    middles = sizes.cumsum() - sizes / 2
    cuts = middles.searchsorted(np.cumsum(shares)[:-1] / sum(shares) * sizes.sum())
    # One unit is set aside for each part, and the cuts are moved as little as that needs.
    set_aside = np.arange(1, len(shares))
    spare = len(sizes) - len(shares)
    return np.maximum.accumulate((cuts - set_aside).clip(0, spare)) + set_aside


def name_splits(parts: Index, count: int) -> dict[str, Mask]:
    """The sentences of train and test, and of dev if there are three parts."""
    names = ("train", "dev", "test") if count == 3 else ("train", "test")
    return {name: parts == number for number, name in enumerate(names)}


def name_folds(parts: Index, count: int) -> dict[str, Mask]:
    """The sentences of train-1, test-1, train-2 and so on."""
    members = {}
    for fold in range(count):
        members[f"train-{fold + 1}"] = parts != fold
        members[f"test-{fold + 1}"] = parts == fold
    return members


def part_paths(records: Records, members: Mapping[str, Mask], folder: str) -> dict[str, Mask]:
    """The sentences of each part, by the path of its file."""
    layout = records.layout
    endings = (f".{layout.dump}",) if records.tables else format_named(layout.written_back or layout.format).endings
    endings = endings or (".txt",)
    return {os.path.join(folder, name + endings[0]): chosen for name, chosen in members.items()}


def stale_parts(paths: Sequence[str]) -> list[str]:
    """The files that would pass for parts of the same split: dev beside train and test, or a further fold."""
    folder, first = os.path.split(paths[0])
    stem, ending = os.path.splitext(first)
    names = "dev" if stem == "train" else r"(train|test)-\d+"
    present = sorted(os.listdir(folder)) if os.path.isdir(folder) else []
    alike = [os.path.join(folder, name) for name in present if re.fullmatch(names + re.escape(ending), name)]
    return [path for path in alike if path not in paths]


def is_written(records: Records, chosen: Mask, path: str) -> bool:
    """Whether the file already holds just this part."""
    return os.path.isfile(path) and Path(path).read_bytes() == _content(records, chosen)


def write_parts(records: Records, parts: Mapping[str, Mask], stale: Sequence[str]) -> None:
    """No file is replaced, and no stale one removed, until all are written."""
    with ExitStack() as stack:
        for path, chosen in parts.items():
            os.makedirs(os.path.dirname(path), exist_ok=True)
            stream = stack.enter_context(open_output(path))
            stream.write(_content(records, chosen))
            stream.flush()
    for path in stale:
        os.remove(path)


def _content(records: Records, chosen: Mask) -> bytes:
    if records.layout.written_back == "text":
        return as_plain_text(b"".join(compress(records.texts, chosen)), records.layout)
    if records.tables:
        content = io.BytesIO()
        with Destination(content, records.tables, again=True) as destination:
            destination.expect(records.layout)
            destination.write(b"".join(compress(records.texts, chosen)))
        return content.getvalue()
    header = "\t".join(records.layout.header) + "\n" if records.layout.header else ""
    return b"".join([header.encode(), *compress(records.texts, chosen)])
