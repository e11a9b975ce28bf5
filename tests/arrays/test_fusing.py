import numpy as np
import pytest

from urdutools.arrays.fusing import fused
from urdutools.arrays.pieces import Coded, join


@pytest.mark.parametrize("rows", [1, 30, 5000])
def test_fusing_changes_no_byte(rows):
    rng = np.random.default_rng(0)
    few, some, many = (Coded([b"%d," % n for n in range(size)], rng.integers(size, size=rows)) for size in (2, 9, 900))
    columns = [b"<", b"\t", few, b"\t", some, many, few.pieces(), many, many, b"\n"]
    assert len(fused(*columns)) < len(columns)
    assert join(*fused(*columns)) == join(*columns)
