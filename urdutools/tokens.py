"""The sentences and tokens of a block, held as arrays of byte ranges."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from urdutools.arrays.pieces import Coded, Pieces, splice
from urdutools.arrays.types import Index, Mask


def line_ends(data: bytes) -> Index:
    return (np.frombuffer(data, np.uint8) == ord("\n")).nonzero()[0]


class Annotation(NamedTuple):
    """A value for each token. `field` is a CoNLL-U column in lower case, or else a key of MISC."""

    field: str
    values: Coded | Pieces
    blank: bytes = b""  # The value, if any, that MISC leaves unsaid.

    @classmethod
    def of(cls, field: str, values: Sequence[str]) -> "Annotation":
        return cls(field, Pieces.of([value.encode() for value in values]))

    def pieces(self) -> Pieces:
        return self.values.pieces() if isinstance(self.values, Coded) else self.values

    def strings(self) -> list[str]:
        if isinstance(self.values, Pieces):
            return self.values.strings()
        names = b"\n".join(self.values.values).decode().split("\n")
        return list(map(names.__getitem__, self.values.ids.tolist()))


@dataclass
class Tokens:
    """Forms as ranges of `data`. Sentence `i` is tokens `bounds[i]` up to `bounds[i + 1]`, and is never empty."""

    data: bytes
    starts: Index
    ends: Index
    bounds: Index
    # What the stages and models so far have added, in their order.
    annotations: list[Annotation] = field(default_factory=list, kw_only=True)
    # By field, what the input's records already say of tokens that were found anew in their text.
    recorded: dict[str, Pieces] = field(default_factory=dict, kw_only=True)

    @classmethod
    def of(cls, sentences: Sequence[Sequence[str]]) -> "Tokens":
        forms = Pieces.of([form.encode() for sentence in sentences for form in sentence])
        bounds = np.array([0, *filter(None, map(len, sentences))]).cumsum()
        return cls(bytes(forms.data).replace(b"\n", b" "), forms.starts, forms.ends, bounds)

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def spans(self) -> Pieces:
        return Pieces(self.data, self.starts, self.ends - self.starts)

    @cached_property
    def forms(self) -> Pieces:
        return self.spans

    @cached_property
    def sizes(self) -> Index:
        return self.bounds[1:] - self.bounds[:-1]

    @cached_property
    def last(self) -> Mask:
        """Whether each token ends its sentence."""
        last = np.zeros(len(self), bool)
        last[self.bounds[1:] - 1] = True
        return last

    @cached_property
    def texts(self) -> Pieces:
        """Each sentence from its first token to its last, where the tokens lie in running text."""
        starts = self.starts.take(self.bounds[:-1])
        return Pieces(self.data, starts, self.ends.take(self.bounds[1:] - 1) - starts)

    @property
    def positions(self) -> Index:
        """Each token's place in its sentence, from 1."""
        return np.arange(1, len(self) + 1) - self.bounds[:-1].repeat(self.sizes)

    @property
    def width(self) -> int:
        """The number of columns that models may read."""
        return 1

    def by_sentence(self, values: list[str]) -> list[list[str]]:
        """A value for each token, cut into sentences."""
        return [values[start:end] for start, end in pairwise(self.bounds.tolist())]

    def column(self, index: int) -> Pieces:
        """A column as feature templates number them, the form being 0."""
        return self.forms

    def given(self, name: str) -> Pieces | None:
        """The input's own values of a CoNLL-U field or MISC key, or None if it has no such column."""
        return self.recorded.get(name)

    def annotation(self, name: str) -> Annotation | None:
        """The latest annotation that a stage or model has made of a field."""
        return next((each for each in reversed(self.annotations) if each.field == name), None)


@dataclass
class MendedTokens(Tokens):
    """Tokens of which some have a form other than the range that they cover, such as one without its stray space."""

    mended: Index
    mended_forms: Pieces

    @cached_property
    def forms(self) -> Pieces:
        return self.spans.replaced(self.mended, self.mended_forms)

    def in_mended_text(self) -> Tokens:
        """The same tokens and annotations, in a text that spells each as its form."""
        typed = self.spans.take(self.mended)
        data = splice(self.data, (typed.starts, typed.ends, [self.mended_forms]))
        growth = np.zeros(len(self), np.intp)
        growth[self.mended] = self.mended_forms.lengths - typed.lengths
        shifts = growth.cumsum()
        starts = self.starts + shifts - growth
        return Tokens(data, starts, self.ends + shifts, self.bounds, annotations=list(self.annotations))


def with_solid_markers(tokens: Tokens) -> Tokens:
    """Mends `RT @name:` to `RT@name:`. In running text, only such markers have a space in their form."""
    if b"@" not in tokens.data or not len(tokens):
        return tokens
    data = np.frombuffer(tokens.data, np.uint8)
    signs = (data == ord("@")).nonzero()[0]
    spaces = signs[data.take(signs - 1, mode="clip") == ord(" ")] - 1
    owners = tokens.ends.searchsorted(spaces, "right").clip(max=len(tokens) - 1)
    is_inside = (tokens.starts.take(owners) < spaces) & (spaces < tokens.ends.take(owners))
    markers = owners[is_inside]
    if not len(markers):
        return tokens
    mended = np.union1d(markers, tokens.mended if isinstance(tokens, MendedTokens) else markers)
    forms = Pieces.of([form.replace(b" @", b"@") for form in tokens.forms.take(mended).list()])
    return MendedTokens(tokens.data, tokens.starts, tokens.ends, tokens.bounds, mended, forms)
