"""Sets items aside, for work that must see all its input before it writes any."""

import pickle
from collections.abc import Iterable, Iterator
from tempfile import SpooledTemporaryFile
from typing import TypeVar

Item = TypeVar("Item")

BYTES_IN_MEMORY = 64 << 20  # Most corpora fit. The rest go to a temporary file that has no name.


def spooled(items: Iterable[Item]) -> Iterator[Item]:
    """The same items, but the first comes only when the last has been made."""
    with SpooledTemporaryFile(BYTES_IN_MEMORY) as spool:
        count = 0
        for item in items:
            pickle.dump(item, spool)
            count += 1
        spool.seek(0)
        for _ in range(count):
            yield pickle.load(spool)
