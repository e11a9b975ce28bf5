"""Builds the bundled `upos` model: python -m recipes.models.upos CORPORA WORK_FOLDER"""

import sys
from collections import Counter
from pathlib import Path

from recipes.data.closed import never_names
from recipes.data.corrections import FIXED
from recipes.data.tagged import upos_corpus
from recipes.models.bundle import bundle
from recipes.models.tagging import MOST_WEIGHTS, dev_scores, settings_for, with_silver
from urdutools.models.sources import EVERYDAY, PROPBANK, RAW_TEXT, UDTB, XLM_ROBERTA
from urdutools.script.keys import fold
from urdutools.training.distillation import train_student
from urdutools.training.features import PRESETS
from urdutools.training.pruning import FOR_TAGS

SOURCES = (UDTB, PROPBANK, EVERYDAY, RAW_TEXT, XLM_ROBERTA)
# Beyond a copula or postposition lies what tells many words apart, such as the question mark after kya hai.
_FURTHER_TEMPLATE = "U90:%x[0,0]/%x[2,0]\n"


def main(corpora: Path, work: Path) -> None:
    gold = upos_corpus(corpora, work)
    # A frequent word has a list of the tags that were likely in training, so it needs no entry.
    uses = Counter(fold(gold.forms))
    rare = {key: tags for key, tags in never_names(gold).items() if uses[key] < FOR_TAGS.frequent}
    features = work / "upos.features"
    features.write_text((PRESETS / "other-tags.txt").read_text("utf-8") + _FURTHER_TEMPLATE, "utf-8")
    settings = settings_for("upos", work).changed(lexicon=rare | FIXED["upos"], features=str(features))
    model = train_student(gold, with_silver(settings, work), MOST_WEIGHTS["upos"])
    scores = dev_scores(model, corpora, "upos")
    bundle(corpora, model, "upos", "Universal part-of-speech tags (UPOS)", *SOURCES, scores=scores)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
