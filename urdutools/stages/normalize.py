"""Applies the text policy to a block, once per distinct chunk that could change. Foreign words keep their letters."""

import re
from functools import cached_property

import numpy as np

from urdutools.arrays.batches import surroundings
from urdutools.arrays.pieces import Pieces, splice, weave, where
from urdutools.arrays.types import Array, Index, Mask
from urdutools.arrays.vocabulary import SMALL_CACHE, TypeCache
from urdutools.formats.edits import replace_forms, surface_rows
from urdutools.formats.table import Table
from urdutools.languages.identifier import Identifier, is_foreign
from urdutools.script.letters import ARABIC_HEH, DIACRITICS, FULL_STOP, LOOK_ALIKES
from urdutools.script.spelling import FOREIGN_TABLES, URDU_TABLES, Spelling, SpellingTables
from urdutools.stages.chunks import Holders, Sieve, find_chunks
from urdutools.stages.tokenize import Tokenizer
from urdutools.tokens import line_ends

_STOP_FIRST_BYTE, _STOP_LAST_BYTE = FULL_STOP.encode()
# Without one of these, or a presentation form, a string comes out the same in any language.
_AT_STAKE = re.compile(rf"[{''.join(LOOK_ALIKES)}{ARABIC_HEH}\N{{ARABIC TATWEEL}}\uFB50-\uFDFF\uFE70-\uFEFC]")
# A cached change ends in one of these, which says whether its string had such a letter.
_AT_STAKE_END = "\t"
_PLAIN_END = "\n"
_MARK_BYTES = 2  # Of any diacritic.
_NO_PIECES = Pieces.of([])


def apply_edits(data: bytes, old: Pieces, new: Pieces) -> bytes:
    return splice(data, (old.starts, old.ends, [new]))


class _Respeller:
    def __init__(self, spelling: Spelling, tables: SpellingTables) -> None:
        self._spelling = spelling
        self._tables = tables
        self._cache = TypeCache(self._respell, limit=SMALL_CACHE)

    def _respell(self, chunks: list[str]) -> tuple[Array, Index]:
        """Each chunk's new bytes and an end mark, or nothing for a chunk that stays.

        The mark also tells a chunk that vanishes from one that stays.
        """
        results = self._spelling("\n".join(chunks), self._tables).split("\n")
        changes = [
            b"" if new == old else (new + (_AT_STAKE_END if _AT_STAKE.search(old) else _PLAIN_END)).encode()
            for old, new in zip(chunks, results, strict=True)
        ]
        packed = Pieces.of(changes)
        return np.frombuffer(packed.data, np.uint8), packed.lengths

    def __call__(self, strings: Pieces, chosen: Index) -> tuple[Index, Pieces, Mask]:
        """Those of the chosen strings that change, what they become, and whether their language bears on that."""
        cached_bytes, starts, lengths = self._cache(strings.take(chosen))
        changed = lengths.nonzero()[0]
        new = Pieces(cached_bytes, starts[changed], lengths[changed] - len(_PLAIN_END))
        return chosen[changed], new, cached_bytes.take(new.ends) == ord(_AT_STAKE_END)


class Normalizer:
    """Only the surroundings of a string whose letters the Urdu policy would change are asked for their language.

    They are asked as that policy spells them, so the answer is the same when the output is normalized again.
    """

    def __init__(self, spelling: Spelling) -> None:
        self.spelling = spelling
        self._sieve = Sieve(spelling.inert())
        self._non_marks = Sieve("" if spelling.strip_diacritics else DIACRITICS)
        self._as_urdu = _Respeller(spelling, URDU_TABLES)
        self._as_foreign = _Respeller(spelling, FOREIGN_TABLES)

    @cached_property
    def _identifier(self) -> Identifier:
        return Identifier()

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return Tokenizer(lines=True)

    def _suspects(self, data: bytes) -> Index:
        """The positions of the characters that could change.

        A diacritic that is kept counts only before another special character, with which NFC may swap it.
        """
        positions = self._sieve(data)
        if not len(positions):
            return positions
        is_suspect = self._non_marks.at(data, positions)
        is_suspect[:-1] |= positions[:-1] + _MARK_BYTES == positions[1:]
        return positions[is_suspect]

    def _urdu_changes(self, strings: Pieces, suspects: Index) -> tuple[Index, Pieces, Index]:
        """The strings that change, what they become, and the places among those at which language matters."""
        chosen = Holders.of(suspects, strings.starts, strings.ends).indices
        changed, new, is_at_stake = self._as_urdu(strings, chosen)
        return changed, new, is_at_stake.nonzero()[0]

    def _sparing(self, strings: Pieces, changed: Index, new: Pieces, foreign: Index) -> tuple[Index, Pieces]:
        """The changes, with those at the places `foreign` made again by the policy that keeps letters."""
        tidied, tidy, _ = self._as_foreign(strings, changed[foreign])
        places = changed.searchsorted(tidied)
        stands = np.ones(len(changed), bool)
        stands[foreign] = False
        stands[places] = True
        return changed[stands], new.replaced(places, tidy).take(stands.nonzero()[0])

    def edits(self, data: bytes) -> tuple[Pieces, Pieces]:
        """The chunks of a text that change, and what they become."""
        suspects = self._suspects(data)
        if not len(suspects):
            return _NO_PIECES._replace(data=data), _NO_PIECES
        starts, ends = find_chunks(data)
        chunks = Pieces(data, starts, ends - starts)
        changed, new, asked = self._urdu_changes(chunks, suspects)
        if len(asked):
            foreign = self._foreign_chunks(chunks, changed, new, changed.take(asked))
            changed, new = self._sparing(chunks, changed, new, asked[foreign])
        return chunks.take(changed), new

    def _foreign_chunks(self, chunks: Pieces, changed: Index, new: Pieces, asked: Index) -> Mask:
        """Whether each `asked` chunk holds a foreign word. Nothing beyond a full stop or a line end bears on that."""
        data = bytes(chunks.data)
        is_bound = np.zeros(len(chunks.starts) + 1, bool)
        raw = np.frombuffer(data, np.uint8)
        last_bytes = chunks.ends - 1
        stopped = (raw.take(last_bytes) == _STOP_LAST_BYTE).nonzero()[0]
        is_bound[stopped + 1] = raw.take(last_bytes.take(stopped) - 1) == _STOP_FIRST_BYTE
        is_bound[chunks.starts.searchsorted(line_ends(data))] = True
        is_bound[[0, -1]] = True
        near, bounds = surroundings(asked, is_bound.nonzero()[0])
        places = near.searchsorted(changed)
        are_near = (near.take(places, mode="clip") == changed).nonzero()[0]
        is_last = np.zeros(len(near), bool)
        is_last[bounds[1:] - 1] = True
        respelt = chunks.take(near).replaced(places.take(are_near), weave(new.take(are_near)))
        text = weave(respelt, where(is_last, b"\n", b" "))

        tokens = self._tokenizer(bytes(text.data))
        foreign_starts = tokens.starts[is_foreign(self._identifier(tokens.forms, tokens.bounds))]
        spans = text.take(near.searchsorted(asked))
        return foreign_starts.searchsorted(spans.starts) < foreign_starts.searchsorted(spans.ends)

    def text(self, data: bytes) -> bytes:
        return apply_edits(data, *self.edits(data))

    def table(self, table: Table) -> Table:
        lines, _ = surface_rows(table)
        form_column = 1 if table.conllu else 0
        forms = table.cells(form_column, lines)
        changed, new, asked = self._urdu_changes(forms, self._suspects(bytes(forms.data)))
        if len(asked) and len(table):
            # A multiword token goes by its first word.
            tokens = table.rows.searchsorted(lines.take(changed.take(asked))).clip(max=len(table) - 1)
            near, bounds = surroundings(tokens, table.bounds)
            respelt = forms.replaced(changed, new).take(lines.searchsorted(table.rows.take(near)))
            foreign = is_foreign(self._identifier(respelt, bounds)).take(near.searchsorted(tokens))
            changed, new = self._sparing(forms, changed, new, asked[foreign])
        old_forms = forms.take(changed).list()
        # A form of nothing but invisible characters stays, as its row must keep a form.
        values = [form.strip() or old for form, old in zip(weave(new).list(), old_forms, strict=True)]
        return replace_forms(table, lines.take(changed), values)
