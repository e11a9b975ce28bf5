"""Prints the seconds that a call takes to tag a sentence: python -m bench.calls CALL FILE [REFERENCE_MODEL]"""

import sys
import time
from collections import deque
from collections.abc import Callable
from itertools import islice

import urdutools
from bench.peers import five_features

SENTENCES = 8_000


def tagging_call(name: str, model: str) -> Callable[[str], object]:
    if name == "Pipeline":
        return urdutools.Pipeline(models=["upos", "cle"])
    if name == "Tagger.tag":
        ours = urdutools.Tagger("cle")
        return lambda sentence: ours.tag(sentence.split())
    import pycrfsuite

    reference = pycrfsuite.Tagger()
    reference.open(model)
    return lambda sentence: reference.tag(five_features(sentence.split()))


def main(name: str, path: str, model: str = "") -> None:
    with open(path, encoding="utf-8") as lines:
        sentences = list(islice(filter(None, map(str.strip, lines)), SENTENCES + 1))
    call = tagging_call(name, model)
    call(sentences.pop())  # Whatever is loaded on first use.
    started = time.perf_counter()
    deque(map(call, sentences), 0)
    print((time.perf_counter() - started) / len(sentences))


if __name__ == "__main__":
    main(*sys.argv[1:])
