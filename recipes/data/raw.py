"""The raw text that the recipes learn from, as blocks of tokens."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from urdutools.corpus.reading import read_tokens
from urdutools.formats.reader import Reader
from urdutools.tokens import Tokens

EDITED = ("raw/makhzan.txt", "raw/headlines.txt", "raw/news.txt")
ALL = (*EDITED, "raw/tweets.txt")
CREDIT = "Makhzan, Urdu news headlines and articles, and tweets (see docs/models.md)"


def raw_tokens(corpora: Path, names: Sequence[str] = ALL) -> Iterator[Tokens]:
    return read_tokens([str(corpora / name) for name in names], Reader(("text",)))
