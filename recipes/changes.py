"""Lists the commonest changes that repair makes in a text, for reading: python -m recipes.changes FILE [COUNT]"""

import sys
from collections import Counter

import numpy as np

from urdutools.corpus.reading import read_tokens
from urdutools.formats.reader import Reader
from urdutools.stages.segment.options import Segmenting
from urdutools.stages.segment.segmenter import Segmenter


def main(path: str, count: int = 200) -> None:
    segmenter, changes = Segmenter(Segmenting()), Counter[str]()
    for tokens in read_tokens([path], Reader(("text",))):
        words = segmenter.tokens(tokens)
        change = ""
        cut = ~np.isin(words.starts, tokens.starts)
        for span, is_cut, goes_on in zip(words.spans.strings(), cut, np.append(cut[1:], False), strict=True):
            change = f"{change}|{span}" if is_cut else span.replace(" ", "+")
            if not goes_on and (is_cut or " " in span):
                changes[change] += 1
    for change, times in changes.most_common(count):
        print(times, change, sep="\t")


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
