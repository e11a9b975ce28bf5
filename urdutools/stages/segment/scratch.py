"""Finds word boundaries with no regard to the spaces that are there."""

from collections.abc import Collection

import numpy as np

from urdutools.arrays.batches import length_batches
from urdutools.arrays.pieces import weave, where
from urdutools.arrays.types import Array, Index, Mask
from urdutools.arrays.vocabulary import TypeCache
from urdutools.script.letters import COMMA, FULL_STOP, QUESTION_MARK, SEMICOLON
from urdutools.script.shapes import shape_of
from urdutools.stages.segment import cuts
from urdutools.stages.segment.cuts import Cuts
from urdutools.stages.segment.gaps import BATCH_CHARACTERS, INSIDE, WORD, Labeller
from urdutools.stages.segment.letters import Letters
from urdutools.tokens import Tokens

# Kinds of token: an Urdu word; a number or a word of another script; a stop, comma or the like; any other sign.
_URDU, _FOREIGN, _STOP, _SIGN = range(4)
_STOPS = f"{FULL_STOP}{COMMA}{QUESTION_MARK}{SEMICOLON}!:"
_GLUE_OF_LABEL = np.array([cuts.SOLID, cuts.SPACE, cuts.JOINER], np.uint8)
_LINE_CHARACTERS = 4000  # A longer run of letters is labelled in parts, which bounds the steps of a search.


def _kind(form: str, is_pure: bool) -> int:
    if is_pure and " " not in form:
        return _URDU
    if form[-1:] in _STOPS:
        return _STOP
    if shape_of(form) in ("punctuation", "other") or form == "%":
        return _SIGN
    return _FOREIGN


def _classify(forms: list[str]) -> tuple[Array, Index]:
    kinds = list(map(_kind, forms, Letters.of(forms).pure.tolist()))
    return np.array(kinds), np.ones(len(forms), np.intp)


def _short_lines(text: bytes) -> tuple[list[str], Index]:
    """The lines of a text, long ones in parts, and the byte at which each starts."""
    lines = []
    starts = []
    position = 0
    for line in text.decode().split("\n"):
        for first in range(0, len(line), _LINE_CHARACTERS):
            part = line[first : first + _LINE_CHARACTERS]
            lines.append(part)
            starts.append(position)
            position += len(part.encode())
        position += len(b"\n")
    return lines, np.array(starts, np.intp)


class FromScratch:
    """No boundary falls inside a word in `protected`."""

    def __init__(self, label: Labeller, protected: Collection[str] = ()) -> None:
        self._label = label
        self._protected = Letters.of(list(protected))
        self._kind_cache = TypeCache(_classify)

    def __call__(self, tokens: Tokens, free: Mask, spaced: Mask) -> Cuts:
        kinds = np.where(free, self._kind_cache.values(tokens.forms), _SIGN)
        glue_after = np.full(len(tokens), cuts.KEEP, np.uint8)

        # Beside anything but a word the gap stays, except that what follows a stop or a number is set apart.
        touches_next = (tokens.ends[:-1] == tokens.starts[1:]) & ~tokens.last[:-1]
        next_is_word = (kinds[1:] == _URDU) | (kinds[1:] == _FOREIGN)
        glue_after[:-1][touches_next & (kinds[:-1] != _SIGN) & next_is_word] = cuts.SPACE

        # Each run of Urdu words loses its spaces, and becomes a line to be labelled.
        words = (kinds == _URDU).nonzero()[0]
        run_goes_on = spaced.take(words) & (kinds.take(words + 1, mode="clip") == _URDU)
        glue_after[words[run_goes_on]] = cuts.SOLID
        runs = weave(tokens.forms.take(words), where(run_goes_on, b"", b"\n"))
        positions, labels = self._boundaries(bytes(runs.data))

        # A boundary falls either where a token starts, or inside one, which it cuts.
        holders = runs.starts.searchsorted(positions, "right") - 1
        offsets = positions - runs.starts.take(holders)
        owners = words.take(holders)
        glue = _GLUE_OF_LABEL.take(labels)
        inside = offsets > 0
        glue_after[owners[~inside] - 1] = glue[~inside]
        return Cuts.of(tokens, glue_after, owners[inside], offsets[inside], glue[inside])

    def _boundaries(self, text: bytes) -> tuple[Index, Index]:
        """The byte position and label of each boundary inside the lines of a text, in order."""
        lines, line_starts = _short_lines(text)
        lengths = np.fromiter(map(len, lines), np.intp, len(lines))
        batch_positions = [np.zeros(0, np.intp)]
        batch_labels = [np.zeros(0, np.intp)]
        for batch in length_batches(lengths, len(lines), BATCH_CHARACTERS):
            letters = Letters.of([lines[index] for index in batch.tolist()])
            labels = self._label(letters)
            self._close_protected(letters, labels)
            slots = (labels != INSIDE).nonzero()[0]
            line_numbers = batch.take(letters.line_of(slots))
            batch_positions.append(line_starts.take(line_numbers) + letters.offsets.take(slots))
            batch_labels.append(labels.take(slots))
        positions = np.concatenate(batch_positions)
        order = positions.argsort()
        return positions.take(order), np.concatenate(batch_labels).take(order)

    def _close_protected(self, letters: Letters, labels: Index) -> None:
        """Relabels the gaps inside any protected word that was found in pieces."""
        word_edges = ((labels == WORD) | ~letters.inner).nonzero()[0]
        for length in set(self._protected.lengths.tolist()) - {0}:
            starts = word_edges[np.isin(word_edges + length, word_edges)]
            is_protected = np.isin(letters.hash(starts, starts + length), self._protected.line_hashes)
            inner_gaps = starts[is_protected, None] + np.arange(1, length)
            labels[inner_gaps] = INSIDE
