"""Builds the bundled `segment` model."""

import sys
from pathlib import Path

from recipes import raw
from recipes.boundaries import mmpost, zia
from recipes.taggers import MMPOST, UDTB
from urdutools.models.file import BUNDLED
from urdutools.stages.tokenize import Tokenizer
from urdutools.training.segmenter import train_segmenter, word_runs
from urdutools.training.settings import Settings

TERMS = (
    "Non-commercial use only. Built from the word segmentation corpus of Zia, Raza and Athar 2018 (CC BY 4.0), "
    f"{MMPOST}, and {UDTB}."
)


def main(corpora: Path) -> None:
    tokenizer = Tokenizer(lines=True)
    gold, news = (word_runs([tokenizer("\n".join(read(corpora, "train")).encode())]) for read in (zia, mmpost))
    model = train_segmenter(gold, raw.raw_tokens(corpora, raw.EDITED), Settings(), for_repair=news)
    model.header |= {"summary": "Word boundaries and compounds, for urdu-segment", "terms": TERMS}
    model.header["data"]["files"] = ["zia/data_diacritized.txt but for its test lines", "mmpost/train.tsv"]
    model.header["outside"] = [f"word counts and classes from {raw.CREDIT}"]
    model.save(BUNDLED / "segment.model")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
