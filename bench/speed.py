"""The sections of the benchmark that time things."""

from collections.abc import Iterator
from functools import cache, partial
from itertools import chain
from pathlib import Path

from bench import inputs
from bench.timing import WORK, best, made, peak, printed, run, table
from urdutools.training.learners import LEARNERS

PEER = "python -m bench.peers"
TAG_COLUMNS = "urdu-tag -j 1 --from columns --to columns -m"

best_of_two = partial(best, most_runs=2)


def peer_model(corpora: Path, peer: str, corpus: str = "mmpost") -> Path:
    return made(f"{peer}-{corpus}.model", f"{PEER} {peer} train {{}} {corpora}/{corpus}/train.tsv")


@cache
def trained(corpora: Path, learner: str, corpus: str) -> tuple[Path, float]:
    """Trained anew in each benchmark, as the learners change and the peers do not."""
    path = WORK / f"{learner}-{corpus}.model"
    return path, run(f"urdu-train -q --learner {learner} -o {path} {corpora}/{corpus}/train.tsv")


def our_model(corpora: Path, learner: str, corpus: str = "mmpost") -> Path:
    return trained(corpora, learner, corpus)[0]


@cache
def reference_seconds(corpora: Path) -> float:
    columns = inputs.as_format(inputs.text(corpora, "makhzan"), "columns")
    return best(f"{PEER} reference tag {peer_model(corpora, 'reference')} {columns}")


def targets(corpora: Path) -> None:
    rows = chain(_tagging_targets(corpora), _call_targets(corpora), _stage_targets(corpora))
    table("Targets", ["Path", "Seconds", "Figure", "Unit", "Target"], rows)


def _tagging_targets(corpora: Path) -> Iterator[list[object]]:
    text = inputs.text(corpora, "makhzan")
    reference = reference_seconds(corpora)
    # Measuring the peak adds a hundredth of a second, and saves a run.
    default, megabytes = min(peak(f"urdu-tag -j 1 {text}", cores=1) for _ in range(2))
    yield ["Raw text to UPOS, CLE, lemmas and features", default, reference / default, "times the reference", 3]
    for name, command, target in (
        ("Raw text to UPOS and CLE", f"urdu-tag -j 1 -m upos -m cle {text}", 4),
        ("The same with `--confidence`", f"urdu-tag -j 1 -m upos -m cle --confidence {text}", 1.8),
        ("`-m cle` on columns", f"{TAG_COLUMNS} cle {inputs.as_format(text, 'columns')}", 10),
    ):
        seconds = best_of_two(command)
        yield [name, seconds, reference / seconds, "times the reference", target]
    on_two_cores = best_of_two(f"urdu-tag -j 2 {text}", cores=2)
    yield ["`-j 2` against `-j 1`", on_two_cores, default / on_two_cores, "times as fast", 1.75]
    with_entities = best_of_two(f"urdu-tag -j 1 -m upos -m cle -m morph -m ner {text}")
    yield ["`-m ner` added to the default", with_entities, with_entities / default, "times the default's time", ""]
    yield ["Peak memory with all four layers", "", megabytes, "MB", "at most 400"]


def _call_targets(corpora: Path) -> Iterator[list[object]]:
    source = inputs.text(corpora, "makhzan", 3 * 10**6)  # Enough for `calls.SENTENCES`.
    sentences = made(f"{source.stem}.sentences", f"urdu-tokenize --to text {source}")

    def seconds_a_call(call: str, model: Path | str = "") -> float:
        return min(printed(f"python -m bench.calls {call} {sentences} {model}") for _ in range(2))

    ratio = seconds_a_call("Tagger.tag") / seconds_a_call("reference", peer_model(corpora, "reference"))
    yield ["`Tagger.tag`, a sentence a call", "", ratio, "times the reference loop's time", "at most 3"]
    milliseconds = seconds_a_call("Pipeline") * 1000
    yield ["`Pipeline`, likewise, with UPOS and CLE", "", milliseconds, "ms a call", "at most 0.88"]


def _stage_targets(corpora: Path) -> Iterator[list[object]]:
    part = inputs.text(corpora, "makhzan", 10**7)
    seconds = best_of_two(f"urdu-segment -j 1 --from-scratch {part}")
    yield ["`segment --from-scratch`, on 10 MB", seconds, part.stat().st_size / 1e6 / seconds, "MB a second", 3]
    text = inputs.text(corpora, "makhzan")
    for name, ours, theirs, target in (
        ("`tokenize` against UDPipe's", "urdu-tokenize -j 1", f"{PEER} udpipe tokenize", 2.5),
        ("`segment` against `tag --no-segment`", "urdu-segment -j 1", "urdu-tag -j 1 --no-segment -m upos -m cle", ""),
    ):
        seconds = best_of_two(f"{ours} {text}")
        yield [name, seconds, best_of_two(f"{theirs} {text}") / seconds, "times as fast", target]


def tagging(corpora: Path) -> None:
    """Slow taggers get the first megabyte or five; all are compared by the token."""
    whole = inputs.count_tokens(inputs.text(corpora, "makhzan"))
    reference = whole / reference_seconds(corpora)
    taggers = {
        "`-m upos`": (f"{TAG_COLUMNS} upos", 10**9),
        "`-m cle --exact`": (f"{TAG_COLUMNS} cle --exact", 5 * 10**6),
        "`-m cle --confidence`": (f"{TAG_COLUMNS} cle --confidence", 5 * 10**6),
        "`-m upos-large`": (f"{TAG_COLUMNS} upos-large", 5 * 10**6),
        "`-m morph`": (f"{TAG_COLUMNS} morph", 10**9),
        **{
            f"`--learner {name}`": (f"{TAG_COLUMNS} {our_model(corpora, name)}", 5 * 10**6 if "lstm" in name else 10**9)
            for name in LEARNERS
        },
        "UDPipe 1, with UPOS": (f"{PEER} udpipe tag {peer_model(corpora, 'udpipe', 'udtb-upos')}", 10**6),
        "NLTK TnT": (f"{PEER} nltk tag {peer_model(corpora, 'nltk')}", 10**6),
    }

    def rows() -> Iterator[list[object]]:
        yield ["reference tagger", f"{whole:,}", f"{reference:,.0f}", 1.0]
        for name, (command, size) in taggers.items():
            source = inputs.text(corpora, "makhzan", size)
            tokens = inputs.count_tokens(source)
            rate = tokens / best(f"{command} {inputs.as_format(source, 'columns')}")
            yield [name, f"{tokens:,}", f"{rate:,.0f}", rate / reference]

    table("Tagging columns", ["Tagger", "Tokens", "Tokens a second", "Times the reference"], rows())


def training(corpora: Path) -> None:
    runs = {name: trained(corpora, name, "mmpost") for name in LEARNERS}
    rows = ([f"`{name}`", took, path.stat().st_size / 1e6] for name, (path, took) in runs.items())
    table("Training on MM-POST", ["Learner", "Seconds", "Model, MB"], rows)


def million_tokens(corpora: Path) -> Path:
    path = WORK / "million.tsv"
    path.write_bytes((corpora / "mmpost/train.tsv").read_bytes() * 11)
    return path


def crf_memory(corpora: Path) -> None:
    """Memory is at its peak once the optimiser's history is full, so ten iterations show it."""
    command = f"urdu-train -q --learner crf --iterations 10 -o {WORK}/million.model {million_tokens(corpora)}"
    _, megabytes = peak(command, cores=1)
    table("CRF training on a million tokens", ["Peak MB", "Target"], [[megabytes, "at most 1,000"]])


def scoring(corpora: Path) -> None:
    gold = million_tokens(corpora)
    predicted = made("million.tagged", f"urdu-tag -m cle {gold}")
    ours, theirs = best(f"urdu-eval --show all {gold} {predicted}"), best(f"{PEER} sklearn eval {gold} {predicted}")
    table(
        "Scoring a million tokens",
        ["`eval`, seconds", "scikit-learn", "Times as fast"],
        [[ours, theirs, theirs / ours]],
    )


def stages(corpora: Path) -> None:
    text = inputs.text(corpora, "makhzan")
    sentence = inputs.text(corpora, "news", 1)
    pairs = {
        "`normalize`, against urduhack": (f"urdu-normalize -j 1 {text}", f"{PEER} urduhack normalize {text}"),
        "`tag` on one sentence, against `import numpy`": (f"urdu-tag {sentence}", "python -c 'import numpy'"),
    }
    times = {name: (best(ours), best(theirs)) for name, (ours, theirs) in pairs.items()}
    rows = ([name, ours, theirs, theirs / ours] for name, (ours, theirs) in times.items())
    table("Raw Makhzan", ["What", "Seconds", "Peer's seconds", "Times as fast"], rows)
    sources = {"cle": inputs.text(corpora, "news", 3_300_000), "tweets": inputs.text(corpora, "tweets")}
    rates = [inputs.count_tokens(path) / best(f"urdu-tag -j 1 -m {name} {path}") for name, path in sources.items()]
    cells = [*(f"{rate:,.0f}" for rate in rates), rates[1] / rates[0]]
    table("Tokens a second in 3 MB of raw text", ["News with `cle`", "Tweets with `tweets`", "Ratio"], [cells])


def formats(corpora: Path) -> None:
    sources = {name: inputs.text(corpora, "makhzan", size) for name, size in inputs.SIZES.items()}
    sources |= {"News, 5 MB": inputs.text(corpora, "news"), "Tweets, 3 MB": inputs.text(corpora, "tweets")}
    every = ("text", "jsonl", "columns", "conllu")
    commands = {"normalize": every, "tokenize": every[:2], "segment": every, "tag": every}
    commands |= {"clean": every[:2], "convert --to slash": every[2:]}

    def seconds(command: str, format: str, source: Path) -> float | str:
        if format == "text" and source == sources["52 MB"] and command != "clean":
            return "above"  # `targets` and `stages` time these.
        path = inputs.tagged(source, format) if command.startswith("convert") else inputs.as_format(source, format)
        return best(f"urdu-{command} -q -j 1 {path}", seconds=0.6)

    rows = (
        [f"`{command}`", format, *(seconds(command, format, source) for source in sources.values())]
        for command, readable in commands.items()
        for format in readable
    )
    table("Seconds by command and format", ["Command", "Input", *sources], rows)


def api(corpora: Path) -> None:
    sources = {name: inputs.text(corpora, "makhzan", size) for name, size in inputs.SIZES.items()}
    in_bulk = ("normalize", "tokenize", "segment", "Pipeline.conllu", "Pipeline.many", "Tagger.tag_many")

    def seconds(call: str, source: Path) -> float:
        sentences = made(f"{source.stem}.sentences", f"urdu-tokenize --to text {source}")
        return best(f"python -m bench.api {call} {sentences}", seconds=0.6)

    rows = ([f"`{call}`", *(seconds(call, source) for source in sources.values())] for call in in_bulk)
    table("Seconds through the Python API", ["Call", *sources], rows)


def memory(corpora: Path) -> None:
    source = inputs.ever_new(corpora)
    rows = ([f"`{c}`", *peak(f"urdu-{c} -j 2 {source}", cores=2)] for c in ("normalize", "tokenize", "segment", "tag"))
    table("517 MB of ever new words, `-j 2`", ["Command", "Seconds", "Peak MB a process"], rows)
