"""The model file: a version, a checksum, a JSON header and plain arrays."""

import json
import math
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from urdutools.arrays.types import Array
from urdutools.errors import InputError
from urdutools.streams.output import open_output

VERSION = 1
BUNDLED = Path(__file__).parents[1] / "data"

_MAGIC = b"urdutools model\n"
_PREAMBLE = struct.Struct("<16sIIQ")  # magic, version, CRC-32 of all that follows, header bytes
_ALIGNMENT = 16
_DTYPES = ("|u1", "|i1", "<u2", "<u4", "<u8", "<f2", "<f4")


@dataclass
class Model:
    header: dict[str, Any]
    arrays: dict[str, Array] = field(default_factory=dict)
    name: str = ""

    def part(self, name: str) -> "Model":
        """A model stored inside this one."""
        prefix = f"{name}/"
        arrays = {key.removeprefix(prefix): array for key, array in self.arrays.items() if key.startswith(prefix)}
        return Model(self.header["parts"][name], arrays, self.name)

    def add_part(self, name: str, part: "Model") -> None:
        self.header.setdefault("parts", {})[name] = part.header
        self.arrays.update({f"{name}/{key}": array for key, array in part.arrays.items()})

    def to_bytes(self) -> bytes:
        listing, places, size = {}, dict[bytes, int](), 0
        for name, array in sorted(self.arrays.items()):
            assert array.dtype.str in _DTYPES, name
            # An array that is mostly zeros inflates quickly; for others the wait is not worth the space.
            deflated = np.count_nonzero(array) < array.size / 3
            content = zlib.compress(array.tobytes()) if deflated else array.tobytes()
            if content not in places:  # Parts of one model often hold the same table.
                places[content], size = size, size + _aligned(len(content))
            listing[name] = [array.dtype.str, array.shape, places[content], len(content) if deflated else 0]
        header = json.dumps(
            {"model": self.header, "arrays": listing}, ensure_ascii=False, sort_keys=True, separators=(",", ":")
        ).encode()
        body = b"".join(chunk.ljust(_aligned(len(chunk))) for chunk in (header, *places))
        length = struct.pack("<Q", len(header))
        return _PREAMBLE.pack(_MAGIC, VERSION, zlib.crc32(body, zlib.crc32(length)), len(header)) + body

    def save(self, path: str | Path) -> None:
        with open_output(str(path), compress=False) as output:
            output.write(self.to_bytes())

    @classmethod
    def from_bytes(cls, data: bytes, name: str = "") -> "Model":
        if not data.startswith(_MAGIC):
            raise InputError("is not an urdutools model; make one with urdu-train", name)
        with reading(name):
            _, version, checksum, header_size = _PREAMBLE.unpack_from(data)
            if version > VERSION:
                raise InputError(
                    f"has model format {version}, newer than this release's {VERSION}; upgrade urdutools", name
                )
            if version < 1 or zlib.crc32(memoryview(data)[_PREAMBLE.size - 8 :]) != checksum:
                raise ValueError("wrong checksum")
            contents = json.loads(data[_PREAMBLE.size : _PREAMBLE.size + header_size])
            offset = _PREAMBLE.size + _aligned(header_size)
            arrays = {}
            for key, (dtype, shape, place, deflated) in contents["arrays"].items():
                if dtype not in _DTYPES or min([place, *shape]) < 0:
                    raise ValueError("unknown kind of array")
                size, content = math.prod(shape), memoryview(data)[offset + place :]
                if deflated:
                    content = memoryview(zlib.decompressobj().decompress(content[:deflated], 8 * size + 1))
                arrays[key] = np.frombuffer(content, dtype, size).reshape(shape)
            return cls(dict(contents["model"]), arrays, name)


def bundled_names() -> list[str]:
    return sorted(path.stem for path in BUNDLED.glob("*.model"))


def load_model(name: "str | Path | Model") -> Model:
    """A bundled model by its name, or any model by its path."""
    if isinstance(name, Model):
        return name
    path = BUNDLED / f"{name}.model" if isinstance(name, str) and name in bundled_names() else Path(name)
    if not path.exists():
        raise InputError(f"no such model; give a file, or one of {', '.join(bundled_names())}", str(name))
    with path.open("rb") as stream:
        magic = stream.read(len(_MAGIC))  # A foreign file may be huge.
        return Model.from_bytes(magic + stream.read() if magic == _MAGIC else magic, str(name))


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Reports contents that make no sense as a damaged file."""
    try:
        yield
    except (
        LookupError,
        ValueError,
        TypeError,
        AttributeError,
        ArithmeticError,
        RecursionError,
        struct.error,
        zlib.error,
    ) as error:
        raise InputError("the model file is damaged or cut short; copy or train it again", name) from error


def _aligned(size: int) -> int:
    return size + -size % _ALIGNMENT
