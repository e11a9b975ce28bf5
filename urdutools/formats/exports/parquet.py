"""The flat table as Parquet."""

from typing import IO, Any

import numpy as np

from urdutools.errors import extra
from urdutools.formats.exports.collection import Collection
from urdutools.formats.exports.flat import Cells, FlatTable

pyarrow = extra("pyarrow", "parquet")
parquet = extra("pyarrow.parquet", "parquet")

# Text stays coded on its way, as every row repeats its document's metadata.
_TYPES = {str: pyarrow.dictionary(pyarrow.int32(), pyarrow.string()), int: pyarrow.int32(), float: pyarrow.float64()}


def write(collection: Collection, stream: IO[bytes]) -> None:
    table = FlatTable(collection)
    schema = pyarrow.schema([(name, _TYPES[kind]) for name, kind in table.types.items()])
    # Without Arrow's own schema in the file, readers see plain strings and not categories.
    with parquet.ParquetWriter(stream, schema, store_schema=False) as writer:
        for part in table.parts():
            arrays = [_array(cells, kind) for cells, kind in zip(part, table.types.values(), strict=True)]
            writer.write_batch(pyarrow.record_batch(arrays, schema=schema))


def _array(cells: Cells, kind: type) -> Any:
    if kind is not str:
        return pyarrow.array(cells.values, _TYPES[kind]).take(cells.ids.astype(np.int32))
    return pyarrow.array(cells.values, pyarrow.string()).dictionary_encode().take(cells.ids.astype(np.int32))
