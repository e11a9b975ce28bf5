"""Lists the readings of words: from the closed classes, from the lexicon's stems, or by a guess from the ending.

A batch of words is analysed at once. Every way of cutting each into a stem and an ending is
hashed, and the two halves are looked up in arrays.
"""

import re
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from urdutools.arrays.hashing import hash_strings, mix
from urdutools.arrays.multimap import Multimap
from urdutools.arrays.types import Array, Codes, Index, Mask
from urdutools.grammar import tables
from urdutools.grammar.affixes import Endings, Keys
from urdutools.grammar.features import NO_FEATURES, upos_bits
from urdutools.grammar.readings import READING, WHOLE, Numbering, in_order, joined
from urdutools.grammar.tables import Entry, Lexemes
from urdutools.script.keys import fold, spellings_of
from urdutools.script.letters import BARI_YEH, DIACRITICS, YEH

VERBS = upos_bits("VERB AUX")
_FOREIGN = upos_bits("X")
_DIACRITIC = re.compile(f"[{DIACRITICS}]")
_LISTED_USES = 65536  # What a closed-class word counts as, beside the lexicon's lemmas.
_LATER_GUESS = 0.7  # Each further guess from one ending is about half as likely.
_LEAST_SOLID_USES = 16  # The first half of a solid verb must be a verb that is this common.


class SolidVerbs(NamedTuple):
    """Verbs typed with no space before their auxiliary."""

    readings: Array
    auxiliary_sizes: Index  # For each reading, the letters of its auxiliary.


class Analyser:
    def __init__(self, lexicon: Sequence[Lexemes]) -> None:
        self.bundles = Numbering[str]()
        self.edits = Numbering[tuple[int, str]]()  # (letters cut, new ending)
        self._bare = self.bundles(NO_FEATURES)
        self._unchanged = self.edits((0, ""))
        self._lexicon = lexicon
        self._paradigms = {name: number for number, name in enumerate(tables.paradigms())}
        self._index_inflections()
        self._index_stems()
        self._index_entries(tables.listed_words())
        self._index_guesses()

    def _index_inflections(self) -> None:
        endings, paradigms, records = [], [], []
        for number, paradigm in enumerate(tables.paradigms().values()):
            for ending, features in paradigm.inflections:
                edit = (0, "") if ending == paradigm.lemma_ending else (len(ending), paradigm.lemma_ending)
                endings.append(ending)
                paradigms.append(number)
                records.append((0, paradigm.upos, self.bundles(features), self.edits(edit), 0))
        self._endings = Endings(endings)
        self._inflections = Multimap(_in_paradigm(hash_strings(endings), np.array(paradigms)))
        self._inflection_readings = np.array(records, READING)

    def _index_stems(self) -> None:
        counts = [len(group.lemmas) for group in self._lexicon]
        lemmas = Keys.of(fold(list(chain.from_iterable(group.lemmas for group in self._lexicon))))
        cuts = np.repeat([len(group.paradigm.lemma_ending) for group in self._lexicon], counts)
        self._stems = Multimap(lemmas.stems(np.arange(len(cuts)), cuts))
        self._stem_paradigms = np.repeat([self._paradigms[group.paradigm.name] for group in self._lexicon], counts)
        self._stem_upos = np.repeat([group.upos for group in self._lexicon], counts)
        self._stem_priors = np.log([group.uses for group in self._lexicon]).repeat(counts)

    def _index_entries(self, entries: list[Entry]) -> None:
        forms = [entry.form for entry in entries]
        self._marked = {form: form for form in filter(_DIACRITIC.search, forms)}
        self._entries = Multimap(hash_strings(list(map(self._marked.get, forms, fold(forms)))))
        prior = float(np.log(_LISTED_USES))
        records = []
        for entry in entries:
            edit = self._unchanged if entry.lemma == entry.form else self.edits((WHOLE, entry.lemma))
            records.append((0, entry.upos, self.bundles(entry.features), edit, prior))
        self._entry_readings = np.array(records, READING)

    def _index_guesses(self) -> None:
        guesses = tables.guesses()
        endings = [guess.ending for guess in guesses]
        self._guesses = Endings(endings)
        self._guess_paradigms = np.array([self._paradigms[guess.paradigm.name] for guess in guesses])
        self._guess_upos = np.array([guess.paradigm.upos for guess in guesses])
        self._guess_least_stems = np.array([guess.least_stem for guess in guesses])
        self._guess_only_unknown = np.array([guess.only_unknown for guess in guesses])
        self._guess_priors = -_LATER_GUESS * np.array([endings[:number].count(e) for number, e in enumerate(endings)])

    @cached_property
    def _auxiliaries(self) -> tuple[Endings, Array, Mask]:
        """Their forms, and each form's features and whether it follows a stem."""
        entries = [entry for entry in tables.listed_words() if entry.upos & VERBS]
        auxiliaries = tables.auxiliaries()
        follows = {lemma for _, lemmas in auxiliaries for lemma in lemmas}
        for group in self._lexicon:
            if group.upos & VERBS:
                entries += [entry for lemma in group.lemmas if lemma in follows for entry in group.inflect(lemma)]
        keys = fold([entry.form for entry in entries])
        chosen = [
            (spelling, self.bundles(entry.features), host == "stem")
            for host, lemmas in auxiliaries
            for entry, key in zip(entries, keys, strict=True)
            if {entry.lemma, entry.form} & {*lemmas}
            for spelling in spellings_of(key)
        ]
        spellings, features, after_stem = zip(*dict.fromkeys(chosen), strict=True)
        return Endings(spellings), np.array(features), np.array(after_stem)

    def keys(self, forms: Sequence[str], keys: Sequence[str] | None = None) -> Keys:
        """A form that the tables list with a vowel mark keeps it."""
        return Keys.of(list(map(self._marked.get, forms, fold(forms) if keys is None else keys)))

    def closed(self, keys: Keys) -> Array:
        """The readings of closed-class words, irregular forms and broken plurals."""
        words, entries = self._entries.join(keys.hashes)
        readings = self._entry_readings.take(entries)
        readings["word"] = words
        return readings

    def simple(self, keys: Keys) -> Array:
        """Those, and the readings as a stem of the lexicon with one of its endings."""
        words, sizes, endings = self._endings.find(keys, np.arange(len(keys.lengths)))
        cuts, stems = self._stems.join(keys.stems(words, sizes))
        pairs, readings = self._inflected(endings.take(cuts), self._stem_paradigms.take(stems))
        readings["word"] = words.take(cuts.take(pairs))
        readings["upos"] = self._stem_upos.take(stems.take(pairs))
        readings["prior"] = self._stem_priors.take(stems.take(pairs))
        return joined(self.closed(keys), readings)

    def _inflected(self, endings: Codes, paradigms: Index) -> tuple[Index, Array]:
        """The readings that each ending has in its paradigm, and for each of them the ending's position."""
        positions, inflections = self._inflections.join(_in_paradigm(endings, paradigms))
        return positions, self._inflection_readings.take(inflections)

    def solid_verbs(self, keys: Keys, among: Index) -> SolidVerbs:
        """Such a word has the lemma of its main verb and the features of its auxiliary."""
        auxiliaries, features, after_stem = self._auxiliaries
        words, sizes, hashes = auxiliaries.find(keys, among)
        if not len(words):  # As in most small batches, whose time goes by the step.
            return SolidVerbs(np.zeros(0, READING), sizes)
        # Inside a key a bari yeh has become a yeh, so a host that ends in one is tried with both.
        last_letters = keys.letters(words, sizes + 1)
        in_yeh = (last_letters == ord(YEH)).nonzero()[0]
        host_cuts = np.concatenate((np.arange(len(words)), in_yeh))
        last_letters = np.concatenate((last_letters, np.full(len(in_yeh), ord(BARI_YEH))))
        verbs = self.simple(keys.shortened(words.take(host_cuts), sizes.take(host_cuts), last_letters))
        verbs = verbs.compress(
            (verbs["upos"] & upos_bits("VERB") > 0) & (verbs["prior"] >= np.log(_LEAST_SOLID_USES) - 0.01)
        )
        cuts = host_cuts.take(verbs["word"])
        pairs, forms = auxiliaries.items.join(hashes.take(cuts))
        is_participle = np.array(["VerbForm=Part" in bundle for bundle in self.bundles.values])
        host_features = verbs["features"].take(pairs)
        fits = np.where(after_stem.take(forms), host_features == self._bare, is_participle.take(host_features))
        readings = verbs.take(pairs[fits])
        cuts = cuts.take(pairs[fits])
        readings["word"] = words.take(cuts)
        readings["features"] = features.take(forms[fits])
        readings["edit"] = list(map(self._longer_cut, readings["edit"].tolist(), sizes.take(cuts).tolist()))
        return SolidVerbs(readings, sizes.take(cuts))

    def _longer_cut(self, edit: int, letters: int) -> int:
        cut, ending = self.edits.values[edit]
        return self.edits((min(cut + letters, WHOLE), ending))

    def listed(self, keys: Keys) -> Array:
        """All that the tables know of each word."""
        return in_order(self._listed(keys))

    def _listed(self, keys: Keys) -> Array:
        simple = self.simple(keys)
        return joined(simple, self.solid_verbs(keys, _without(simple, len(keys.lengths))).readings)

    def guessed(self, keys: Keys, among: Index, upos: Index, unknown: Mask) -> Array:
        """Readings by the longest telling ending, for words `among` the keys. The other arguments are by key."""
        if not len(among):
            return np.zeros(0, READING)
        words, sizes, endings = self._guesses.find(keys, among)
        cuts, guesses = self._guesses.items.join(endings)
        words = words.take(cuts)
        sizes = sizes.take(cuts)
        fits = self._guess_upos.take(guesses) & upos.take(words) > 0
        fits &= keys.lengths.take(words) - sizes >= self._guess_least_stems.take(guesses)
        fits &= unknown.take(words) | ~self._guess_only_unknown.take(guesses)
        longest = np.zeros(len(upos), np.intp)
        np.maximum.at(longest, words[fits], sizes[fits])
        fits &= sizes == longest.take(words)
        words = words[fits]
        guesses = guesses[fits]
        # The paradigm's own ending is the longest part of the telling one that it has.
        rows, cuts = (sizes[fits][:, None] >= np.arange(self._endings.longest + 1)).nonzero()
        pairs, readings = self._inflected(keys.endings(words.take(rows), cuts), self._guess_paradigms[guesses[rows]])
        rows = rows.take(pairs)
        longest = np.zeros(len(words), np.intp)
        np.maximum.at(longest, rows, cuts.take(pairs))
        readings["word"] = words.take(rows)
        readings["prior"] = self._guess_priors.take(guesses.take(rows))
        return readings.compress(cuts.take(pairs) == longest.take(rows))

    def fitting(self, keys: Keys, upos: Index) -> Array:
        """At least one reading of each word as its own part of speech, which is given as a bit."""
        size = len(upos)
        listed = self._listed(keys)
        fitting = listed.compress(listed["upos"] & upos.take(listed["word"]) > 0)
        unknown = np.bincount(listed["word"], minlength=size) == 0
        guessed = self.guessed(keys, _without(fitting, size), upos, unknown)
        # What is left has no features. A closed-class word keeps its lemma under a wrong tag, unless it is foreign.
        words = _without(joined(fitting, guessed), size)
        edits = np.full(size, self._unchanged)
        closed = self.closed(keys)[::-1]
        edits[closed["word"]] = closed["edit"]
        edits[upos == _FOREIGN] = self._unchanged
        bare = np.zeros(len(words), READING)
        bare["word"] = words
        bare["upos"] = upos.take(words)
        bare["features"] = self._bare
        bare["edit"] = edits.take(words)
        return in_order(fitting, guessed, bare)


def _in_paradigm(endings: Codes, paradigms: Index) -> Codes:
    return mix(mix(endings, np.ones(1)), paradigms)


def _without(readings: Array, words: int) -> Index:
    """The words that have none of these readings."""
    return (np.bincount(readings["word"], minlength=words) == 0).nonzero()[0]


@cache
def analyser() -> Analyser:
    return Analyser(tables.lexicon())
