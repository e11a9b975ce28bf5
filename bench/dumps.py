"""Tagging the same text as a plain file, as tables and as a folder: python -m bench CORPORA dumps"""

import csv
import resource
from collections.abc import Callable
from pathlib import Path

from bench import inputs
from bench.timing import WORK, peak, table

_TEXT_BYTES = 3_000_000
_DOCUMENTS = 3_000
_TOPICS = 10
_TIMES = 10  # Memory is measured again on so many copies.


def _documents(corpora: Path) -> list[str]:
    lines = inputs.text(corpora, "makhzan", _TEXT_BYTES).read_text("utf-8").split("\n")[:-1]
    bounds = [len(lines) * number // _DOCUMENTS for number in range(_DOCUMENTS + 1)]
    return ["\n".join(lines[bounds[number] : bounds[number + 1]]) for number in range(_DOCUMENTS)]


def _rows(texts: list[str]) -> list[dict[str, str]]:
    return [{"id": str(number), "topic": str(number % _TOPICS), "text": text} for number, text in enumerate(texts)]


def _save_text(texts: list[str], path: Path) -> None:
    path.write_text("".join(f"{text}\n" for text in texts), "utf-8")


def _save_csv(texts: list[str], path: Path) -> None:
    rows = _rows(texts)
    with path.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def _save_parquet(texts: list[str], path: Path) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    pq.write_table(pa.Table.from_pylist(_rows(texts)), path, use_dictionary=False)  # Or copies would take no room.


def _save_folder(texts: list[str], path: Path) -> None:
    for row in _rows(texts):
        folder = path / row["topic"]
        folder.mkdir(parents=True, exist_ok=True)
        _save_text([row["text"]], folder / f"{row['id']}.txt")


# Each row's title, the ending of its input, how that is saved, and the flags of urdu-tag.
_CASES: list[tuple[str, str, Callable[[list[str], Path], None], str]] = [
    ("One plain file", ".txt", _save_text, ""),
    ("CSV", ".csv", _save_csv, ""),
    ("Parquet, to CoNLL-U", ".parquet", _save_parquet, "--to conllu"),
    ("Parquet, to Parquet", ".parquet", _save_parquet, ""),
    (f"A folder of {_DOCUMENTS:,} files", "", _save_folder, ""),
]


def _measured(command: str) -> tuple[float, int]:
    """Its seconds of user CPU time, and its peak in megabytes."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    _, megabytes = peak(command, cores=1)
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before, megabytes


def dumps(corpora: Path) -> None:
    texts = _documents(corpora)
    rows: list[list[object]] = []
    plain_seconds = 0.0
    for title, ending, save, flags in _CASES:
        results = []
        for copies in (1, _TIMES):
            path = WORK / f"dump-{copies}{ending}"
            if not path.exists():
                save(texts * copies, path)
            results.append(_measured(f"urdu-tag -q -j 1 {flags} {path}"))
        (seconds, megabytes), (_, later_megabytes) = results
        plain_seconds = plain_seconds or seconds
        rows.append([title, seconds, seconds / plain_seconds, megabytes, later_megabytes])
    header = ["Input", "User CPU seconds", "Times the plain file", "Peak MB", f"Peak MB at {_TIMES} times the size"]
    table(f"`tag -j 1` on 3 MB of Makhzan in {_DOCUMENTS:,} documents", header, rows)
