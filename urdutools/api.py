"""The stages as functions and objects of plain strings."""

import os
import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import islice, repeat
from pathlib import Path
from typing import Any, TypeAlias, TypeVar
from weakref import WeakSet

import numpy as np

from urdutools.errors import InputError, OptionError
from urdutools.forking import starting
from urdutools.grammar.features import Reading
from urdutools.models.decoding.constraints import Lexicon, frozen
from urdutools.models.file import load_model
from urdutools.models.header import MorphHeader, TaggerHeader
from urdutools.pipeline import DEFAULT_MODELS, Job, Plan
from urdutools.script.spelling import Spelling
from urdutools.stages.segment.options import Segmenting
from urdutools.streams.blocks import Block, Layout
from urdutools.streams.reader import BLOCK_BYTES, unix_lines
from urdutools.tokens import Tokens

ModelName: TypeAlias = str | Path
Item = TypeVar("Item", bound=Sequence[Any])
Answer = TypeVar("Answer")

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
    listed = tuple(map(_string, _several(words, "words")))
    choices = Segmenting(_model_name(model), from_scratch, compounds, joiner, listed)
    return _rewrite(Plan(lines=True, segmenting=choices), text)


def _rewrite(plan: Plan, text: str) -> str:
    blocks = _blocks(text)
    return _shared(plan).run(lambda job: b"".join(job.rewrite(block.data) for block in blocks)).decode()


def tokenize(text: str, *, lines: bool = False, wrapped: bool = False) -> list[list[str]]:
    """The tokens of each sentence."""
    blocks = _blocks(text, wrapped)

    def sentences(job: Job) -> list[list[str]]:
        found = (job.tokenizer(block.data) for block in blocks)
        return [sentence for tokens in found for sentence in tokens.by_sentence(tokens.forms.strings())]

    return _shared(Plan(tokenize=True, lines=lines, wrapped=wrapped)).run(sentences)


def analyse(word: str) -> list[Reading]:
    """The readings that the grammar gives a word, the commoner lemmas first. An unknown word gets guesses."""
    from urdutools.grammar.listing import readings_of

    if len(_string(word).split()) != 1:
        raise InputError("analyse takes one word; Pipeline takes running text")
    try:
        with starting:
            return readings_of(word.strip())
    except UnicodeEncodeError:
        raise InputError("the word holds half a surrogate pair") from None


class _Runner:
    """Lends a plan's job to one call at a time.

    A call that is cut short, by an exception or by a fork, may leave the job's caches half updated.
    So the job is kept only if the call returns, and otherwise the next call gets a new one.
    """

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.lock = threading.Lock()
        with starting:
            # A new job must not depend on the models' files being still there.
            models = tuple(map(load_model, plan.models))
            self._loaded_plan = replace(plan, models=models)
            self._job: Job | None = Job(self._loaded_plan)
            _runners.add(self)
        self._has_run = False
        fields = [model.header.field for model in models if isinstance(model.header, TaggerHeader)]
        fields += ["feats" for model in models if isinstance(model.header, MorphHeader)]
        if repeated := [field for field in fields if fields.count(field) > 1]:
            raise OptionError(f"two models fill the field {repeated[0]}; give each a Pipeline of its own")

    def run(self, call: Callable[[Job], Answer]) -> Answer:
        with self.lock:
            if self._has_run and self._job:
                return self._lend(call)
            with starting:
                return self._lend(call)

    def _lend(self, call: Callable[[Job], Answer]) -> Answer:
        job = self._job or Job(self._loaded_plan)
        self._job = None
        answer = call(job)
        self._job = job
        self._has_run = True
        return answer


def _unlock_in_child() -> None:
    """The threads that held these locks are not in the new process."""
    for runner in _runners:
        runner.lock = threading.Lock()


_runners: WeakSet[_Runner] = WeakSet()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_unlock_in_child)


class _Stages:
    """It pickles as its plan, and a process that unpickles it loads each plan's models once."""

    def __init__(self, plan: Plan) -> None:
        self._runner = _Runner(plan)

    @property
    def plan(self) -> Plan:
        return self._runner.plan

    def __getstate__(self) -> Plan:
        return self.plan

    def __setstate__(self, plan: Plan) -> None:
        self._runner = _shared(plan)


class Tagger(_Stages):
    """One model, bundled or from a file, for text that is already tokenized."""

    def __init__(self, model: ModelName = "upos", *, exact: bool = False, lexicon: Lexicon | None = None) -> None:
        super().__init__(Plan(models=(_model_name(model),), exact=exact, lexicon=_lexicon(lexicon)))

    def tag(self, words: Sequence[str]) -> list[str]:
        return next(self.tag_many([words]))

    def tag_many(self, sentences: Iterable[Sequence[str]]) -> Iterator[list[str]]:
        """The tags of each sentence. Much faster than `tag` in a loop."""
        for batch in _batches(map(_words, _several(sentences, "sentences")), _BATCH_TOKENS):
            try:
                tokens = Tokens.of(batch)
            except UnicodeEncodeError:
                raise InputError("a word holds half a surrogate pair") from None
            self._runner.run(partial(Job.annotate, tokens=tokens))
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
        segmenter: ModelName | None = None,
        words: Iterable[str] = (),
        lines: bool = False,
        wrapped: bool = False,
        exact: bool = False,
        lexicon: Lexicon | None = None,
        confidence: bool = False,
    ) -> None:
        names = [models] if isinstance(models, ModelName) or not isinstance(models, Iterable) else models
        listed = tuple(map(_string, _several(words, "words")))
        if not segment and (segmenter or listed):
            raise OptionError("segment=False leaves nothing for segmenter or words to do")
        segmenting = Segmenting("segment" if segmenter is None else _model_name(segmenter), words=listed)
        plan = Plan(
            spelling=Spelling() if normalize else None,
            tokenize=True,
            lines=lines,
            wrapped=wrapped,
            segmenting=segmenting if segment else None,
            segmenter_named=segmenter is not None,
            models=tuple(map(_model_name, names)),
            exact=exact,
            lexicon=_lexicon(lexicon),
            confidence=confidence,
        )
        super().__init__(plan)

    def __call__(self, text: str) -> list[Sentence]:
        return next(self.many([text]))

    def many(self, texts: Iterable[str]) -> Iterator[list[Sentence]]:
        """The sentences of each text. Much faster than calls in a loop."""
        for batch in _batches(map(_string, _several(texts, "texts")), BLOCK_BYTES // 2):
            results: list[list[Sentence]] = [[] for _ in batch]
            last_lines = np.cumsum([text.count("\n") + 2 for text in batch])
            for block in _blocks("\n\n".join(batch), self._runner.plan.wrapped):
                tokens, lines = self._runner.run(partial(Job.analyse, text=block.data))
                fields = [annotation.field for annotation in tokens.annotations]
                columns = [tokens.forms.strings(), *(annotation.strings() for annotation in tokens.annotations)]
                parts = map(tokens.by_sentence, columns)
                owners = last_lines.searchsorted(lines + block.line).tolist()
                for owner, text, forms, *tags in zip(owners, tokens.texts.list(), *parts, strict=True):
                    results[owner].append(Sentence(text.decode(), forms, dict(zip(fields, tags, strict=True))))
            yield from results

    def conllu(self, text: str, *, id_prefix: str = "", first_line: int = 1) -> str:
        """The text as CoNLL-U. Give each shard of a corpus its own prefix, or the number of its first line."""
        blocks = _blocks(text, self._runner.plan.wrapped, first_line)
        named = (replace(block, id_prefix=_string(id_prefix)) for block in blocks)
        return self._runner.run(lambda job: b"".join(map(job, named))).decode()


@lru_cache(maxsize=8)
def _shared(plan: Plan) -> _Runner:
    return _Runner(plan)


def _string(value: object) -> str:
    if not isinstance(value, str):
        raise InputError(f"a string is needed, not {type(value).__name__}")
    return value


def _several(values: object, what: str) -> Iterable[Any]:
    """A string is iterable too, but would be taken letter by letter."""
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise InputError(f"a list of {what} is needed, not {type(values).__name__}")
    return values


def _words(sentence: object) -> list[str]:
    words = list(_several(sentence, "words"))
    if not all(map(isinstance, words, repeat(str))) or "" in words:
        raise InputError("a sentence must be a list of words, each a string and none empty")
    return words


def _model_name(value: object) -> ModelName:
    if not isinstance(value, ModelName):
        raise OptionError(f"a model is given by its name or path, not by {type(value).__name__}")
    return value


def _lexicon(lexicon: Lexicon | None) -> tuple[tuple[str, tuple[str, ...]], ...]:
    if lexicon is None:
        return ()
    if not isinstance(lexicon, Mapping):
        raise OptionError(f"a lexicon is a dict from a word to its tags, not {type(lexicon).__name__}")
    for word, tags in lexicon.items():
        listed = tags if isinstance(tags, Collection) else [tags]
        if not all(isinstance(each, str) for each in (word, *listed)):
            raise OptionError(f"a lexicon's words and tags are strings, unlike its entry for {word!r}")
    return frozen(lexicon)


def _blocks(text: str, wrapped: bool = False, line: int = 1) -> Iterator[Block]:
    try:
        data = unix_lines(_string(text).removeprefix("\N{ZERO WIDTH NO-BREAK SPACE}").encode())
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
