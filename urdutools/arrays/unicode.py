"""Text as arrays of code points."""

import numpy as np

from urdutools.arrays.types import Array, Index


def code_points(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le"), "<u4")


def byte_offsets(characters: Array) -> Index:
    """Where each code point starts in UTF-8, and where the last one ends."""
    offsets = np.zeros(len(characters) + 1, np.int32)
    byte_counts = np.uint8(1) + (characters > 0x7F) + (characters > 0x7FF) + (characters > 0xFFFF)
    np.cumsum(byte_counts, out=offsets[1:])
    return offsets


def character_table(characters: str) -> Array:
    """Whether each code point is one of these. Its last entry, for all higher ones, is False."""
    table = np.zeros(ord(max(characters)) + 2, bool)
    table[code_points(characters)] = True
    return table
