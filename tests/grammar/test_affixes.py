import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from urdutools.grammar.affixes import Endings, Keys

# The last two have the same low byte.
strings = st.text("\N{ARABIC LETTER BEH}\N{ARABIC LETTER ALEF}'", max_size=4)


@given(st.lists(strings, max_size=8), st.lists(strings, min_size=1, max_size=5))
def test_endings_are_found_as_a_loop_would(words, endings):
    expected = [
        (number, size)
        for number, word in enumerate(words)
        for size in range(len(word))
        if word[len(word) - size :] in endings
    ]
    found, sizes, _ = Endings(endings).find(Keys.of(words), np.arange(len(words)))
    assert list(zip(found.tolist(), sizes.tolist(), strict=True)) == expected
