"""Turns the downloaded sources into the MM-POST splits and into raw text, a paragraph a line."""

import csv
import html
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import openpyxl

SENTENCE_ENDS = ("\N{ARABIC FULL STOP}", "\N{ARABIC QUESTION MARK}", "!")
CLOSING_QUOTE = "\N{LEFT SINGLE QUOTATION MARK}"


def sheet_rows(path: Path) -> list[tuple[object, ...]]:
    """The rows under the header of a workbook's first sheet."""
    return list(openpyxl.load_workbook(path, read_only=True).worksheets[0].values)[1:]


def mmpost_sentences(path: Path) -> Iterator[str]:
    cells = [(" ".join(str(row[0]).split()), row[2]) for row in sheet_rows(path) if row[0] is not None]
    rows = [(form, str(tag).strip()) for form, tag in cells if form]
    forms = ["", *(form for form, _ in rows), ""]
    sentence = ""
    for (form, tag), before, after in zip(rows, forms, forms[2:], strict=False):
        sentence += f"{form}\t{tag}\n"
        ends = form in SENTENCE_ENDS or (form == CLOSING_QUOTE and before in SENTENCE_ENDS)
        if not after or (ends and after not in (*SENTENCE_ENDS, CLOSING_QUOTE)):
            yield sentence + "\n"
            sentence = ""


def split_of(sentence_number: int) -> str:
    """Of every ten blocks of 20 sentences, the fifth is dev and the tenth test."""
    return {4: "dev", 9: "test"}.get(sentence_number // 20 % 10, "train")


def makhzan(raw: Path) -> Iterator[str]:
    for paragraph in re.findall(r"<p(?: [^>]*)?>(.*?)</p>", (raw / "makhzan.xml").read_text("utf-8"), re.S):
        yield html.unescape(re.sub(r"<[^>]*>", "", paragraph))


def headlines(raw: Path) -> Iterator[str]:
    for path in sorted(raw.glob("headlines/*.xlsx")):
        yield from (cell for row in sheet_rows(path) for cell in row[3:5] if isinstance(cell, str))


def csv_cells(paths: Iterable[Path], columns: tuple[int, ...]) -> Iterator[str]:
    for path in sorted(paths):
        with path.open(encoding="utf-8-sig", newline="") as stream:
            for row in list(csv.reader(stream))[1:]:
                yield from (row[column] for column in columns)


def main(folder: Path) -> None:
    sentences = list(mmpost_sentences(folder / "mmpost/mmpost.xlsx"))
    for split in ("train", "dev", "test"):
        chosen = (text for number, text in enumerate(sentences) if split_of(number) == split)
        (folder / f"mmpost/{split}.tsv").write_text("".join(chosen), "utf-8")
    raw = folder / "raw"
    texts = {
        "makhzan": makhzan(raw),
        "headlines": headlines(raw),
        "news": csv_cells(raw.glob("news/*.csv"), (1, 3)),
        "tweets": csv_cells([raw / "tweets.csv"], (0,)),
    }
    for name, paragraphs in texts.items():
        lines = (re.sub(r"\s*[\r\n]\s*", " ", paragraph.strip()) for paragraph in paragraphs)
        (raw / f"{name}.txt").write_text("".join(f"{line}\n" for line in lines if line), "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
