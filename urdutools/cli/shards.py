"""The work of urdu-tag in two halves, for engines that run on many machines.

`cut` reads the input as urdu-tag does and gives tasks. A task holds all that its tagging needs but the model files,
so any machine can run it. The outputs, in order, are the bytes of a single run.

For GNU parallel, a task travels as a line. It is a pickle, so `run` is only for what `cut` wrote:

    python -m urdutools.cli.shards cut FLAGS FILE | python -m urdutools.cli.shards run
"""

import base64
import glob
import pickle
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeAlias

import click

from urdutools.cli import tag
from urdutools.cli.common.failure import Command
from urdutools.cli.common.fitting import fitting
from urdutools.cli.common.inputs import command_sources
from urdutools.errors import OptionError
from urdutools.pipeline import Job, Plan
from urdutools.streams.blocks import Block
from urdutools.streams.output import open_output
from urdutools.streams.salvage import salvage

BadRecord: TypeAlias = tuple[bytes, str]  # With its error.

# The formats that have no beginning or end, so that parts can simply follow one another.
_JOINABLE = ("conllu", "columns", "jsonl", "slash")

_job = lru_cache(maxsize=1)(Job)  # A worker loads the models once.


@dataclass(frozen=True)
class Task:
    plan: Plan
    block: Block
    skip_bad: str | None  # The file for this task's bad records.

    def run(self) -> bytes:
        job = _job(self.plan)
        if not self.skip_bad:
            return job(self.block)
        output, skipped = salvage(job, self.block)
        _save(skipped, self.skip_bad)
        return output


def read_flags(flags: dict[str, Any]) -> tuple[Plan, dict[str, Any]]:
    """As `tag.read_flags`, but it refuses what only a single run can do."""
    plan, io = tag.read_flags(**flags)
    if io["output"] != "-" or io["jobs"]:
        raise OptionError("the engine places the output and counts the workers; drop -o and -j")
    if len(io["files"]) > 1:
        raise OptionError("give one file or folder as the input")
    if plan.to not in (None, *_JOINABLE):
        raise OptionError(f"{plan.to} cannot be written in parts; give --to {' or '.join(_JOINABLE)}")
    if io["skip_bad"] and (earlier := glob.glob(f"{glob.escape(io['skip_bad'])}.[0-9]*")):
        raise OptionError(f"--skip-bad could replace {min(earlier)}; give another name, or remove those files")
    return plan, io


def cut(plan: Plan, io: dict[str, Any]) -> Iterator[Task]:
    """It needs the context of a command with the flags of urdu-tag."""
    sources = command_sources()
    skip_bad = io["skip_bad"]
    unread: list[BadRecord] = []
    if skip_bad:
        sources.on_bad = lambda record, error: unread.append((record, str(error)))
    for number, block in enumerate(fitting(sources.blocks(io["files"])), 1):
        if block.layout.written_back:
            raise OptionError(f"{block.layout.written_back} cannot be written in parts; give --to jsonl or --to conllu")
        yield Task(plan, block, skip_bad and f"{skip_bad}.{number}")
    _save(unread, f"{skip_bad}.0")


def _save(skipped: list[BadRecord], path: str) -> None:
    if not skipped:
        return
    with open_output(path) as stream:
        stream.write(b"".join(record for record, _ in skipped))
    _, first_error = skipped[0]
    click.echo(f"skipped {len(skipped)} bad records, saved in {path}; the first: {first_error}", err=True)


def _write_tasks(**flags: Any) -> None:
    with open_output("-") as stream:
        for task in cut(*read_flags(flags)):
            stream.write(base64.b64encode(pickle.dumps(task)) + b"\n")


def _run_tasks() -> None:
    with open_output("-") as stream:
        for line in sys.stdin.buffer:
            stream.write(pickle.loads(base64.b64decode(line)).run())


def main() -> None:
    commands = {
        "cut": Command("cut", params=tag.command.params, callback=_write_tasks),
        "run": Command("run", callback=_run_tasks),
    }
    commands[sys.argv[1]].main(sys.argv[2:], prog_name="urdu-tag")


if __name__ == "__main__":
    main()
