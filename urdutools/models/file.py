"""The model file: a version, a checksum, a JSON header and plain arrays."""

import json
import math
import struct
import zlib
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from urdutools.arrays.types import Array
from urdutools.errors import DamagedModelError, InputError
from urdutools.models.header import Header, typed
from urdutools.models.migration import from_format_1
from urdutools.models.model import Model, reading, require
from urdutools.script.keys import FOLDING_VERSION, FOLDINGS
from urdutools.streams.output import open_output

VERSION = 2
BUNDLED = Path(__file__).parents[1] / "data"

_MAGIC = b"urdutools model\n"
_PREAMBLE = struct.Struct("<16sIIQ")  # magic, version, CRC-32 of all that follows, header bytes
_HEADER_SIZE = struct.Struct("<Q")
_ALIGNMENT = 16
_DTYPES = ("|u1", "|i1", "<u2", "<u4", "<u8", "<f2", "<f4")
_SPARSE = 1 / 3  # An array with a smaller share of non-zeros inflates quickly; for others the wait is not worth it.


class _Entry(NamedTuple):
    """Where an array lies in the file."""

    dtype: str
    shape: list[int]
    offset: int  # From the end of the header.
    deflated_size: int  # 0 if it is stored as it is.


def header_json(model: Model) -> dict[str, Any]:
    parts = {name: header_json(part) for name, part in model.parts.items()}
    return model.header.to_json() | ({"parts": parts} if parts else {})


def _all_arrays(model: Model) -> dict[str, Array]:
    """A part's arrays have its name and a slash before their own."""
    arrays = dict(model.arrays)
    for name, part in model.parts.items():
        arrays |= {f"{name}/{key}": array for key, array in _all_arrays(part).items()}
    return arrays


def to_bytes(model: Model) -> bytes:
    entries = {}
    offsets: dict[bytes, int] = {}
    size = 0
    for name, array in sorted(_all_arrays(model).items()):
        assert array.dtype.str in _DTYPES, name
        deflated = np.count_nonzero(array) < array.size * _SPARSE
        content = zlib.compress(array.tobytes()) if deflated else array.tobytes()
        if content not in offsets:  # Parts of one model often hold the same table.
            offsets[content] = size
            size += _aligned(len(content))
        entries[name] = _Entry(array.dtype.str, list(array.shape), offsets[content], len(content) if deflated else 0)
    contents = {"model": header_json(model), "arrays": entries}
    header = json.dumps(contents, ensure_ascii=False, sort_keys=True, separators=(",", ":")).encode()
    body = b"".join(chunk.ljust(_aligned(len(chunk))) for chunk in (header, *offsets))
    checksum = zlib.crc32(body, zlib.crc32(_HEADER_SIZE.pack(len(header))))
    return _PREAMBLE.pack(_MAGIC, VERSION, checksum, len(header)) + body


def from_bytes(data: bytes, name: str = "") -> Model:
    if not data.startswith(_MAGIC):
        raise InputError("is not an urdutools model; make one with urdu-train", name)
    with reading(name):
        require(len(data) >= _PREAMBLE.size, "no header")
        _, version, checksum, header_size = _PREAMBLE.unpack_from(data)
        if version > VERSION:
            cause = f"has model format {version}, newer than this release's {VERSION}; upgrade urdutools"
            raise InputError(cause, name)
        checked = memoryview(data)[_PREAMBLE.size - _HEADER_SIZE.size :]
        require(version >= 1 and zlib.crc32(checked) == checksum, "wrong checksum")
        try:
            contents = typed(json.loads(data[_PREAMBLE.size : _PREAMBLE.size + header_size]), dict[str, Any])
        except (ValueError, RecursionError) as error:
            raise DamagedModelError("the header is not JSON") from error
        body = memoryview(data)[_PREAMBLE.size + _aligned(header_size) :]
        entries = typed(contents.get("arrays"), dict[str, _Entry])
        arrays = {key: _array(entry, body) for key, entry in entries.items()}
        header = typed(contents.get("model"), dict[str, Any])
        return _assemble(from_format_1(header, arrays) if version == 1 else header, arrays, name)


def _array(entry: _Entry, body: memoryview) -> Array:
    require(entry.dtype in _DTYPES and min([entry.offset, *entry.shape]) >= 0, "unknown kind of array")
    count = math.prod(entry.shape)
    size = count * np.dtype(entry.dtype).itemsize
    content = body[entry.offset :]
    if entry.deflated_size:
        try:
            content = memoryview(zlib.decompressobj().decompress(content[: entry.deflated_size], size + 1))
        except (zlib.error, OverflowError) as error:
            raise DamagedModelError("an array does not inflate") from error
    require(len(content) >= size, "an array is cut short")
    return np.frombuffer(content, entry.dtype, count).reshape(entry.shape)


def _assemble(stored: dict[str, Any], arrays: dict[str, Array], name: str) -> Model:
    model = Model(Header.from_json(stored), {key: array for key, array in arrays.items() if "/" not in key}, name=name)
    if model.header.fold_version > FOLDING_VERSION:
        raise InputError("folds its words in a way that is newer than this release; upgrade urdutools", name)
    require(model.header.fold in FOLDINGS, "unknown folding")
    for part, header in typed(stored.get("parts", {}), dict[str, dict[str, Any]]).items():
        prefix = f"{part}/"
        inner = {key.removeprefix(prefix): array for key, array in arrays.items() if key.startswith(prefix)}
        model.parts[part] = _assemble(header, inner, name)
    return model


def bundled_names() -> list[str]:
    return sorted(path.stem for path in BUNDLED.glob("*.model"))


def is_bundled(model: Model) -> bool:
    return model.name in bundled_names()


def load_model(name: str | Path | Model) -> Model:
    """A bundled model by its name, or any model by its path."""
    if isinstance(name, Model):
        return name
    path = BUNDLED / f"{name}.model" if isinstance(name, str) and name in bundled_names() else Path(name)
    if not path.exists():
        raise InputError(f"no such model; give a file, or one of {', '.join(bundled_names())}", str(name))
    with path.open("rb") as stream:
        magic = stream.read(len(_MAGIC))  # A foreign file may be huge.
        return from_bytes(magic + stream.read() if magic == _MAGIC else magic, str(name))


def holds_other_data(path: Path) -> bool:
    """Whether the path is a file that is neither empty nor a model."""
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        return stream.read(len(_MAGIC)) not in (b"", _MAGIC)


def save_model(model: Model, path: str | Path) -> None:
    with open_output(str(path), compress=False) as output:
        output.write(to_bytes(model))


def _aligned(size: int) -> int:
    return size + -size % _ALIGNMENT
