"""The sections of the benchmark that score on test splits."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress
from pathlib import Path
from typing import Any

import regex

from bench.speed import PEER, our_model, peer_model
from bench.timing import WORK, run, table
from recipes.data import segmentation as boundaries
from recipes.data.corrections import relabelled
from recipes.data.entities import NAMES, il_ner
from recipes.data.languages import URDU_FILES, language_scores, lines_of
from recipes.data.morphology import morphology_scores
from recipes.data.uner import uner
from urdutools import Pipeline, normalize
from urdutools.corpus.corpus import Corpus, read_corpus
from urdutools.evaluation.accuracy import accuracy, entity_f1, predict, span_f1
from urdutools.languages.scores import load_weights
from urdutools.models.file import load_model
from urdutools.script.keys import fold
from urdutools.script.letters import ZWNJ
from urdutools.script.shapes import shape_of
from urdutools.script.spelling import Spelling, nfc
from urdutools.training.learners import LEARNERS

CORPORA = ("udtb-upos", "mmpost")
PEERS = {"reference tagger": "reference", "19-feature CRF": "plain", "UDPipe 1": "udpipe", "NLTK TnT": "nltk"}
_MERGED = {"ADPT": "ADP", "CONJ": "CCONJ"}
_ARABIC_KEYBOARD = str.maketrans("یکہھ", "يكهه")
_SHAPES = {
    "links": (r"https?://[!-~]*[\w/]", ["LINK"]),
    "hashtags": (r"#\w*\pL\w*", ["HASH"]),
    "mentions": (r"(?<![A-Za-z0-9])@[A-Za-z0-9_]+", ["PROPN"]),
    "emoji": (r"(?=\p{Emoji_Presentation}|\p{Extended_Pictographic}[\uFE0F\p{Emoji_Modifier}])\X", ["INTJE", "ICO"]),
}


def scored(command: str, gold: Path, flags: str = "") -> Any:
    run(command, WORK / "predicted")
    run(f"urdu-eval --json {flags} {gold} {WORK / 'predicted'}", WORK / "scores")
    return json.loads((WORK / "scores").read_text("utf-8"))


def with_interval(tagger: str, gold: Path, flags: str = "") -> str:
    scores = scored(f"{tagger} {gold}", gold, flags)
    return "{:.2f} ({:.1f} to {:.1f})".format(scores["accuracy"], *scores["interval"])


def taggers(corpora: Path) -> None:
    def rows() -> Iterator[list[str]]:
        for learner in LEARNERS:
            commands = [f"urdu-tag -m {our_model(corpora, learner, corpus)}" for corpus in CORPORA]
            yield [f"`--learner {learner}`", *map(with_interval, commands, tests)]
        for name, peer in PEERS.items():
            yield [
                name,
                *map(with_interval, [f"{PEER} {peer} tag {peer_model(corpora, peer, c)}" for c in CORPORA], tests),
            ]

    tests = [corpora / corpus / "test.tsv" for corpus in CORPORA]
    table("Trained on the unmodified train split", ["Tagger", "UDTB UPOS", "MM-POST"], rows())


def _name_f1(gold: Corpus) -> float:
    labels = [label if label[2:] in NAMES else "O" for label in predict(load_model("ner"), gold)]
    return span_f1(gold, labels)


def bundled(corpora: Path) -> None:
    test = corpora / "udtb-upos/test.tsv"
    published = test.read_text("utf-8")
    ordinary = re.sub(r"ے(?=[^\W_])", "ی", published).replace("_", ZWNJ)
    rows: list[Sequence[object]] = [
        [f"`{m}` on UDTB", with_interval(f"urdu-tag -m {m}", test)] for m in ("upos-large", "upos")
    ]
    for name, text in (("ordinary", ordinary), ("Arabic-keyboard", ordinary.translate(_ARABIC_KEYBOARD))):
        (WORK / "respelt").write_text(text, "utf-8")
        rows.append([f"`upos` on UDTB in {name} letters", with_interval("urdu-tag -m upos", WORK / "respelt")])
    treebank = corpora / "udtb/test.conllu"
    (WORK / "raw").write_text(" ".join(re.findall("# text = (.*)", treebank.read_text("utf-8"))), "utf-8")
    spans = scored(f"urdu-tokenize {WORK / 'raw'}", treebank, "--task segment")["spans"]
    rows += [
        [f"`tokenize` on UDTB as one paragraph, F1 of {name}", spans[name]["f1"]] for name in ("words", "sentences")
    ]
    rows.append(["`ner` on UNER, entity F1", entity_f1(load_model("ner"), uner(corpora, "test"))])
    rows.append(["`ner` on IL-NER, F1 of persons, places and organisations", _name_f1(il_ner(corpora, "test"))])
    if (sample := corpora / "genres/entities.bio").exists():
        rows.append(["`ner` on the genre sample (model-labelled), likewise", _name_f1(read_corpus([str(sample)]))])
    morphology = read_corpus([str(treebank)], "feats", lemma_column="lemma")
    for tagged_by, models in (("our", ["upos", "morph"]), ("the treebank's", ["morph"])):
        scores = morphology_scores(morphology, models)
        rows.append([f"`morph` on UDTB with {tagged_by} UPOS, FEATS", scores["accuracy"]])
        rows.append([f"`morph` on UDTB with {tagged_by} UPOS, LEMMA with both sides respelt", scores["lemma accuracy"]])
    mmpost = read_corpus([str(corpora / "mmpost/test.tsv")])
    tags = predict(load_model("cle"), mmpost)
    for kind, gold in (("published", mmpost), ("corrected", relabelled(mmpost, "cle"))):
        rows.append([f"`cle` on MM-POST, {kind} labels", accuracy(gold.labels, tags)])
    table("Bundled models", ["What", "Score"], rows)


def genres(corpora: Path) -> None:
    """The held-out tenth of the everyday corpus, and the genre sample if it is at hand. Both are model-labelled."""
    taggers = {f"`{name}`": f"urdu-tag -m {name}" for name in ("upos", "upos-large")}
    taggers["UDPipe 1, trained on UDTB"] = f"{PEER} udpipe tag {peer_model(corpora, 'udpipe', 'udtb-upos')}"
    for title, pattern in (("Everyday dev", "everyday/dev-*.tsv"), ("Genre sample", "genres/*.tsv")):
        paths = sorted(corpora.glob(pattern))
        rows = []
        for name, command in taggers.items() if paths else ():
            verdicts = [_verdicts(command, path) for path in paths]
            rows.append([name, *(100 * sum(each) / len(each) for each in (*verdicts, [*chain(*verdicts)]))])
        if rows:
            table(f"{title}: UPOS, model-labelled", ["Tagger", *(path.stem for path in paths), "All"], rows)


def _verdicts(command: str, path: Path) -> list[bool]:
    """Whether each word's tag is among those that the file allows. Punctuation and symbols are left out."""
    rows = [line.split("\t") for line in path.read_text("utf-8").split("\n")]
    (WORK / "forms").write_text("\n".join(row[0] for row in rows), "utf-8")
    run(f"{command} {WORK / 'forms'}", WORK / "predicted")
    tags = [line.split("\t")[-1] for line in (WORK / "predicted").read_text("utf-8").split("\n") if line]
    allowed = [set(row[1].split("|")) for row in rows if row[0]]
    return [tag in each for tag, each in zip(tags, allowed, strict=True) if not each & {"PUNCT", "SYM"}]


def domains(corpora: Path) -> None:
    news = read_corpus([str(corpora / "unlt/pos-news.tsv")])
    (WORK / "unlt").write_text("".join("".join(f"{form}\n" for form, _ in s) + "\n" for s in news.sentences()), "utf-8")
    counted = [shape_of(key) != "number" and key not in ("بھی", "ہی") for key in fold(news.forms)]

    def errors(name: str, command: str) -> list[object]:
        run(f"{command} {WORK / 'unlt'}", WORK / "predicted")
        pairs = compress(zip(news.labels, read_corpus([str(WORK / "predicted")]).labels, strict=True), counted)
        wrong = Counter(pair for pair in pairs if pair[0] != pair[1])
        return [name, wrong.total(), wrong["NN", "NNP"], wrong.total() - wrong["NN", "NNP"]]

    rows = [
        errors("19-feature CRF", f"{PEER} plain tag {peer_model(corpora, 'plain')}"),
        errors("`cle`", "urdu-tag -m cle"),
    ]
    table(f"Errors in {sum(counted):,} tokens of UNLT's news", ["Tagger", "All", "NN tagged NNP", "Others"], rows)

    sample = read_corpus([str(corpora / "tweets/sample.txt")])
    strict = sample.labels, predict(load_model("tweets"), sample)
    merged = ([re.sub("^PRON.*", "PRON", _MERGED.get(tag, tag)) for tag in tags] for tags in strict)
    table(f"`tweets` on {len(sample)} tokens of tweets", ["Strict", "Merged"], [[accuracy(*strict), accuracy(*merged)]])


def languages(corpora: Path) -> None:
    scores = language_scores(corpora, "test", load_weights())
    arabic = lines_of(corpora, "arabic", "test")
    scores["arabic lines that keep their letters"] = _percent_same(map(nfc, arabic), normalize("\n".join(arabic)))
    for name in URDU_FILES:
        typed = normalize("\n".join(lines_of(corpora, name, "test"))).translate(_ARABIC_KEYBOARD)
        scores[f"{name} lines mended from an Arabic keyboard"] = _percent_same(
            Spelling()(typed).split("\n"), normalize(typed)
        )
    table("Other languages", ["Measure", "Score"], scores.items())


def _percent_same(lines: Iterable[str], text: str) -> float:
    same = [line == other for line, other in zip(lines, text.split("\n"), strict=True)]
    return 100 * sum(same) / len(same)


def shapes(corpora: Path) -> None:
    """Finds links, hashtags, mentions and emoji by patterns of its own, and looks for each among the tagged tokens."""
    lines = normalize((corpora / "raw/tweets.txt").read_text("utf-8")).split("\n")
    found, right = Counter[str](), Counter[str]()
    for line, sentences in zip(lines, Pipeline("tweets").many(lines), strict=True):
        tagged = {pair for each in sentences for pair in zip(each.tokens, each.tags["xpos"], strict=True)}
        tagged |= {(re.sub("R[TP] ?|:", "", form), "PROPN") for form, tag in tagged if tag in ("RET", "REP")}
        for name, (pattern, tags) in _SHAPES.items():
            for text in regex.findall(pattern, line):
                found[name] += 1
                right[name] += any((text, tag) in tagged for tag in tags)
    table(
        "Raw tweets",
        ["Kind", "Found", "One token, rightly tagged"],
        ([name, found[name], right[name]] for name in _SHAPES),
    )


def segmentation(corpora: Path) -> None:
    def by_each_method(lines: Sequence[str], flags: str = "") -> Iterator[list[str]]:
        (WORK / "typed").write_text("\n".join(lines), "utf-8")
        for method in ("crf", "maxmatch"):
            run(f"urdu-segment --from text --method {method} {flags} {WORK / 'typed'}", WORK / "spaced")
            yield (WORK / "spaced").read_text("utf-8").split("\n")

    rows: list[Sequence[object]] = []
    zia = boundaries.zia(corpora, "test")
    from_scratch = list(by_each_method(boundaries.unspaced(zia), "--from-scratch"))
    for name, mark in (("word", " "), ("compound", ZWNJ)):
        scores = [boundaries.boundary_f1(zia, lines, mark) for lines in from_scratch]
        rows.append([f"Zia, no spaces: {name} boundary F1", *scores])
    for name, gold in (("Zia", zia), ("MM-POST", boundaries.mmpost(corpora, "test"))):
        for damage, typed in (("dropped", boundaries.dropped(gold)), ("inserted", boundaries.inserted(gold))):
            scores = [boundaries.repair_f1(gold, typed, lines) for lines in by_each_method(typed)]
            rows.append([f"{name}, spaces {damage}: repair F1", *scores])
        spaces = boundaries.gaps(gold)
        changed = [100 * len(boundaries.gaps(lines) ^ spaces) / len(spaces) for lines in by_each_method(gold)]
        rows.append([f"{name}, undamaged: % of boundaries changed", *changed])
    table("Segmentation", ["Test", "CRF", "Maximum matching"], rows)
