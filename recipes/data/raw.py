"""The raw text that the recipes learn from, as blocks of tokens."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from urdutools.corpus.corpus import Corpus
from urdutools.corpus.reading import forms_of, read_tokens
from urdutools.formats.reader import Reader
from urdutools.stages.segment.options import Segmenting
from urdutools.stages.segment.segmenter import Segmenter
from urdutools.tokens import Tokens

_SENTENCE_TOKENS = range(4, 81)
EDITED = ("raw/makhzan.txt", "raw/headlines.txt", "raw/news.txt")
ALL = (*EDITED, "raw/tweets.txt")
COMMERCIAL = ("raw/makhzan.txt", "raw/verse.txt", "raw/voice.txt", "raw/il-ner.txt")  # Their terms permit such use.
EVERY_GENRE = (*dict.fromkeys((*ALL, *COMMERCIAL)), "raw/wikipedia.txt", "raw/stories.txt")


def raw_tokens(corpora: Path, names: Sequence[str] = ALL) -> Iterator[Tokens]:
    return read_tokens([str(corpora / name) for name in names], Reader(("text",)))


def raw_sentences(corpora: Path, steps: Mapping[str, int]) -> Corpus:
    """Of each file every nth distinct sentence, as `urdu-tag` would cut it. The labels are blank."""
    segmenter = Segmenter(Segmenting())
    sentences: list[tuple[str, ...]] = []
    for name, step in steps.items():
        sentences += list(dict.fromkeys(forms_of(map(segmenter.tokens, raw_tokens(corpora, [name])))))[::step]
    return Corpus.of([(form, "") for form in sentence] for sentence in sentences if len(sentence) in _SENTENCE_TOKENS)
