"""The benchmark's input files, made from the corpus folder."""

import json
import random
import re
from itertools import accumulate
from pathlib import Path

from bench.timing import WORK, made
from urdutools.script.letters import URDU_LETTERS

SIZES = {"1 KB": 1_000, "1 MB": 1_000_000, "52 MB": 10**9}


def text(corpora: Path, name: str, size: int = 10**9) -> Path:
    """The first whole lines of a raw text."""
    source = corpora / f"raw/{name}.txt"
    if size >= source.stat().st_size:
        return source
    path = WORK / f"{name}-{size}.txt"
    if not path.exists():
        WORK.mkdir(parents=True, exist_ok=True)
        lines = source.read_bytes().splitlines(keepends=True)
        count = sum(total <= size for total in accumulate(map(len, lines)))
        path.write_bytes(b"".join(lines[: max(count, 1)]))
    return path


def as_format(source: Path, format: str) -> Path:
    if format == "text":
        return source
    if format != "jsonl":
        return made(f"{source.stem}.{format}", f"urdu-tokenize --to {format} {source}")
    path = WORK / f"{source.stem}.jsonl"
    if not path.exists():
        lines = enumerate(source.read_text("utf-8").split("\n")[:-1])
        path.write_text("".join(json.dumps({"id": n, "text": t}, ensure_ascii=False) + "\n" for n, t in lines), "utf-8")
    return path


def tagged(source: Path, format: str) -> Path:
    return made(f"{source.stem}-tagged.{format}", f"urdu-tag -m upos --to {format} {source}")


def count_tokens(source: Path) -> int:
    return len(re.findall(rb"[^\n]\n", as_format(source, "columns").read_bytes()))


def ever_new(corpora: Path) -> Path:
    """Makhzan ten times, with other letters swapped in each, so that new word types keep coming."""
    path = WORK / "ever-new.txt"
    if not path.exists():
        source, rng = text(corpora, "makhzan").read_text("utf-8"), random.Random(0)
        with path.open("w", encoding="utf-8") as stream:
            for _ in range(10):
                stream.write(source)
                first, second = rng.sample(URDU_LETTERS[5:-9], 2)
                for vowel, other in (("ا", first), ("ی", second)):
                    source = source.replace(vowel, "\0").replace(other, vowel).replace("\0", other)
    return path
