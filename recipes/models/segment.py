"""Builds the bundled `segment` model."""

import sys
from pathlib import Path

from recipes.data import raw
from recipes.data.segmentation import mmpost, zia
from recipes.models.bundle import bundle, halved
from urdutools.arrays.vocabulary import Vocabulary
from urdutools.models.model import Model
from urdutools.models.sources import MMPOST, NAME_LISTS, RAW_TEXT, ZIA
from urdutools.stages.segment.answers import ready_answers
from urdutools.stages.segment.counts import WordCounts
from urdutools.stages.segment.gaps import GapModel
from urdutools.stages.tokenize import Tokenizer
from urdutools.training.segmenter import train_segmenter, word_runs
from urdutools.training.settings import Settings

# Counted three times, so that a listed name is a known word and stays whole.
NAMES = tuple(f"lexicon/urduhack-{kind}.txt" for kind in ("persons", "locations", "organizations"))
_EDITED = ("raw/verse.txt", "raw/makhzan.txt")
_UNEDITED = [name for name in raw.ALL if name not in _EDITED]


def with_answers(model: Model, corpora: Path) -> Model:
    """The model with its answers ready for the listed words, worked out from the weights as they will be stored."""
    model = halved(model)
    forms: list[str] = []
    vocabulary = Vocabulary(forms.extend)
    for tokens in raw.raw_tokens(corpora, (*_UNEDITED, *_EDITED, *NAMES)):
        vocabulary.lookup(tokens.forms)
    word_counts = WordCounts(model.arrays)
    repair = model.part("repair")
    repair.arrays |= ready_answers(GapModel(repair, word_counts), word_counts, forms)
    return model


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
    model = with_answers(model, corpora)
    model.header.data["files"] = ["zia/data_diacritized.txt but for its test lines", "mmpost/train.tsv"]
    bundle(
        corpora, model, "segment", "Word boundaries and compounds, for urdu-segment", ZIA, MMPOST, RAW_TEXT, NAME_LISTS
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
