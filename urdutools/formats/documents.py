"""What a reader of running text gives, and what a writer is told of where its tokens came from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from urdutools.arrays.pieces import Pieces
from urdutools.arrays.types import Index
from urdutools.formats.table import Table
from urdutools.streams.blocks import Block
from urdutools.tokens import Tokens


class Documents(Protocol):
    """The texts in a block. The stages see them as one text, and know nothing of what lies round them."""

    @property
    def ids(self) -> Sequence[str]:
        """Each document's own id, or an empty string."""

    @property
    def metadata(self) -> Sequence[dict[str, str]]:
        """What else is known of each document: all but its id, text and sentences. Empty values are left out."""

    def text(self) -> bytes:
        """All the texts as one."""

    def first_lines(self) -> Index:
        """The line of `text()`, from 0, at which each document starts, and then the number of lines."""

    def with_text(self, text: bytes) -> bytes:
        """The block as it came, but with the texts of a `text()` that was changed line for line."""

    def recorded(self, tokens: Tokens, lines: Index, keep_morphology: bool) -> dict[str, Pieces]:
        """By field, what the documents already say of these tokens, whose sentences start at these lines.

        With `keep_morphology`, it is an error that they hold lemmas or features of other tokens.
        """

    def origin(self, lines: Index) -> "Origin":
        """That of sentences which start at these lines of `text()`."""


@dataclass(frozen=True)
class Origin:
    """Where the sentences that are to be written came from."""

    block: Block
    # Gives each sentence's line number in its file. Most writers never ask, which spares parsing an edited table.
    lines: Callable[[], Index]
    # If the input has records: those, and for each sentence the index of its own.
    documents: Documents | None = None
    owners: Index | None = None
    # The user asked for a conversion, so a format of records may make one of each sentence.
    converted: bool = False
    document_starts: Sequence[int] = ()  # The sentences that follow a -DOCSTART- row which the tokens no longer hold.
    comments: Sequence[list[str]] = ()  # Each sentence's, if they were CoNLL-U and are no longer in the tokens.

    @classmethod
    def of_table(cls, table: Table) -> "Origin":
        return cls(table.block, lambda: table.source_lines(table.bounds[:-1]))
