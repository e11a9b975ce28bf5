"""Lists the words whose heh `normalize` cannot restore from its neighbours alone."""

import sys
from collections import Counter
from pathlib import Path

import regex

from recipes.data.raw import EDITED
from urdutools.script.heh import AS_ARABIC, EXCEPTIONS, by_neighbours
from urdutools.script.letters import ARABIC_HEH, ASPIRATE_HEH, HEH, URDU_LETTERS

_FALSE_ASPIRATE = regex.compile(f"(?<![بپتٹجچدڈڑکگلمنر]){ASPIRATE_HEH}")


def main(corpora: Path) -> None:
    counts: Counter[str] = Counter()
    for name in EDITED:
        counts.update(regex.findall(r"\pL+", regex.sub(r"\pM", "", (corpora / name).read_text("utf-8"))))
    commonest: dict[str, str] = {}
    for word, count in sorted(counts.items(), key=lambda item: (-item[1], item[0])):
        if count > 1 and {HEH, ASPIRATE_HEH} & set(word) and not word.strip(URDU_LETTERS) and ARABIC_HEH not in word:
            commonest.setdefault(word.translate(AS_ARABIC), _FALSE_ASPIRATE.sub(HEH, word))
    words = sorted(word for typed, word in commonest.items() if by_neighbours(typed) != word)
    EXCEPTIONS.write_text("".join(f"{word}\n" for word in words), "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
