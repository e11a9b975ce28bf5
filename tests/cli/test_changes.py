import csv
import json

import pytest

from tests.helpers import run, run_here

GOOD = "یہ گھر ہے"
MESSY = "وہ پاکستا ن میں ہےاور خوش ہے"
CHANGES = [["پاکستا ن", "پاکستان", MESSY], ["ہےاور", "ہے اور", MESSY]]


def listed(tmp_path, text, *flags, runner=run_here):
    runner("segment", "--changes", tmp_path / "changes.tsv", *flags, stdin=text)
    with open(tmp_path / "changes.tsv", encoding="utf-8-sig", newline="") as file:
        heading, *rows = csv.reader(file, csv.excel_tab)
    assert heading == ["file", "line", "typed", "became", "context"]
    return [row[1:] for row in rows]


def conllu(sentence):
    return "".join(f"{number}\t{form}" + "\t_" * 8 + "\n" for number, form in enumerate(sentence.split(), 1)) + "\n"


@pytest.mark.parametrize(
    ("format", "text", "lines"),
    [
        ("text", f"{GOOD}\r\n\r\n{MESSY}\r\n", "33"),
        ("jsonl", "".join(json.dumps({"text": f"{GOOD}\n{text}"}) + "\n" for text in (GOOD, MESSY)), "22"),
        ("columns", f"{GOOD}  {MESSY}".replace(" ", "\n"), "69"),
        ("conllu", conllu(GOOD) + conllu(MESSY), "69"),
    ],
    ids=["text", "jsonl", "columns", "conllu"],
)
def test_each_change_has_its_line_in_the_file(tmp_path, format, text, lines):
    expected = [[line, *change] for line, change in zip(lines, CHANGES, strict=True)]
    assert listed(tmp_path, text, "--from", format) == expected


def test_cells_stay_text(tmp_path):
    rows = listed(tmp_path, '=1+2\tہےاور\n" وہ ہےاور\n', "--from", "text")
    assert [row[3] for row in rows] == ["'=1+2 ہےاور", '" وہ ہےاور']


def test_spaces_that_were_right_are_no_change(tmp_path):
    assert listed(tmp_path, GOOD, "--from-scratch") == []


def test_workers_and_skipped_lines_lose_and_repeat_nothing(tmp_path):
    filler = (" ".join([GOOD] * 60) + "\n").encode() * 600
    text = (filler + f"{MESSY}\n".encode() + b"\xff\n") * 3
    rows = listed(tmp_path, text, "-j", 2, "--skip-bad", tmp_path / "bad", runner=run)
    assert rows == [[str(line), *change] for line in (601, 1203, 1805) for change in CHANGES]
