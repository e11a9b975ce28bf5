"""Names for the kinds of array that the package passes around."""

from typing import Any, TypeAlias

import numpy as np

Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]
Index: TypeAlias = Array  # integers that index something
Mask: TypeAlias = Array  # booleans
Codes: TypeAlias = Array  # uint64 hashes or attribute values
Scores: TypeAlias = Array  # float32 weights or log probabilities
