"""What the letters, the word counts and the word lattice say about each gap, as values for feature templates."""

import numpy as np

from urdutools.arrays.types import Array, Index, Scores
from urdutools.models.templates import Cell
from urdutools.stages.segment.counts import STEPS_PER_BIT, WordCounts
from urdutools.stages.segment.lattice import WordLattice
from urdutools.stages.segment.letters import HIDES_SPACE, NON_JOINER, PLACE_OF_CODE, SLOT_CODES, Letters

# The macros that segmentation templates can use. All but the first three only at offset 0.
ATTRIBUTES = (
    "x", "space", "apart", "odds", "left", "right", "leftsize", "rightsize", "leftcount", "rightcount",
    "joinedcount", "paircount", "ratio", "affinity", "covered", "previous", "next", "leftstart",
    "rightend", "leftclass", "rightclass", "joinedclass", "classes",
)  # fmt: skip

# A CRF takes categories, so numbers are put in buckets. Models store hashes of the buckets' numbers:
# to change a value here is to change what every saved model means.
_LONGEST_SIZE = 7  # Longer words share a bucket.
_AFFIX_LETTERS = 2
_COARSE_CLASS_BASE = 256  # More than any coarse class, so that two make one number.
_WORD_BUCKET_BITS = 2  # A bucket of word counts spans a factor of 4,
_PAIR_BUCKET_BITS = 1  # and one of pair counts a factor of 2.
_MOST_ODDS = 30  # Nats. Beyond this the lattice is simply sure.
_ODDS_BUCKETS_PER_ROOT = 2.5
# The buckets of even odds and of equal counts, high enough that the others are not negative.
_EVEN_ODDS_BUCKET = 20
_EVEN_RATIO_BUCKET = 40


class Evidence:
    """The values of the template macros at some gaps.

    The lattice's best paths to and from a gap give it a left word and a right word; `joined` is the two as one.
    """

    def __init__(self, letters: Letters, word_counts: WordCounts, lattice: WordLattice, slots: Index) -> None:
        self._letters = letters
        self._slots = slots

        left_length = lattice.left_lengths.take(slots)
        right_length = lattice.right_lengths.take(slots)
        left_start = slots - left_length
        right_end = slots + right_length
        previous_start = left_start - lattice.left_lengths.take(left_start)
        next_end = right_end + lattice.right_lengths.take(right_end)

        # (3, gaps): the left, the right and the joined word, looked up together.
        starts = np.array([left_start, slots, left_start])
        ends = np.array([slots, right_end, right_end])
        hashes = letters.hash(starts, ends)
        rows = word_counts.words.find(hashes)
        left, right, _ = hashes
        left_level, right_level, joined_level = word_counts.levels.take(rows)
        left_coarse, right_coarse, _ = word_counts.coarse_classes.take(rows)
        left_class, right_class, joined_class = word_counts.fine_classes.take(rows)
        pair_level = word_counts.pair_level(left, right)

        opens_line = ~letters.inner.take(left_start)
        closes_line = ~letters.inner.take(right_end)
        self._word_values = {
            "left": left,
            "right": right,
            "previous": letters.hash(previous_start, left_start),
            "next": letters.hash(right_end, next_end),
            "leftstart": letters.hash(left_start, np.minimum(left_start + _AFFIX_LETTERS, slots)),
            "rightend": letters.hash(np.maximum(right_end - _AFFIX_LETTERS, slots), right_end),
            "leftsize": np.minimum(left_length, _LONGEST_SIZE),
            "rightsize": np.minimum(right_length, _LONGEST_SIZE),
            "leftclass": left_class,
            "rightclass": right_class,
            "joinedclass": joined_class,
            "classes": left_coarse * _COARSE_CLASS_BASE + right_coarse,
            "leftcount": _count_bucket(left_level, _WORD_BUCKET_BITS),
            "rightcount": _count_bucket(right_level, _WORD_BUCKET_BITS),
            "joinedcount": _count_bucket(joined_level, _WORD_BUCKET_BITS),
            "paircount": _count_bucket(pair_level, _PAIR_BUCKET_BITS),
            "affinity": _affinity_bucket(left_level, right_level, pair_level),
            "ratio": _ratio_bucket(pair_level, joined_level),
            "odds": _odds_bucket(lattice.odds.take(slots)),
            "covered": opens_line + 2 * closes_line,
        }

    def __call__(self, cell: Cell) -> Array:
        if cell.attribute in self._word_values:
            return self._word_values[cell.attribute]
        slots = self._slots + cell.offset
        if cell.attribute == "space":
            return self._letters.before.take(slots)
        codes = self._letters.codes.take(slots)
        if cell.attribute == "x":
            return codes
        return HIDES_SPACE.take(codes, mode="clip")

    def category(self, cell: Cell) -> Array:
        """The place of each value among the cell's `categories`."""
        return PLACE_OF_CODE.take(self(cell)) if cell.attribute == "x" else self(cell)


def categories(word_counts: WordCounts) -> dict[str, Array]:
    """All the values of each macro that has few. But for letters, they are the whole numbers from 0."""
    level = np.array(word_counts.highest_level)
    fine_class = word_counts.fine_classes.max()
    coarse_class = word_counts.coarse_classes.max()
    highest = {
        "space": NON_JOINER,
        "apart": 1,
        "covered": 3,
        "odds": _odds_bucket(np.array(_MOST_ODDS)),
        "paircount": _count_bucket(level, _PAIR_BUCKET_BITS),
        "affinity": 1 + _count_bucket(level, _PAIR_BUCKET_BITS),
        "ratio": level // STEPS_PER_BIT + _EVEN_RATIO_BUCKET,
        "classes": coarse_class * _COARSE_CLASS_BASE + coarse_class,
        **dict.fromkeys(("leftsize", "rightsize"), _LONGEST_SIZE),
        **dict.fromkeys(("leftcount", "rightcount", "joinedcount"), _count_bucket(level, _WORD_BUCKET_BITS)),
        **dict.fromkeys(("leftclass", "rightclass", "joinedclass"), fine_class),
    }
    return {"x": SLOT_CODES} | {name: np.arange(int(value) + 1) for name, value in highest.items()}


def _count_bucket(levels: Index, bits: int) -> Index:
    """Rounds up, so that bucket 0 holds only what was never seen."""
    width = bits * STEPS_PER_BIT
    return (levels + (width - 1)) // width


def _affinity_bucket(left_level: Index, right_level: Index, pair_level: Index) -> Index:
    """How much of the rarer word's use is in this pair: 1 for all of it, higher for less, and 0 for none."""
    rarer_level = np.minimum(left_level, right_level)
    excess = np.maximum(rarer_level - pair_level, 0)
    return np.where(pair_level > 0, 1 + _count_bucket(excess, _PAIR_BUCKET_BITS), 0)


def _ratio_bucket(pair_level: Index, joined_level: Index) -> Index:
    """How many times the count doubles from joined to apart; or 0 if only seen joined, 1 if never, 2 if only apart."""
    difference = pair_level - joined_level
    seen_both_ways = (pair_level > 0) & (joined_level > 0)
    return np.where(seen_both_ways, difference // STEPS_PER_BIT + _EVEN_RATIO_BUCKET, np.sign(difference) + 1)


def _odds_bucket(odds: Scores) -> Array:
    """The square root makes the buckets narrowest near even odds, where the decision lies."""
    odds = odds.clip(-_MOST_ODDS, _MOST_ODDS)
    signed_root = np.sign(odds) * np.sqrt(np.abs(odds))
    return np.rint(signed_root * _ODDS_BUCKETS_PER_ROOT) + _EVEN_ODDS_BUCKET
