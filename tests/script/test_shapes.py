import tracemalloc

import pytest

from urdutools.script.shapes import token_pattern


@pytest.mark.parametrize(
    ("start", "unit"),
    [
        ("https://a", "aB"),
        ("https://a", ".a"),
        ("1", ".1"),
        ("a", "-a"),
        ("a@b", ".c"),
        ("ب", "_ب"),
        ("😀", "\u200d😀"),
    ],
)
def test_a_very_long_token_takes_little_memory(start, unit):
    token = start + unit * 100_000
    pattern = token_pattern()
    tracemalloc.start()
    try:
        assert pattern.match(token).end() == len(token)
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()
