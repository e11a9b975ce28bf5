"""Learns a lemmatizer's dictionary and suffix edits."""

from collections import Counter, defaultdict

from urdutools.corpus.corpus import Corpus
from urdutools.models.header import LemmaRules
from urdutools.models.lemmas import conditions, contexts
from urdutools.script.keys import fold, plain_spellings

_LEAST_WORDS = 2  # An ending needs this many words to be a rule.


def fit(corpus: Corpus, guiding_tags: list[str], method: str) -> LemmaRules:
    words: defaultdict[str, Counter[str]] = defaultdict(Counter)
    edits: defaultdict[str, Counter[tuple[int, str]]] = defaultdict(Counter)
    rows = zip(
        fold(corpus.forms, method), plain_spellings(corpus.forms, method), corpus.labels, corpus.lemmas, strict=True
    )
    seen = set()
    for (key, spelling, tag, lemma), plain in zip(rows, plain_spellings(corpus.lemmas, method), strict=True):
        if lemma == "_":
            continue
        # A word that is its own lemma gives it in its own spelling, and the corpus's odd one only if it has that too.
        entry = "=" if lemma == spelling else f"={lemma}" if plain == spelling else lemma
        for condition in conditions(tag):
            words[f"{condition}\t{key}"][entry] += 1
        stem = next(size for size in range(min(len(spelling), len(lemma)), -1, -1) if spelling[:size] == lemma[:size])
        if stem and (case := (spelling, conditions(tag)[-2], lemma)) not in seen:
            seen.add(case)
            for context in contexts(spelling, tag):
                if len(context.partition("\t")[2]) >= len(spelling) - stem:
                    edits[context][len(spelling) - stem, lemma[stem:]] += 1
    return LemmaRules(
        guiding_tags,
        {key: counts.most_common(1)[0][0] for key, counts in words.items()},
        {key: counts.most_common(1)[0][0] for key, counts in edits.items() if counts.total() >= _LEAST_WORDS},
    )
