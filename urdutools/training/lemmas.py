"""Learns a lemmatizer's dictionary and suffix edits."""

from collections import Counter, defaultdict
from typing import Any

from urdutools.models.lemmas import contexts, guides
from urdutools.script.keys import fold, plain_spellings
from urdutools.training.corpus import Corpus

_LEAST_WORDS = 2  # An ending needs this many words to be a rule.


def fit(corpus: Corpus, method: str) -> dict[str, Any]:
    words: defaultdict[str, Counter[str]] = defaultdict(Counter)
    edits: defaultdict[str, Counter[tuple[int, str]]] = defaultdict(Counter)
    rows = zip(
        fold(corpus.forms, method), plain_spellings(corpus.forms, method), corpus.labels, corpus.lemmas, strict=True
    )
    seen = set()
    for key, spelling, tag, lemma in rows:
        if lemma == "_":
            continue
        for guide in guides(tag):
            # Punctuation and numbers that share a key each keep their own spelling.
            words[f"{guide}\t{key}"]["=" if lemma == spelling else lemma] += 1
        stem = next(size for size in range(min(len(spelling), len(lemma)), -1, -1) if spelling[:size] == lemma[:size])
        if stem and (entry := (spelling, guides(tag)[-2], lemma)) not in seen:
            seen.add(entry)
            for context in contexts(spelling, tag):
                if len(context.partition("\t")[2]) >= len(spelling) - stem:
                    edits[context][len(spelling) - stem, lemma[stem:]] += 1
    return {
        "words": {key: counts.most_common(1)[0][0] for key, counts in words.items()},
        "edits": {key: counts.most_common(1)[0][0] for key, counts in edits.items() if counts.total() >= _LEAST_WORDS},
    }
