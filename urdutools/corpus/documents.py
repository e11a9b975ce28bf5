"""Numbers the documents of a corpus, for all that splits by document."""

from collections.abc import Sequence

from urdutools.formats.conllu import opens_document
from urdutools.formats.table import Table
from urdutools.streams.blocks import Block


class Documents:
    """A file, a `# newdoc` comment and a JSONL record each open one. `numbers` has each sentence's, from 1."""

    def __init__(self) -> None:
        self.numbers: list[int] = []
        self._source = ""  # The file of the last sentence.

    def add_table(self, table: Table) -> None:
        source = table.block.source
        self._add(opens_document(table, source != self._source).tolist(), source)

    def add_lines(self, block: Block, count: int) -> None:
        """For a block that has `count` sentences or records, a line each."""
        opens = [block.layout.format == "jsonl"] * count
        if opens and block.source != self._source:
            opens[0] = True
        self._add(opens, block.source)

    def _add(self, opens: Sequence[bool], source: str) -> None:
        number = self.numbers[-1] if self.numbers else 0
        for opening in opens:
            number += opening
            self.numbers.append(number)
        if opens:
            self._source = source
