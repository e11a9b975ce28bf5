"""Builds the bundled word classes, and adds each word's commonest tag in the two training splits."""

import sys
from pathlib import Path

from recipes.data import raw
from urdutools.corpus.corpus import read_corpus
from urdutools.models.attributes import WordTable
from urdutools.models.file import save_model
from urdutools.models.header import ClassesHeader
from urdutools.training.classes import train_classes
from urdutools.training.examples import Examples
from urdutools.training.outside import BUNDLED_CLASSES
from urdutools.training.settings import Settings

TAGGED = {
    "upos": ("udtb-upos/train.tsv", "commonest tags from UD Urdu-UDTB (CC BY-NC-SA 4.0)"),
    "cle": ("mmpost/train.tsv", "commonest tags from MM-POST (research and academic use)"),
}


def main(corpora: Path) -> None:
    settings = Settings.of(fold="urdu")
    model = train_classes(raw.raw_tokens(corpora), raw.CREDIT, settings)
    header = model.header_of(ClassesHeader)
    table = WordTable(model.arrays)
    parts = [(table.keys, table.columns)]
    for name, (path, credit) in TAGGED.items():
        corpus = read_corpus([str(corpora / path)])
        labels = sorted(set(corpus.labels))
        hashes, columns = Examples(corpus, labels, "urdu", settings).own_table()
        parts.append((hashes, {name: columns["tag"]}))
        header.tagsets[name] = labels
        header.credit[name] = credit
    model.arrays = WordTable.of(*parts).arrays()
    save_model(model, BUNDLED_CLASSES)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
