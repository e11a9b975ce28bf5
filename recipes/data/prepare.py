"""Turns the downloaded sources into the MM-POST splits and into raw text, a paragraph a line."""

import gzip
import html
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from recipes.data import entities, everyday
from urdutools.corpus.sentences import with_sentences
from urdutools.formats import csv, xlsx
from urdutools.formats.sheets import Sheet


def mmpost_sentences(path: Path) -> Iterator[str]:
    (table,) = Sheet(xlsx.read_rows(str(path)), str(path), ["Word", "POS Tag"]).tables()
    return (f"{sentence}\n\n" for sentence in with_sentences(table).data.decode().split("\n\n")[:-1])


def split_of(sentence_number: int) -> str:
    """Of every ten blocks of 20 sentences, the fifth is dev and the tenth test."""
    return {4: "dev", 9: "test"}.get(sentence_number // 20 % 10, "train")


def _untagged(markup: str) -> str:
    return html.unescape(re.sub(r"<[^>]*>", "", markup))


def verse(raw: Path) -> Iterator[str]:
    """The lines of verse that Makhzan quotes, which lie outside its paragraphs."""
    for poem in re.findall(r"<verse>(.*?)</verse>", (raw / "makhzan.xml").read_text("utf-8"), re.S):
        yield from _untagged(poem).split("\n")


def stories(raw: Path) -> Iterator[str]:
    lines = (raw / "stories.md").read_text("utf-8").split("\n")
    return (line for line in lines if not line.startswith(("#", "*")))


def wikipedia(raw: Path) -> Iterator[str]:
    rows = gzip.decompress((raw / "wikipedia.tsv.gz").read_bytes()).decode().split("\n")
    return (row.rpartition("\t")[2] for row in rows)


def il_ner(path: Path) -> Iterator[str]:
    """The text under the labels."""
    for sentence in path.read_text("utf-8").split("\n\n"):
        yield " ".join(row.partition("\t")[0].replace("_", " ") for row in sentence.split("\n"))


def makhzan(raw: Path) -> Iterator[str]:
    for paragraph in re.findall(r"<p(?: [^>]*)?>(.*?)</p>", (raw / "makhzan.xml").read_text("utf-8"), re.S):
        yield _untagged(paragraph)


def cells(paths: Iterable[Path], columns: tuple[int, ...]) -> Iterator[str]:
    """Some columns of spreadsheets, under their headers."""
    for path in sorted(paths):
        rows = xlsx.read_rows(str(path)) if path.suffix == ".xlsx" else csv.read_rows(str(path), "utf-8")
        yield from (row[column] for number, row in rows if number > 1 for column in columns if column < len(row))


def update(path: Path, text: str) -> None:
    """A file that is right already is left alone, or make would take the models built from it for stale."""
    content = text.encode()
    if not path.exists() or path.read_bytes() != content:
        path.write_bytes(content)


def main(folder: Path) -> None:
    sentences = list(mmpost_sentences(folder / "mmpost/mmpost.xlsx"))
    for split in ("train", "dev", "test"):
        chosen = (text for number, text in enumerate(sentences) if split_of(number) == split)
        update(folder / f"mmpost/{split}.tsv", "".join(chosen))
    raw = folder / "raw"
    texts = {
        "makhzan": makhzan(raw),
        "verse": verse(raw),
        "stories": stories(raw),
        "wikipedia": wikipedia(raw),
        "il-ner": il_ner(folder / "il-ner/Urdu-train.txt"),
        "headlines": cells(raw.glob("headlines/*.xlsx"), (3, 4)),
        "news": cells(raw.glob("news/*.csv"), (1, 3)),
        "tweets": cells([raw / "tweets.csv"], (0,)),
    }
    for name, paragraphs in texts.items():
        lines = (re.sub(r"\s*[\r\n]\s*", " ", paragraph.strip()) for paragraph in paragraphs)
        update(raw / f"{name}.txt", "".join(f"{line}\n" for line in lines if line))
    for labelled in (everyday, entities):
        (folder / labelled.FOLDER).mkdir(exist_ok=True)
        for name, text in labelled.prepared(folder).items():
            update(folder / name, text)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
