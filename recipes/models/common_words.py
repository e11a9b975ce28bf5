"""Lists the commonest words of the raw text: python -m recipes.models.common_words CORPORA"""

import sys
from collections import Counter
from pathlib import Path

import regex

from recipes.data.raw import EDITED
from urdutools.script.common import COMMON_WORDS

_WORDS = 40_000  # Rarer ones cost more to take in than they save in some thousands of calls.
_WORD = regex.compile(r"[\pL&&\p{Arabic}][[\pL&&\p{Arabic}]\pM]*", regex.V1)


def main(corpora: Path) -> None:
    counts: Counter[str] = Counter()
    for name in EDITED:
        counts.update(_WORD.findall((corpora / name).read_text("utf-8")))
    COMMON_WORDS.write_text("".join(f"{word}\n" for word, _ in counts.most_common(_WORDS)), "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
