"""Finds word boundaries with no regard to the spaces that are there."""

from collections.abc import Collection

import numpy as np

from urdutools.arrays.pieces import weave, where
from urdutools.arrays.types import Array, Index, Mask
from urdutools.arrays.vocabulary import TypeCache
from urdutools.script.letters import COMMA, FULL_STOP, QUESTION_MARK, SEMICOLON
from urdutools.script.shapes import shape_of
from urdutools.stages.segment import cuts
from urdutools.stages.segment.cuts import Cuts
from urdutools.stages.segment.gaps import INSIDE, WORD, Labeller
from urdutools.stages.segment.letters import Letters
from urdutools.tokens import Tokens

_URDU, _OTHER, _STOP, _MARK = range(4)
_GLUE = np.array([cuts.SOLID, cuts.SPACE, cuts.JOINER], np.uint8)  # By gap label.
_LINE_CHARACTERS = 4000  # A longer run of letters is labelled in parts.
_BATCH_LINES = 256


def _kinds(forms: list[str]) -> tuple[Array, Index]:
    urdu = Letters.of(forms).pure & np.array([" " not in form for form in forms])

    def kind(form: str) -> int:
        if form[-1:] in f"{FULL_STOP}{COMMA}{QUESTION_MARK}{SEMICOLON}!:":
            return _STOP
        return _MARK if shape_of(form) in ("punctuation", "other") or form == "%" else _OTHER

    return np.array([_URDU if plain else kind(form) for form, plain in zip(forms, urdu, strict=True)]), np.ones(
        len(forms), np.intp
    )


class FromScratch:
    """No boundary falls inside a word in `protected`."""

    def __init__(self, label: Labeller, protected: Collection[str] = ()) -> None:
        self._label, self._protected = label, Letters.of(list(protected))
        self._kinds = TypeCache(_kinds)

    def __call__(self, tokens: Tokens, free: Mask, spaced: Mask) -> Cuts:
        kinds = np.where(free, self._kinds.values(tokens.forms), _MARK)
        after = np.zeros(len(tokens), np.uint8)
        # Beside anything but a word the gap stays, except that what follows a stop or a number is set apart.
        touching = (tokens.ends[:-1] == tokens.starts[1:]) & ~tokens.last[:-1]
        after[:-1][touching & (kinds[:-1] != _MARK) & (kinds[1:] <= _OTHER)] = cuts.SPACE

        words = (kinds == _URDU).nonzero()[0]
        goes_on = spaced.take(words) & (kinds.take(words + 1, mode="clip") == _URDU)
        text = weave(tokens.forms.take(words), where(goes_on, b"", b"\n"))
        offsets, labels = self._boundaries(bytes(text.data))
        owners = text.starts.searchsorted(offsets, "right") - 1
        offsets = offsets - text.starts.take(owners)
        after[words[goes_on]] = cuts.SOLID
        between = offsets == 0
        after[words.take(owners[between]) - 1] = _GLUE.take(labels[between])
        return Cuts.of(tokens, after, words.take(owners[~between]), offsets[~between], _GLUE.take(labels[~between]))

    def _boundaries(self, text: bytes) -> tuple[Index, Index]:
        """The byte offset and label of each boundary inside the lines of a text."""
        lines, starts, position = [], [], 0
        for line in text.decode().split("\n"):
            for first in range(0, len(line), _LINE_CHARACTERS):
                lines.append(line[first : first + _LINE_CHARACTERS])
                starts.append(position)
                position += len(lines[-1].encode())
            position += 1
        order = np.argsort(list(map(len, lines)), kind="stable")  # Lines of like length share their steps.
        found = [np.zeros((2, 0), np.intp)]
        for batch in np.array_split(order, max(len(order) // _BATCH_LINES, 1)):
            letters = Letters.of([lines[index] for index in batch])
            labels = self._protect(letters, self._label(letters))
            slots = labels.nonzero()[0]
            offsets = np.take(starts, batch.take(letters.line_of(slots))) + letters.offsets.take(slots)
            found.append(np.array([offsets, labels.take(slots)], np.intp))
        offsets, labels = np.concatenate(found, axis=1)
        order = offsets.argsort()
        return offsets.take(order), labels.take(order)

    def _protect(self, letters: Letters, labels: Index) -> Index:
        """Closes up any protected word that was found in pieces."""
        edges = ((labels == WORD) | ~letters.inner).nonzero()[0]
        for length in set(self._protected.lengths.tolist()) - {0}:
            starts = edges[np.isin(edges + length, edges)]
            found = starts[np.isin(letters.hash(starts, starts + length), self._protected.line_hashes)]
            labels[found[:, None] + np.arange(1, length)] = INSIDE
        return labels
