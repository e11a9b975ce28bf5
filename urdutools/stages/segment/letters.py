"""Lays words out as one padded array of letters, each standing for the gap before it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from urdutools.arrays.batches import padded, padded_places
from urdutools.arrays.hashing import KeyIndex, Substrings
from urdutools.arrays.pieces import ranges
from urdutools.arrays.types import Array, Codes, Index, Mask
from urdutools.arrays.unicode import byte_offsets, character_table, code_points
from urdutools.script import letters as script

PADDING = 4  # Empty slots round each line, and so the furthest that a template may look.
# What comes before a letter in its line.
NOTHING, SPACE, NON_JOINER = range(3)

# A letter's code is the code point of its usual form. Every other character has one of these, which are lower.
_OTHER_CODE, _MARK_CODE, _BREAK_CODE, _SPACE_CODE, _NON_JOINER_CODE = range(5)
_MARK_RANGES = (
    ("\N{ARABIC SIGN SALLALLAHOU ALAYHE WASSALLAM}", "\N{ARABIC SMALL KASRA}"),
    ("\N{ARABIC FATHATAN}", "\N{ARABIC WAVY HAMZA BELOW}"),
    ("\N{ARABIC LETTER SUPERSCRIPT ALEF}", "\N{ARABIC LETTER SUPERSCRIPT ALEF}"),
)


def _code_table() -> Array:
    """Each code point's code. The last entry stands for all higher code points."""
    table = np.full(ord(script.ZWNJ) + 2, _OTHER_CODE, np.uint16)
    for first, last in _MARK_RANGES:
        table[ord(first) : ord(last) + 1] = _MARK_CODE
    table[ord("\n")] = _BREAK_CODE
    table[ord(" ")] = _SPACE_CODE
    table[ord(script.ZWNJ)] = _NON_JOINER_CODE
    urdu_letters = code_points(script.URDU_LETTERS)
    table[urdu_letters] = urdu_letters
    for variant, usual in {**script.LOOK_ALIKES, script.ARABIC_HEH: script.HEH}.items():
        table[ord(variant)] = ord(usual)
    return table


_CODES = _code_table()
# The codes that a slot can have, and by code its place among them.
SLOT_CODES = np.array([0, *sorted(map(ord, set(script.URDU_LETTERS)))])
PLACE_OF_CODE = SLOT_CODES.searchsorted(np.arange(SLOT_CODES[-1] + 1))
# What a character with each code is to the letter after it. The last entry stands for all letters.
_GAP_OF_CODE = np.full(_NON_JOINER_CODE + 2, NOTHING, np.uint8)
_GAP_OF_CODE[_SPACE_CODE] = SPACE
_GAP_OF_CODE[_NON_JOINER_CODE] = NON_JOINER
# By code: the letter does not join the next, so a space after it hardly shows.
HIDES_SPACE = character_table(script.NON_JOINERS + "\N{ARABIC LETTER NOON GHUNNA}")


@dataclass
class Letters:
    """The letters of some lines, one to a slot, with zeros round every line. Marks and spaces have no slot.

    The lines "ab c" and "de", were those Urdu letters:

        codes   0 0 0 0 a b c 0 0 0 0 d e 0 0 0 0
        before  . . . . . . S . . . . . . . . . .    S is SPACE
        inner   . . . . . T T . . . . . T . . . .
    """

    # For each slot:
    codes: Array
    before: Array  # NOTHING, SPACE or NON_JOINER
    offsets: Index  # Where the letter starts in the bytes of its line.
    # For each line:
    starts: Index  # Its first slot.
    lengths: Index
    pure: Mask  # It has letters, and nothing else but marks, spaces and non-joiners.

    @classmethod
    def of(cls, lines: list[str]) -> "Letters":
        characters = code_points("\n".join(["", *lines, ""]))
        codes = _CODES.take(characters, mode="clip")
        # These three are indices of characters. There is a break before and after every line.
        breaks = (codes == _BREAK_CODE).nonzero()[0]
        letters = (codes > _NON_JOINER_CODE).nonzero()[0]
        others = (codes == _OTHER_CODE).nonzero()[0]

        bounds = letters.searchsorted(breaks)
        lengths = bounds[1:] - bounds[:-1]
        others_before = others.searchsorted(breaks)

        before = _GAP_OF_CODE.take(codes.take(letters - 1), mode="clip")

        positions = byte_offsets(characters)
        line_positions = positions.take(breaks[:-1] + 1)
        offsets = positions.take(letters) - line_positions.repeat(lengths)

        slots, size = padded_places(bounds, PADDING)
        return cls(
            codes=padded(codes.take(letters), slots, size),
            before=padded(before, slots, size),
            offsets=padded(offsets, slots, size),
            starts=bounds[:-1] + PADDING * np.arange(1, len(bounds)),
            lengths=lengths,
            pure=(lengths > 0) & (others_before[1:] == others_before[:-1]),
        )

    def __len__(self) -> int:
        return len(self.codes)

    @cached_property
    def hash(self) -> Substrings:
        """Call it with starts and ends, to hash those ranges of slots."""
        return Substrings(self.codes)

    @cached_property
    def ends(self) -> Index:
        return self.starts + self.lengths

    @cached_property
    def line_hashes(self) -> Codes:
        return self.hash(self.starts, self.ends)

    @cached_property
    def inner(self) -> Mask:
        """The slots whose gap lies between two letters of a line."""
        inner = self.codes > 0
        inner[self.starts] = False
        return inner

    def room(self) -> Index:
        """For each slot, the letters from it to the end of its line."""
        line_ends = np.concatenate(([0], self.ends)).repeat(np.concatenate(([PADDING], self.lengths + PADDING)))
        return np.maximum(line_ends - np.arange(len(self)), 0)

    def line_of(self, slots: Index) -> Index:
        return self.starts.searchsorted(slots, "right") - 1

    def slots_of(self, lines: Index) -> Index:
        """The slots of some lines, with padding round each."""
        padded_lines = ranges(self.starts.take(lines), self.lengths.take(lines) + PADDING)
        return np.concatenate((np.arange(PADDING), padded_lines))

    def take(self, lines: Index) -> "Letters":
        """Some of the lines. Their slots come from `slots_of` them."""
        slots = self.slots_of(lines)
        lengths = self.lengths.take(lines)
        return Letters(
            codes=self.codes.take(slots),
            before=self.before.take(slots),
            offsets=self.offsets.take(slots),
            starts=(lengths + PADDING).cumsum() - lengths,
            lengths=lengths,
            pure=self.pure.take(lines),
        )

    def spelt(self, starts: Index, ends: Index) -> list[str]:
        """Ranges of slots, in the usual forms of their letters."""
        text = self.codes.astype("<u4").tobytes().decode("utf-32-le")
        return [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]


class Spellings:
    """A set of lines, in which only their letters count."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._index = KeyIndex(np.array(sorted(set(Letters.of(list(lines)).line_hashes.tolist())), np.uint64))

    def has(self, letters: Letters) -> Mask:
        return self._index.find(letters.line_hashes) < self._index.size
