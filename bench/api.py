"""Uses the Python API as a program would: python -m bench.api CALL FILE"""

import sys
from collections import deque

import urdutools


def main(call: str, path: str) -> None:
    with open(path, encoding="utf-8") as stream:
        lines = (line.rstrip("\n") for line in stream)
        if call in ("normalize", "tokenize", "segment"):
            getattr(urdutools, call)(stream.read())
        elif call == "Pipeline.conllu":
            urdutools.Pipeline().conllu(stream.read())
        elif call == "Pipeline.many":
            deque(urdutools.Pipeline().many(lines), 0)
        else:
            deque(urdutools.Tagger("cle").tag_many(map(str.split, lines)), 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
