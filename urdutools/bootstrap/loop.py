"""The loop of Baig et al. 2020, in which a tagger's guesses are corrected and it learns from them, kept in a folder."""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import count, islice, takewhile
from pathlib import Path

import numpy as np

from urdutools.bootstrap.corrections import DOUBT, read_corrections
from urdutools.corpus.corpus import Corpus, check_same_tagset, read_corpus
from urdutools.corpus.reading import forms_of, read_tokens
from urdutools.errors import InputError
from urdutools.evaluation.accuracy import accuracy, predict
from urdutools.formats.cells import inert
from urdutools.formats.columns import write_columns
from urdutools.formats.reader import Reader
from urdutools.models.file import save_model, to_bytes
from urdutools.models.header import TaggerHeader
from urdutools.models.model import Model
from urdutools.models.tagger import BlockTagger
from urdutools.streams.output import open_output
from urdutools.streams.reader import read_lines
from urdutools.tokens import Tokens
from urdutools.training.adaptation.adapt import adapt, check_base, load_base
from urdutools.training.settings import Settings
from urdutools.training.train import train

CHOICES = ("least-confident", "random")

_NO_SCORE = "NA"  # In the log of a loop that has no dev set.
_DOUBTFUL = 0.9  # A tag with a lower probability is marked.
_SHORT = 5  # Added to a sentence's length, so that the least confident are not all fragments.


class Loop:
    """Every file appears whole or not at all, and none is written that a person edits once it is there."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)
        self.base = self.folder / "base.model"  # If it is there, each round adapts it.

    def file(self, number: int, kind: str) -> Path:
        return self.folder / f"round-{number}.{kind}"

    def rounds(self, kind: str = "added.tsv") -> list[int]:
        """The rounds, from 1, that have such a file."""
        if not (self.folder / "pool.tsv").exists():
            raise InputError("holds no loop; make one with: urdu-bootstrap start", str(self.folder))
        return list(takewhile(lambda number: self.file(number, kind).exists(), count(1)))

    def start(
        self,
        seed_corpus: Corpus | None,
        dev: Corpus | None,
        raw: Iterable[Tokens],
        tags: Iterable[str],
        base: Model | None = None,
    ) -> None:
        """It needs a seed corpus, a base model, or both."""
        if (self.folder / "pool.tsv").exists():
            raise InputError("holds a loop already; go on with it, or name a new folder", str(self.folder))
        corpora = {name: corpus for name, corpus in (("seed.tsv", seed_corpus), ("dev.tsv", dev)) if corpus}
        check_same_tagset(seed_corpus, dev)
        tagged = set(forms_of([corpus.tokens() for corpus in corpora.values()]))
        pool = [sentence for sentence in dict.fromkeys(forms_of(raw)) if sentence not in tagged]
        if not pool:
            raise InputError("the raw text has no sentence that is not tagged already")
        allowed = set(tags).union(*(corpus.labels for corpus in corpora.values()))
        texts = {name: corpus.as_columns() for name, corpus in corpora.items()}
        if base:
            _check_base(base, corpora.values())
            allowed.update(base.header_of(TaggerHeader).labels)
            texts[self.base.name] = to_bytes(base)
        texts["tags.txt"] = "".join(f"{tag}\n" for tag in sorted(allowed)).encode()
        texts["pool.tsv"] = write_columns(Tokens.of(pool), [])  # Last, as it marks a finished start.
        for name in ("seed.tsv", "dev.tsv", self.base.name, "tags.txt"):
            path = self.folder / name
            if path.exists() and path.read_bytes() != texts.get(name):
                raise InputError("would be replaced or taken for the loop's own; name a new folder", str(path))
        self.folder.mkdir(parents=True, exist_ok=True)
        for name, text in texts.items():
            _write(self.folder / name, text)

    def train(self, settings: Settings) -> dict[str, str]:
        """Trains on all that is corrected, and logs and returns the round's figures."""
        rounds = self.rounds()
        base = load_base(str(self.base)) if self.base.exists() else None
        seed_file = self.folder / "seed.tsv"
        files = [seed_file] if seed_file.exists() or not base else []
        files += [self.file(number, "added.tsv") for number in rounds]
        corpus = _tagged(*files) if files else Corpus.of([])
        model = _learn(base, corpus, settings)
        logged_score = _NO_SCORE
        if (self.folder / "dev.tsv").exists():
            dev = _tagged(self.folder / "dev.tsv")
            score = accuracy(dev.labels, predict(model, dev))
            model.header.scores = {"dev accuracy": round(score, 2)}
            logged_score = f"{score:.2f}"
        guessed = [tag for number in rounds for tag in _tagged(self.file(number, "picked.tsv")).labels]
        corrected = corpus.labels[len(corpus) - len(guessed) :]
        figures = {
            "round": str(len(rounds)),
            "sentences": str(len(corpus.bounds) - 1),
            "tokens": str(len(corpus)),
            "checked": str(len(guessed)),
            "changed": str(sum(map(str.__ne__, guessed, corrected))),
            "accuracy": logged_score,
        }
        self._log(figures)
        save_model(model, self.file(len(rounds), "model"))
        return figures

    def _log(self, figures: dict[str, str]) -> None:
        """Adds the round's row, in place of any that it had."""
        log = self.folder / "log.tsv"
        rows = [line.split() for _, line in read_lines(str(log))][1:] if log.exists() else []
        other_rounds = [row for row in rows if row[0] != figures["round"]]
        table = [list(figures), *other_rounds, list(figures.values())]
        _write(log, "".join("\t".join(cells) + "\n" for cells in table).encode())

    def pick(self, size: int, choice: str, seed: int) -> Path:
        """Writes the next batch for a person to correct, unless it is there."""
        number = len(self.rounds()) + 1
        picked = self.file(number, "picked.tsv")
        todo = self.file(number, "todo.tsv")
        if not picked.exists():
            _write(picked, self._batch(number, size, choice, seed))
        if not todo.exists():
            _write(todo, _for_correcting(_tagged(picked)))
        return todo

    def _batch(self, number: int, size: int, choice: str, seed: int) -> bytes:
        if not (model := self.file(number - 1, "model")).exists():
            raise InputError("is missing; make it with: urdu-bootstrap train", str(model))
        earlier = [self.file(done, "picked.tsv") for done in range(1, number)]
        taken = set(_sentences(*earlier))
        pool = [sentence for sentence in _sentences(self.folder / "pool.tsv") if sentence not in taken]
        if not pool:
            raise InputError("is used up; append more sentences to it", str(self.folder / "pool.tsv"))
        tagger = BlockTagger([model], confidence=True)
        if choice == "random":
            order = np.random.default_rng([seed, number]).permutation(len(pool))
        else:
            tokens = Tokens.of(pool)
            _, probabilities, *_ = tagger(tokens)
            doubts = 1 - np.array(probabilities.strings(), float)
            mean_doubts = np.add.reduceat(doubts, tokens.bounds[:-1]) / (tokens.sizes + _SHORT)
            order = np.argsort(-mean_doubts, kind="stable")
        chosen = Tokens.of([pool[index] for index in np.sort(order[:size]).tolist()])
        tags, probabilities, *_ = tagger(chosen)  # Any lemmas follow.
        return write_columns(chosen, [probabilities, tags])

    def check(self, encoding: str) -> tuple[dict[int, Corpus], list[InputError]]:
        """Every round's corrections, so that a late change to an earlier round counts too, and their faults."""
        if not (rounds := self.rounds("picked.tsv")):
            raise InputError("has no batch yet; make one with: urdu-bootstrap pick", str(self.folder))
        tags = {line for _, line in read_lines(str(self.folder / "tags.txt"))}
        batches = {}
        faults = []
        for number in rounds:
            batch = _tagged(self.file(number, "picked.tsv"))
            corrected = self.file(number, "corrected.tsv")
            if not corrected.exists():
                raise InputError(f"is missing; correct {self.file(number, 'todo.tsv')} and save it so", str(corrected))
            batch.labels, found = read_corrections(str(corrected), batch.forms, tags, encoding)
            batches[number] = batch
            faults += found
        return batches, faults

    def add(self, batches: dict[int, Corpus]) -> None:
        for number, batch in batches.items():
            path = self.file(number, "added.tsv")
            text = batch.as_columns()
            if not path.exists() or path.read_bytes() != text:  # An untouched file spares make its work.
                _write(path, text)


def _learn(base: Model | None, corpus: Corpus, settings: Settings) -> Model:
    if not base:
        return train(corpus, settings)
    return adapt(base, corpus, settings) if corpus else base


def _check_base(base: Model, corpora: Iterable[Corpus]) -> None:
    if len(BlockTagger([base]).only_predictor.decoder.columns) > 1:
        raise InputError("reads other columns than the words, which a loop does not keep", base.name)
    for corpus in corpora:
        check_base(base, corpus)


def _for_correcting(batch: Corpus) -> bytes:
    """A row for each token that is safe in a spreadsheet: its form, its tag, and a mark if that is doubtful."""
    text = io.StringIO()
    writer = csv.writer(text, "excel-tab", lineterminator="\n")
    rows = zip(*batch.columns, strict=True)
    for length in np.diff(batch.bounds).tolist():
        for form, probability, tag in islice(rows, length):
            mark = [DOUBT] if float(probability) < _DOUBTFUL else []
            writer.writerow([inert(form), inert(tag), *mark])
        writer.writerow([])
    return text.getvalue().encode()


def _tagged(*paths: Path) -> Corpus:
    return read_corpus(list(map(str, paths)), reader=Reader(("columns",)))


def _sentences(*paths: Path) -> Iterator[tuple[str, ...]]:
    return forms_of(read_tokens(list(map(str, paths)), Reader(("columns",))))


def _write(path: Path, text: bytes) -> None:
    with open_output(str(path)) as stream:
        stream.write(text)
