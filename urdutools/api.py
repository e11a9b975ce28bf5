"""The stages as functions and objects of plain strings."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import numpy as np

from urdutools.errors import InputError
from urdutools.models.decoding.constraints import Lexicon, frozen
from urdutools.pipeline import DEFAULT_MODELS, Job, Plan
from urdutools.script.spelling import Spelling
from urdutools.stages.segment.options import Segmenting
from urdutools.streams.blocks import Block, Layout
from urdutools.streams.reader import BLOCK_BYTES, unix_lines
from urdutools.tokens import Tokens

ModelName: TypeAlias = str | Path
Item = TypeVar("Item", bound=Sequence[Any])

_BATCH_TOKENS = 100_000


@dataclass(slots=True)
class Sentence:
    text: str
    tokens: list[str]
    tags: dict[str, list[str]]  # By field, such as "upos" and "xpos": a value for each token.


def normalize(
    text: str, *, strip_diacritics: bool = False, digits: str | None = None, urdu_punctuation: bool = False
) -> str:
    """Text in standard Urdu letters. `digits` is "ascii", "urdu" or "arabic"."""
    return _rewrite(Plan(Spelling(strip_diacritics, digits, urdu_punctuation)), text)


def segment(
    text: str,
    *,
    from_scratch: bool = False,
    compounds: bool = False,
    joiner: str | None = None,
    words: Iterable[str] = (),
    model: ModelName = "segment",
) -> str:
    """Text with its word boundaries put right, as `urdu-segment` does it."""
    choices = Segmenting(model, from_scratch, compounds, joiner, tuple(words))
    return _rewrite(Plan(lines=True, segmenting=choices), text)


def _rewrite(plan: Plan, text: str) -> str:
    job, lock = _shared(plan)
    with lock:
        return b"".join(job.rewrite(block.data) for block in _blocks(text)).decode()


def tokenize(text: str, *, lines: bool = False, wrapped: bool = False) -> list[list[str]]:
    """The tokens of each sentence."""
    job, lock = _shared(Plan(tokenize=True, lines=lines, wrapped=wrapped))
    with lock:
        found = (job.tokenizer(block.data) for block in _blocks(text, wrapped))
        return [sentence for tokens in found for sentence in tokens.by_sentence(tokens.forms.strings())]


class _Stages:
    """Holds a job. It pickles as its plan, and a process that unpickles it loads each plan's models once."""

    def __init__(self, plan: Plan) -> None:
        self._job = Job(plan)
        self._lock = threading.Lock()

    def __getstate__(self) -> Plan:
        return self._job.plan

    def __setstate__(self, plan: Plan) -> None:
        self._job, self._lock = _shared(plan)


class Tagger(_Stages):
    """One model, bundled or from a file, for text that is already tokenized."""

    def __init__(self, model: ModelName = "upos", *, exact: bool = False, lexicon: Lexicon | None = None) -> None:
        super().__init__(Plan(models=(model,), exact=exact, lexicon=frozen(lexicon)))

    def tag(self, words: Sequence[str]) -> list[str]:
        return next(self.tag_many([words]))

    def tag_many(self, sentences: Iterable[Sequence[str]]) -> Iterator[list[str]]:
        """The tags of each sentence. Much faster than `tag` in a loop."""
        for batch in _batches(sentences, _BATCH_TOKENS):
            if any(isinstance(words, str) or "" in words for words in batch):
                raise InputError("a sentence must be a list of words, none empty; Pipeline takes running text")
            tokens = Tokens.of(batch)
            with self._lock:
                self._job.annotate(tokens)
            tags = iter(tokens.annotations[0].strings())
            yield from (list(islice(tags, len(words))) for words in batch)


class Pipeline(_Stages):
    """Raw text to tagged sentences, as `urdu-tag` does it."""

    def __init__(
        self,
        models: ModelName | Sequence[ModelName] = DEFAULT_MODELS,
        *,
        normalize: bool = True,
        segment: bool = True,
        lines: bool = False,
        wrapped: bool = False,
        exact: bool = False,
        lexicon: Lexicon | None = None,
        confidence: bool = False,
    ) -> None:
        plan = Plan(
            spelling=Spelling() if normalize else None,
            tokenize=True,
            lines=lines,
            wrapped=wrapped,
            segmenting=Segmenting() if segment else None,
            models=(models,) if isinstance(models, ModelName) else tuple(models),
            exact=exact,
            lexicon=frozen(lexicon),
            confidence=confidence,
        )
        super().__init__(plan)

    def __call__(self, text: str) -> list[Sentence]:
        return next(self.many([text]))

    def many(self, texts: Iterable[str]) -> Iterator[list[Sentence]]:
        """The sentences of each text. Much faster than calls in a loop."""
        for batch in _batches(texts, BLOCK_BYTES // 2):
            results: list[list[Sentence]] = [[] for _ in batch]
            last_lines = np.cumsum([text.count("\n") + 2 for text in batch])
            for block in _blocks("\n\n".join(batch), self._job.plan.wrapped):
                with self._lock:
                    tokens, lines = self._job.analyse(block.data)
                fields = [annotation.field for annotation in tokens.annotations]
                columns = [tokens.forms.strings(), *(annotation.strings() for annotation in tokens.annotations)]
                parts = map(tokens.by_sentence, columns)
                owners = last_lines.searchsorted(lines + block.line).tolist()
                for owner, text, forms, *tags in zip(owners, tokens.texts.list(), *parts, strict=True):
                    results[owner].append(Sentence(text.decode(), forms, dict(zip(fields, tags, strict=True))))
            yield from results

    def conllu(self, text: str, *, id_prefix: str = "", first_line: int = 1) -> str:
        """The text as CoNLL-U. Give each shard of a corpus its own prefix, or the number of its first line."""
        blocks = _blocks(text, self._job.plan.wrapped, first_line)
        with self._lock:
            return b"".join(self._job(replace(block, id_prefix=id_prefix)) for block in blocks).decode()


@lru_cache(maxsize=8)
def _shared(plan: Plan) -> tuple[Job, threading.Lock]:
    return Job(plan), threading.Lock()


def _blocks(text: str, wrapped: bool = False, line: int = 1) -> Iterator[Block]:
    try:
        data = unix_lines(text.removeprefix("\N{ZERO WIDTH NO-BREAK SPACE}").encode())
    except UnicodeEncodeError as error:
        raise InputError("the text holds half a surrogate pair", line=line + text.count("\n", 0, error.start)) from None
    return Block(data, Layout("text", multiline=wrapped), line=line).cut(BLOCK_BYTES)


def _batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    batch: list[Item] = []
    total = 0
    for item in items:
        batch.append(item)
        total += len(item) + 1
        if total >= size:
            yield batch
            batch = []
            total = 0
    if batch:
        yield batch
