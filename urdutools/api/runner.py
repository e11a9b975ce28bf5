"""Feeds strings to a job in blocks, and keeps the job sound across threads, forks and pickling."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, TypeVar
from weakref import WeakSet

from urdutools.api.arguments import (
    checked_string,
)
from urdutools.errors import InputError, OptionError
from urdutools.forking import starting
from urdutools.models.file import load_model
from urdutools.models.header import MorphHeader, TaggerHeader
from urdutools.pipeline import Job, Plan
from urdutools.streams.blocks import Block, Layout
from urdutools.streams.reader import BLOCK_BYTES, unix_lines
from urdutools.tokens import Tokens

Item = TypeVar("Item", bound=Sequence[Any])
Answer = TypeVar("Answer")

BATCH_TOKENS = 100_000  # About a block's worth.
BYTE_ORDER_MARK = "\N{ZERO WIDTH NO-BREAK SPACE}"


class Runner:
    """Lends a plan's job to one call at a time.

    A call that is cut short, by an exception or by a fork, may leave the job's caches half updated.
    So the job is kept only if the call returns, and otherwise the next call gets a new one.
    """

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.lock = threading.Lock()
        with starting:
            # A new job must not depend on the models' files being still there.
            self.models = tuple(map(load_model, plan.models))
            self._loaded_plan = replace(plan, models=self.models)
            self._job: Job | None = Job(self._loaded_plan)
            _runners.add(self)
        self._has_run = False
        fields = [model.header.field for model in self.models if isinstance(model.header, TaggerHeader)]
        fields += ["feats" for model in self.models if isinstance(model.header, MorphHeader)]
        if repeated := [field for field in fields if fields.count(field) > 1]:
            raise OptionError(f"two models fill the field {repeated[0]}; give each a Pipeline of its own")

    def run(self, call: Callable[[Job], Answer]) -> Answer:
        with self.lock:
            if self._has_run and self._job:
                return self._lend(call)
            with starting:
                return self._lend(call)

    def annotated(self, sentences: Sequence[Sequence[str]]) -> Tokens:
        """The words of sentences that are already tokenized, with the models' annotations."""
        try:
            tokens = Tokens.of(sentences)
        except UnicodeEncodeError:
            raise InputError("a word holds half a surrogate pair") from None
        self.run(partial(Job.annotate, tokens=tokens))
        return tokens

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


_runners: WeakSet[Runner] = WeakSet()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_unlock_in_child)


class Stages:
    """It pickles as its plan, and a process that unpickles it loads each plan's models once."""

    def __init__(self, plan: Plan) -> None:
        self._runner = Runner(plan)

    @property
    def plan(self) -> Plan:
        return self._runner.plan

    def __getstate__(self) -> Plan:
        return self.plan

    def __setstate__(self, plan: Plan) -> None:
        self._runner = shared_runner(plan)


@lru_cache(maxsize=8)
def shared_runner(plan: Plan) -> Runner:
    return Runner(plan)


def text_blocks(text: str, wrapped: bool = False, line: int = 1) -> Iterator[Block]:
    try:
        data = unix_lines(checked_string(text).removeprefix(BYTE_ORDER_MARK).encode())
    except UnicodeEncodeError as error:
        raise InputError("the text holds half a surrogate pair", line=line + text.count("\n", 0, error.start)) from None
    return Block(data, Layout("text", multiline=wrapped), line=line).cut(BLOCK_BYTES)


def batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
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
