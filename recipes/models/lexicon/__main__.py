"""Puts the induced word classes together, without what the written tables have, and writes lexicon.tsv."""

import math
import sys
import textwrap
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from recipes.models.lexicon.adjectives import adjectives
from recipes.models.lexicon.evidence import Evidence, Lexeme
from recipes.models.lexicon.gender import Gender
from recipes.models.lexicon.nouns import Nouns
from recipes.models.lexicon.plurals import foreign_plurals
from recipes.models.lexicon.verbs import verbs
from urdutools.grammar import tables
from urdutools.grammar.analyser import VERBS, Analyser
from urdutools.grammar.features import upos_bits
from urdutools.grammar.tables import Entry, Lexemes
from urdutools.script.keys import fold

HEADING = """\
# Written by `make lexicon`; put corrections in stems.tsv or words.tsv, which outrank it. The columns are those of
# stems.tsv. Induced from Urdu PropBank (IIIT Hyderabad, CC BY-NC-SA 4.0) and from raw text.
"""
_COMMON_VERB = 20  # Uses. A word that is a form of such a verb is seldom a noun as well.
_ROW_LETTERS = 200


def _grouped(lexemes: Iterable[Lexeme]) -> list[Lexemes]:
    """Uses are rounded to a power of two, and the commonest come first."""
    groups = defaultdict(list)
    for lemma, paradigm, uses in sorted(lexemes):
        groups[paradigm, 2 ** round(math.log2(max(uses, 1)))].append(lemma)
    paradigms = tables.paradigms()
    order = sorted(groups, key=lambda group: (group[0], -group[1]))
    return [Lexemes(paradigms[name], paradigms[name].upos, uses, groups[name, uses]) for name, uses in order]


def _inflected(groups: Iterable[Lexemes]) -> list[Entry]:
    return [entry for group in groups for lemma in group.lemmas for entry in group.inflect(lemma)]


def _keys(entries: list[Entry], upos: str = "") -> set[str]:
    return set(fold([entry.form for entry in entries if not upos or entry.upos & upos_bits(upos)]))


def _without(lexemes: Iterable[Lexeme], lemmas: set[str]) -> list[Lexeme]:
    return [lexeme for lexeme in lexemes if lexeme.lemma not in lemmas]


def _solid_verbs(words: list[str], lexicon: list[Lexemes]) -> set[str]:
    """Those of the words that are a verb typed solid with its auxiliary."""
    analyser = Analyser(lexicon)
    found = analyser.solid_verbs(analyser.keys(words), np.arange(len(words)))
    return {words[word] for word in found.readings["word"].tolist()}


def _nouns(evidence: Evidence, listed: list[Entry], verb_forms: set[str]) -> list[Lexeme]:
    gender = Gender(evidence)
    # A listed form, such as a broken plural, is no evidence for another noun.
    for key in _keys(tables.listed_words(), "NOUN"):
        del evidence.oblique[key]
        del gender.masculine[key]
    other_forms = verb_forms | _keys(tables.listed_words())
    nouns = _without(Nouns(evidence, gender, other_forms).find(), _keys(listed, "NOUN"))
    listed_keys = _keys(listed)
    plurals = [(plural, noun) for plural, noun in foreign_plurals(evidence, nouns) if plural not in listed_keys]
    return _without(nouns, {plural for plural, _ in plurals}) + [noun for _, noun in plurals]


def induce(corpora: Path) -> list[Lexemes]:
    evidence = Evidence(corpora)
    written = tables.read_lexemes("stems.tsv")
    listed = tables.listed_words() + _inflected(written)

    found_verbs = _without(verbs(evidence), _keys(listed, "VERB"))
    infinitives = [verb.lemma for verb in found_verbs]
    found_verbs = _without(found_verbs, _solid_verbs(infinitives, written + _grouped(found_verbs)))
    verb_groups = [group for group in written + _grouped(found_verbs) if group.upos & VERBS]
    solid = _solid_verbs(evidence.words, verb_groups)

    verb_forms = _keys(_inflected(group for group in verb_groups if group.uses >= _COMMON_VERB))
    nouns = _nouns(evidence, listed, verb_forms | solid)

    verb_stems = {group.paradigm.stem(lemma) for group in verb_groups for lemma in group.lemmas}
    found_adjectives = _without(adjectives(evidence, verb_stems), _keys(listed, "ADJ"))
    invariable = [each for each in found_adjectives if each.paradigm == "adjective"]
    inflecting = _without((each for each in found_adjectives if each.paradigm == "adjective-a"), solid)
    # An adjective that inflects can stand for a noun.
    as_nouns = _without((Lexeme(each.lemma, "masc-a", 1) for each in inflecting), {noun.lemma for noun in nouns})
    return _grouped(found_verbs + nouns + as_nouns + invariable + inflecting)


def main(corpora: Path) -> None:
    rows = (
        f"{group.paradigm.name}\t-\t{group.uses}\t{line}\n"
        for group in induce(corpora)
        for line in textwrap.wrap(" ".join(group.lemmas), _ROW_LETTERS, break_long_words=False)
    )
    (tables.FOLDER / "lexicon.tsv").write_text(HEADING + "".join(rows), "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
