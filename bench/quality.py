"""The sections of the benchmark that score on test splits."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from bench.speed import PEER, our_model, peer_model
from bench.timing import WORK, run, table
from recipes import boundaries, entities
from urdutools.models.file import load_model
from urdutools.script.letters import ZWNJ

CORPORA = ("udtb-upos", "mmpost")


def scored(command: str, gold: Path, flags: str = "") -> Any:
    run(command, WORK / "predicted")
    run(f"urdu-eval --json {flags} {gold} {WORK / 'predicted'}", WORK / "scores")
    return json.loads((WORK / "scores").read_text("utf-8"))


def accuracy(tagger: str, gold: Path) -> str:
    scores = scored(f"{tagger} {gold}", gold)
    return "{:.2f} ({:.1f} to {:.1f})".format(scores["accuracy"], *scores["interval"])


def taggers(corpora: Path) -> None:
    def rows() -> Iterator[list[str]]:
        for learner in ("crf", "hmm"):
            commands = [f"urdu-tag -m {our_model(corpora, learner, corpus)}" for corpus in CORPORA]
            yield [f"`--learner {learner}`", *map(accuracy, commands, tests)]
        for name, peer in (("reference tagger", "reference"), ("UDPipe 1", "udpipe"), ("NLTK TnT", "nltk")):
            yield [name, *map(accuracy, [f"{PEER} {peer} tag {peer_model(corpora, peer, c)}" for c in CORPORA], tests)]

    tests = [corpora / corpus / "test.tsv" for corpus in CORPORA]
    table("Trained on the unmodified train split", ["Tagger", "UDTB UPOS", "MM-POST"], rows())


def bundled(corpora: Path) -> None:
    test = corpora / "udtb-upos/test.tsv"
    published = test.read_text("utf-8")
    ordinary = re.sub(r"ے(?=[^\W_])", "ی", published).replace("_", ZWNJ)
    rows: list[Sequence[object]] = [["`upos` on UDTB", accuracy("urdu-tag -m upos", test)]]
    for name, text in (("ordinary", ordinary), ("Arabic-keyboard", ordinary.translate(str.maketrans("یکہھ", "يكهه")))):
        (WORK / "respelt").write_text(text, "utf-8")
        rows.append([f"`upos` on UDTB in {name} letters", accuracy("urdu-tag -m upos", WORK / "respelt")])
    treebank = corpora / "udtb/test.conllu"
    (WORK / "raw").write_text(" ".join(re.findall("# text = (.*)", treebank.read_text("utf-8"))), "utf-8")
    spans = scored(f"urdu-tokenize {WORK / 'raw'}", treebank, "--task segment")["spans"]
    rows += [
        [f"`tokenize` on UDTB as one paragraph, F1 of {name}", spans[name]["f1"]] for name in ("words", "sentences")
    ]
    rows.append(["`ner` on UNER, entity F1", entities.entity_f1(load_model("ner"), entities.uner(corpora, "test"))])
    table("Bundled models", ["What", "Score"], rows)


def segmentation(corpora: Path) -> None:
    def spaces(lines: Sequence[str], flags: str, mark: str = " ") -> set[tuple[int, int]]:
        (WORK / "typed").write_text("\n".join(lines), "utf-8")
        run(f"urdu-segment --from text {flags} {WORK / 'typed'}", WORK / "spaced")
        return boundaries.gaps((WORK / "spaced").read_text("utf-8").split("\n"), mark)

    methods, gaps, f1 = ("--method crf", "--method maxmatch"), boundaries.gaps, boundaries.f1
    zia = boundaries.zia(corpora, "test")
    rows: list[Sequence[object]] = [
        [f"Zia, no spaces: {name} boundary F1"]
        + [
            f1(gaps(zia, mark), spaces(boundaries.unspaced(zia), f"--from-scratch {method}", mark))
            for method in methods
        ]
        for name, mark in (("word", " "), ("compound", ZWNJ))
    ]
    for name, gold in (("Zia", zia), ("MM-POST", boundaries.mmpost(corpora, "test"))):
        for damage, typed in (("dropped", boundaries.dropped(gold)), ("inserted", boundaries.inserted(gold))):
            scores = [f1(gaps(gold) ^ gaps(typed), spaces(typed, method) ^ gaps(typed)) for method in methods]
            rows.append([f"{name}, spaces {damage}: repair F1", *scores])
        changed = [100 * len(spaces(gold, method) ^ gaps(gold)) / len(gaps(gold)) for method in methods]
        rows.append([f"{name}, undamaged: % of boundaries changed", *changed])
    table("Segmentation", ["Test", "CRF", "Maximum matching"], rows)
