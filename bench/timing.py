"""Runs commands as whole processes and tabulates what they took."""

import os
import shlex
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

WORK = Path("build/bench")
# Unbuffered output would slow the peers, and without bytecode every start would compile.
_ENV = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "OPENBLAS", "OMP_"))}
_ENV["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
_SECONDS = 8  # A command is run again until it has had this long, at most five times.


class Run(NamedTuple):
    seconds: float
    megabytes: float  # Peak resident memory of its largest process.


def run(command: str, output: str | Path = os.devnull, cores: int = 1) -> Run:
    allowed = sorted(os.sched_getaffinity(0))[-cores:]
    started = time.perf_counter()
    with open(output, "wb") as stream:
        process = subprocess.Popen(
            shlex.split(command), stdout=stream, env=_ENV, preexec_fn=lambda: os.sched_setaffinity(0, allowed)
        )
        _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"failed: {command}")
    return Run(time.perf_counter() - started, usage.ru_maxrss / 1024)


def best(command: str, cores: int = 1, seconds: float = _SECONDS) -> float:
    times = [run(command, cores=cores).seconds]
    while sum(times) < seconds and len(times) < 5:
        times.append(run(command, cores=cores).seconds)
    return min(times)


def made(name: str, command: str) -> Path:
    """A file in the work folder, written by `command` unless it is there. {} stands for it, or else it takes stdout."""
    path = WORK / name
    if not path.exists():
        WORK.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f"partial-{name}")
        run(command.replace("{}", str(partial)), os.devnull if "{}" in command else partial)
        partial.rename(path)
    return path


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(f'{cell:.2f}' if isinstance(cell, float) else str(cell) for cell in row)} |", flush=True)
