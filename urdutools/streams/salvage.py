"""Gets what it can out of a block with bad records."""

from collections.abc import Callable

from urdutools.errors import InputError
from urdutools.streams.blocks import Block


def salvage(job: Callable[[Block], bytes], block: Block) -> tuple[bytes, list[tuple[bytes, str]]]:
    """The output for the good records, and each bad record with its error."""
    try:
        return job(block), []
    except InputError as error:
        if error.source != block.source or not error.line:
            raise  # The fault is in something else, such as a model.
        halves = block.halves()
        if halves is None:
            return b"", [(block.original(), str(error))]
    # Halving bounds the work at a logarithm's worth of passes, however many records are bad.
    (first, bad), (second, more) = (salvage(job, half) for half in halves)
    return first + second, bad + more
