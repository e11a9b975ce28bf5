"""Builds the bundled `segment` model."""

import sys
from pathlib import Path

from recipes.data import raw
from recipes.data.segmentation import mmpost, zia
from recipes.models.bundle import bundle
from urdutools.models.sources import MMPOST, NAME_LISTS, RAW_TEXT, ZIA
from urdutools.stages.tokenize import Tokenizer
from urdutools.training.segmenter import train_segmenter, word_runs
from urdutools.training.settings import Settings

# Counted three times, so that a listed name is a known word and stays whole.
NAMES = tuple(f"lexicon/urduhack-{kind}.txt" for kind in ("persons", "locations", "organizations"))
_EDITED = ("raw/verse.txt", "raw/makhzan.txt")
_UNEDITED = [name for name in raw.ALL if name not in _EDITED]


def main(corpora: Path) -> None:
    tokenizer = Tokenizer(lines=True)
    gold, news = (word_runs([tokenizer("\n".join(read(corpora, "train")).encode())]) for read in (zia, mmpost))
    model = train_segmenter(
        gold,
        raw.raw_tokens(corpora, (*_UNEDITED, *NAMES * 3)),
        Settings(),
        for_repair=news,
        compound_features="other-tags",
        edited=list(raw.raw_tokens(corpora, _EDITED)),
        names=sorted({word for name in NAMES for word in (corpora / name).read_text("utf-8").split()}),
    )
    model.header.data["files"] = ["zia/data_diacritized.txt but for its test lines", "mmpost/train.tsv"]
    bundle(
        corpora, model, "segment", "Word boundaries and compounds, for urdu-segment", ZIA, MMPOST, RAW_TEXT, NAME_LISTS
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
