"""The commonest words of Urdu text, which a cache takes in ahead of need. They change no result, only the speed."""

from functools import cache
from pathlib import Path

COMMON_WORDS = Path(__file__).parents[1] / "data/common-words.txt"


@cache
def common_words() -> list[bytes]:
    """The commonest first."""
    return COMMON_WORDS.read_bytes().split()
