"""Prints the comparison of learners of Khan et al. 2019 as one table, from urdu-crossval's JSON files."""

import json
import sys
from pathlib import Path


def main(results: list[Path]) -> None:
    print("| Corpus | Features | Learner | Accuracy | Unknown words | Seconds a fold |\n" + "|---" * 6 + "|")
    for path in results:
        name, _, run = path.stem.rpartition(".")
        for row in json.loads(path.read_text("utf-8"))["results"]:
            figures = f"{row['accuracy']:.2f} ± {row['sd']:.2f} | {row['unknown'] or 0:.1f} | {row['seconds']:.0f}"
            print(f"| {name} | {run} | `{row['learner']}` | {figures} |")


if __name__ == "__main__":
    main(list(map(Path, sys.argv[1:])))
