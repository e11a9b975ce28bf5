"""Runs commands as whole processes and tabulates what they took."""

import os
import shlex
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

WORK = Path("build/bench")
# Unbuffered output would slow the peers, and without bytecode every start would compile.
_ENV = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "OPENBLAS", "OMP_"))}
_ENV["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
_SECONDS = 8  # A command is run again until it has had this long.
# A child's peak starts at its parent's, so a small process in between does the measuring.
_PEAK = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def run(command: str, output: str | Path = os.devnull, cores: int = 1) -> float:
    """The seconds that a command takes on so many cores."""
    allowed = sorted(os.sched_getaffinity(0))[-cores:]
    started = time.perf_counter()
    with open(output, "wb") as stream:
        pin = partial(os.sched_setaffinity, 0, allowed)
        if subprocess.run(shlex.split(command), stdout=stream, env=_ENV, preexec_fn=pin).returncode:
            raise SystemExit(f"failed: {command}")
    return time.perf_counter() - started


def peak(command: str, cores: int) -> tuple[float, int]:
    """Its seconds, and the megabytes of its largest process."""
    seconds = run(f"python -c {shlex.quote(_PEAK)} {command}", WORK / "peak", cores)
    return seconds, round(int((WORK / "peak").read_text()) * 1024 / 1e6)


def printed(command: str) -> float:
    """The number that a command prints."""
    run(command, WORK / "printed")
    return float((WORK / "printed").read_text())


def best(command: str, cores: int = 1, seconds: float = _SECONDS, most_runs: int = 5) -> float:
    times = [run(command, cores=cores)]
    while sum(times) < seconds and len(times) < most_runs:
        times.append(run(command, cores=cores))
    return min(times)


def made(name: str, command: str) -> Path:
    """A file in the work folder, written by `command` unless it is there. {} stands for it, or else it takes stdout."""
    path = WORK / name
    if not path.exists():
        WORK.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_name(f"partial-{name}")
        run(command.replace("{}", str(unfinished)), os.devnull if "{}" in command else unfinished)
        unfinished.rename(path)
    return path


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(f'{cell:.2f}' if isinstance(cell, float) else str(cell) for cell in row)} |", flush=True)
