"""Text with the probabilities that the transformer gives its tokens, kept in the work folder.

The transformer has a head for each corpus that it learnt. The first two give UPOS, each by its corpus's conventions.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from urdutools.arrays.types import Array
from urdutools.corpus.corpus import Corpus, read_corpus
from urdutools.streams.output import open_output


class Opinions(NamedTuple):
    """Each array is (tokens, labels in sorted order)."""

    text: Corpus
    treebank: Array
    everyday: Array
    entities: Array

    @classmethod
    def load(cls, work: Path, name: str) -> "Opinions":
        with np.load(work / f"{name}.npz") as arrays:
            opinions = cls(read_corpus([str(work / f"{name}.tsv")]), **arrays)
        assert len(opinions.text) == len(opinions.treebank)
        return opinions

    def save(self, work: Path, name: str) -> None:
        with open_output(str(work / f"{name}.tsv")) as stream:
            stream.write(self.text.as_columns())
        np.savez(work / f"{name}.npz", treebank=self.treebank, everyday=self.everyday, entities=self.entities)
