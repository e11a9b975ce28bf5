"""A progress bar that appears only for long work on a terminal."""

import os
import sys
import time
from collections.abc import Sequence
from typing import Any

_DELAY_SECONDS = 1.0  # Shorter work needs no bar, and is spared the import of tqdm.


class Progress:
    def __init__(self, quiet: bool, unit: str = "it", total: int | None = None) -> None:
        self._shown = not quiet and sys.stderr is not None and sys.stderr.isatty()
        self._unit = unit
        self._total = total
        self._done = 0
        self._started = time.monotonic()
        self._bar: Any = None

    @classmethod
    def of_files(cls, paths: Sequence[str], quiet: bool) -> "Progress":
        total_bytes = sum(map(os.path.getsize, paths)) if all(map(os.path.isfile, paths)) else None
        user_is_typing = "-" in paths and os.isatty(0)
        return cls(quiet or user_is_typing, "B", total_bytes)

    def add(self, amount: int) -> None:
        self.set(self._done + amount, self._total)

    def set(self, done: int, total: int | None) -> None:
        self._done = done
        if self._bar is None and self._shown and time.monotonic() - self._started > _DELAY_SECONDS:
            from tqdm import tqdm

            tqdm.monitor_interval = 0  # Its thread would be running when workers fork.
            self._bar = tqdm(total=total, initial=done, unit=self._unit, unit_scale=self._unit == "B", leave=False)
        if self._bar is not None:
            self._bar.total = total
            self._bar.update(done - self._bar.n)

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *exception: object) -> None:
        if self._bar is not None:
            self._bar.close()
