"""Prints the benchmark as Markdown: python -m bench CORPORA [SECTION...]"""

import sys
from pathlib import Path

from bench import dumps, quality, speed
from bench.timing import WORK

SECTIONS = {
    section.__name__: section
    for section in (
        *(quality.taggers, quality.bundled, quality.genres, quality.domains, quality.shapes, quality.segmentation),
        quality.languages,
        *(speed.targets, speed.crf_memory),
        *(speed.tagging, speed.training, speed.stages, speed.scoring, speed.formats, speed.api, speed.memory),
        dumps.dumps,
    )
}

corpora, *names = sys.argv[1:]
if not set(names) <= set(SECTIONS):
    sys.exit(f"the sections are: {' '.join(SECTIONS)}")
if not Path(corpora, "raw/makhzan.txt").exists():
    sys.exit(f"{corpora} lacks the raw text; run: make corpora")
WORK.mkdir(parents=True, exist_ok=True)
for name in names or SECTIONS:
    if name == "domains" and not Path(corpora, "unlt/pos-news.tsv").exists():
        print("\nThe section `domains` is left out, as its evaluation sets are missing; see docs/development.md.")
    else:
        SECTIONS[name](Path(corpora))
