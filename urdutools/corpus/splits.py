"""Deals the sentences or documents of a corpus into parts, at random but repeatably."""

import os
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from itertools import compress

import numpy as np

from urdutools.arrays.types import Index, Mask
from urdutools.corpus.records import Records
from urdutools.errors import InputError, OptionError
from urdutools.streams.output import open_output

_ENDINGS = {"columns": "tsv", "conllu": "conllu", "jsonl": "jsonl"}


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


def write_parts(records: Records, members: Mapping[str, Mask], folder: str, inputs: Sequence[str]) -> None:
    """A file for each part. None is replaced until all are written, and none may be one of `inputs`."""
    ending = _ENDINGS.get(records.layout.format, "txt")
    paths = [os.path.join(folder, f"{name}.{ending}") for name in members]
    if clash := set(map(os.path.realpath, paths)).intersection(map(os.path.realpath, inputs)):
        raise OptionError(f"a part would replace {clash.pop()}, which is read; give -o another folder")
    header = "\t".join(records.layout.header) + "\n" if records.layout.header else ""
    os.makedirs(folder, exist_ok=True)
    with ExitStack() as stack:
        for path, chosen in zip(paths, members.values(), strict=True):
            stream = stack.enter_context(open_output(path))
            stream.write(header.encode())
            stream.writelines(compress(records.texts, chosen))
            stream.flush()
