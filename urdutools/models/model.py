"""A model in memory: a header, named arrays, and any models inside it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TypeVar

from urdutools.arrays.hashing import KeyIndex
from urdutools.arrays.types import Array
from urdutools.errors import DamagedModelError, InputError
from urdutools.models.header import Header

SomeHeader = TypeVar("SomeHeader", bound=Header)


class Model:
    def __init__(
        self,
        header: Header,
        arrays: Mapping[str, Array] | None = None,
        parts: Mapping[str, "Model"] | None = None,
        name: str = "",
    ) -> None:
        self.header = header
        self.arrays = dict(arrays or {})
        self.parts = dict(parts or {})
        self.name = name  # As the user gave it, for messages.

    def header_of(self, kind: type[SomeHeader]) -> SomeHeader:
        if not isinstance(self.header, kind):
            raise DamagedModelError(f"a {self.header.kind} model stands where another kind belongs")
        return self.header

    def part(self, name: str) -> "Model":
        require(name in self.parts, f"the part {name} is missing")
        return self.parts[name]


def require(condition: object, fault: str) -> None:
    """Checks something that a sound model file always satisfies."""
    if not condition:
        raise DamagedModelError(fault)


def stored(arrays: Mapping[str, Array], name: str, kinds: str, *shape: int | None) -> Array:
    """A model's array, whose dtype must be of one of numpy's `kinds`. None in `shape` allows any size."""
    require(name in arrays, f"the array {name} is missing")
    array = arrays[name]
    require(array.dtype.kind in kinds and array.ndim == len(shape), f"the array {name} is of the wrong kind")
    fits = all(wanted in (None, size) for wanted, size in zip(shape, array.shape, strict=True))
    require(fits, f"the array {name} has the wrong shape")
    return array


def stored_index(arrays: Mapping[str, Array], name: str) -> KeyIndex:
    return key_index(stored(arrays, name, "u", None))


def key_index(keys: Array) -> KeyIndex:
    require(keys.itemsize == 8 and (keys[1:] > keys[:-1]).all(), "keys are not sorted, distinct 64-bit hashes")
    return KeyIndex(keys)


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Names the file in which a check failed. Any other exception is a fault of ours, and passes."""
    try:
        yield
    except DamagedModelError as error:
        raise InputError("the model file is damaged or cut short; copy or train it again", name) from error
