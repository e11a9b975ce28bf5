"""Builds two files of word classes: python -m recipes.models.classes CORPORA WORK_FOLDER

The bundled file, which plain `urdu-train` reads, has classes only of text that permits commercial use. The bundled
taggers read the other, which has classes of all the raw text. Both also give each word's listed uses, and its
commonest tag in two corpora.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

from recipes.data import raw
from recipes.data.uses import use_columns
from urdutools.corpus.corpus import read_corpus
from urdutools.models.attributes import WordTable
from urdutools.models.file import save_model
from urdutools.models.header import ClassesHeader
from urdutools.models.model import Model
from urdutools.models.sources import MMPOST, OPEN_TEXT, RAW_TEXT, STORIES, UDTB, WIKIPEDIA, Source, merged
from urdutools.training.classes import train_classes
from urdutools.training.examples import Examples
from urdutools.training.outside import BUNDLED_CLASSES
from urdutools.training.settings import Settings

FULL_CLASSES = "full.classes"
ALL_TEXT = (RAW_TEXT, OPEN_TEXT, WIKIPEDIA, STORIES)
TAGGED = {
    "upos": ("udtb-upos/train.tsv", UDTB),
    "cle": ("mmpost/train.tsv", MMPOST),
}


_SETTINGS = Settings.of(fold="urdu")


def classes_of(corpora: Path, texts: Sequence[str], *credit: Source) -> Model:
    model = train_classes(raw.raw_tokens(corpora, texts), credit[0].credit, _SETTINGS)
    header = model.header_of(ClassesHeader)
    header.credit = {"classes": list(credit)}
    table = WordTable(model.arrays)
    parts = [(table.keys, table.columns), use_columns()]
    for name, (path, source) in TAGGED.items():
        corpus = read_corpus([str(corpora / path)])
        labels = sorted(set(corpus.labels))
        hashes, columns = Examples(corpus, labels, "urdu", _SETTINGS).own_table()
        parts.append((hashes, {name: columns["tag"]}))
        header.tagsets[name] = labels
        header.credit[name] = [source]
    header.sources = merged(*header.credit.values())
    model.arrays = WordTable.of(*parts).arrays()
    return model


def main(corpora: Path, work: Path) -> None:
    save_model(classes_of(corpora, raw.EVERY_GENRE, *ALL_TEXT), work / FULL_CLASSES)
    save_model(classes_of(corpora, raw.COMMERCIAL, OPEN_TEXT), BUNDLED_CLASSES)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
