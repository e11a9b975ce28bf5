"""Builds the bundled word classes, and adds each word's commonest tag in the two training splits."""

import sys
from pathlib import Path

from recipes.data import raw
from urdutools.corpus.corpus import read_corpus
from urdutools.models.attributes import WordTable
from urdutools.models.file import save_model
from urdutools.models.header import ClassesHeader
from urdutools.models.sources import MMPOST, RAW_TEXT, UDTB, merged
from urdutools.training.classes import train_classes
from urdutools.training.examples import Examples
from urdutools.training.outside import BUNDLED_CLASSES
from urdutools.training.settings import Settings

TAGGED = {
    "upos": ("udtb-upos/train.tsv", UDTB),
    "cle": ("mmpost/train.tsv", MMPOST),
}


def main(corpora: Path) -> None:
    settings = Settings.of(fold="urdu")
    model = train_classes(raw.raw_tokens(corpora), RAW_TEXT.credit, settings)
    header = model.header_of(ClassesHeader)
    header.credit = {"classes": [RAW_TEXT]}
    table = WordTable(model.arrays)
    parts = [(table.keys, table.columns)]
    for name, (path, source) in TAGGED.items():
        corpus = read_corpus([str(corpora / path)])
        labels = sorted(set(corpus.labels))
        hashes, columns = Examples(corpus, labels, "urdu", settings).own_table()
        parts.append((hashes, {name: columns["tag"]}))
        header.tagsets[name] = labels
        header.credit[name] = [source]
    header.sources = merged(*header.credit.values())
    model.arrays = WordTable.of(*parts).arrays()
    save_model(model, BUNDLED_CLASSES)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
