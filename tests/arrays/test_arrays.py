import tracemalloc

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from urdutools.arrays.hashing import KeyIndex, Substrings, hash_strings
from urdutools.arrays.pieces import Coded, Pieces, Sparse, join, numerals, splice
from urdutools.arrays.unicode import code_points
from urdutools.arrays.vocabulary import TypeCache, Vocabulary


@given(st.integers(0, 400), st.sampled_from([3, 20, 300]), st.integers(0, 99))
def test_join_is_each_row_in_turn(size, longest, seed):
    rng = np.random.default_rng(seed)
    first, second = ([rng.bytes(rng.integers(longest)) for _ in range(size)] for _ in range(2))
    values, ids = [b"", b"a", b"bc"], rng.integers(3, size=(2, size))
    expected = b"".join(a + b"\t" + values[i] + values[j] + b for a, b, i, j in zip(first, second, *ids, strict=True))
    assert join(Pieces.of(first), b"\t", Coded(values, ids[0]), Coded(values, ids[1]), Pieces.of(second)) == expected


@given(st.integers(0, 400), st.sampled_from([3, 40, 5000]), st.sampled_from([1, 20]), st.integers(0, 99))
def test_a_sparse_column_fills_only_its_rows(size, longest, room, seed):
    rng = np.random.default_rng(seed)
    rows = (rng.random(size) < 0.7).nonzero()[0]
    sparse = {row: rng.bytes(rng.integers(longest)) for row in rows.tolist()}
    dense = [rng.bytes(room) for _ in range(size)]
    expected = b"".join(sparse.get(row, b"") + dense[row] for row in range(size))
    assert join(Sparse(Pieces.of(list(sparse.values())), rows), Pieces.of(dense)) == expected


def test_splice_keeps_what_lies_between():
    starts = np.array([1, 5])
    assert splice(b"abcdefgh", (starts, starts + 1, [b"X"]), (starts + 2, starts + 2, [b"!"])) == b"aXc!deXg!h"


@given(st.lists(st.integers(0, 10**12) | st.integers(0, 3)))
def test_numerals(numbers):
    assert numerals(np.array(numbers, np.intp)).strings() == list(map(str, numbers))


@given(st.lists(st.lists(st.text("ab\0ب", max_size=18), max_size=30), max_size=4))
def test_vocabulary_numbers_strings_as_a_dict_would(blocks):
    seen = []
    vocabulary = Vocabulary(seen.extend)
    for block in blocks:
        ids = vocabulary.lookup(Pieces.of([word.encode() for word in block * 9]))
        assert [seen[index] for index in ids] == block * 9
    assert len(seen) == len(set(seen))


def test_vocabulary_survives_slot_collisions():
    words, seen = [f"w{number}" for number in range(60_000)], []
    vocabulary = Vocabulary(seen.extend)
    for _ in range(2):
        assert [seen[index] for index in vocabulary.lookup(Pieces.of([word.encode() for word in words]))] == words


def test_vocabulary_finds_old_strings_as_its_table_grows():
    words, seen = [f"w{number}" for number in range(40_000)], []
    vocabulary = Vocabulary(seen.extend)
    for size in (100, 5000, 10_000, 40_000, 200):
        ids = vocabulary.lookup(Pieces.of([word.encode() for word in words[:size]]))
        assert [seen[index] for index in ids] == words[:size]
    assert sorted(seen) == sorted(["", *words])


def test_a_vocabulary_of_few_strings_is_small():
    strings = Pieces.of([b"%d" % number for number in range(500)])
    tracemalloc.start()
    try:
        vocabulary = Vocabulary([].extend)
        for _ in range(2):
            vocabulary.lookup(strings)
        assert tracemalloc.get_traced_memory()[1] < 1_000_000
    finally:
        tracemalloc.stop()


def test_type_cache_starts_afresh_when_full():
    cache = TypeCache(lambda words: (np.array(list(map(len, words))), np.ones(len(words), int)), limit=5)
    for start in range(1, 50, 10):
        assert cache.values(Pieces.of([b"x" * n for n in range(start, start + 10)])).tolist() == [
            *range(start, start + 10)
        ]
        assert len(cache(Pieces.of([]))[0]) == 1


@given(st.text(max_size=12), st.data())
def test_a_substring_hashes_as_the_string_alone(text, data):
    start, end = sorted(data.draw(st.integers(0, len(text))) for _ in range(2))
    assert Substrings(code_points(text))(np.array([start]), np.array([end])) == hash_strings([text[start:end]])


@given(*[st.lists(st.integers(0, 2**64 - 1) | st.integers(0, 9), unique=True)] * 2)
def test_key_index_finds_what_a_list_would(keys, others):
    keys.sort()
    found = KeyIndex(np.array(keys, np.uint64)).find(np.array(keys + others, np.uint64))
    assert found.tolist() == [keys.index(key) if key in keys else len(keys) for key in keys + others]


def test_many_small_lookups_bring_the_expected_strings_in_early():
    intakes = []
    vocabulary = Vocabulary(intakes.append, lambda: [b"soon", b"later"])
    words = [f"word{number}" for number in range(20)] + ["later", "soon"]
    ids = [vocabulary.lookup(Pieces.of([word.encode()]))[0] for word in words]
    types = [string for intake in intakes for string in intake]
    assert [types[each] for each in ids] == words
    assert intakes[1] == ["word0"]
    assert intakes[-1] == ["word19"]
