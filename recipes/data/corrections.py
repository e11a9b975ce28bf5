"""What the bundled taggers change in their corpora, so that they are right on ordinary text."""

import re
from collections.abc import Callable, Iterator
from itertools import count

from urdutools.corpus.corpus import Corpus
from urdutools.script.keys import fold
from urdutools.script.shapes import shape_of

Row = tuple[str, str]

# Words of quantity and order that are nothing else. MM-POST lacks many, and has others as nouns or adjectives.
_QUANTITIES = {
    "Q": "کئی چند بعض متعدد تمام تھوڑا تھوڑی تھوڑے اتنا اتنی اتنے کتنا کتنی کتنے جتنا جتنی جتنے",
    "OD": "پہلا پہلی دوسرا دوسری دوسرے تیسرا تیسری تیسرے چوتھا چوتھی چوتھے پانچواں پانچویں چھٹا چھٹے ساتواں ساتویں"
    " آٹھواں آٹھویں نواں نویں دسواں دسویں دوم سوم چہارم پنجم ششم ہفتم ہشتم نہم دہم",
    "FR": "آدھا آدھی آدھے چوتھائی تہائی ڈیڑھ ڈھائی اڑھائی ساڑھے پونے",
    "QM": "دگنا دگنی دگنے دوگنا دوگنی تگنا تگنی چوگنا",
}
FOLDERS = {"upos": "udtb-upos", "cle": "mmpost"}
# Tags that a model always gives. They also replace the corpus's own labels before training.
FIXED = {
    "upos": {
        "<punctuation>": ["PUNCT"],
        "<symbol>": ["SYM"],
        "<emoji>": ["SYM"],
        "<emoticon>": ["SYM"],
        "<number>": ["NUM", "PROPN"],  # The treebank tags the numbers of a date PROPN.
        "<capitalized>": ["PROPN"],
        "<mention>": ["PROPN"],
        "<latin>": ["X"],
        "<url>": ["X"],
        "<email>": ["X"],
        "<hashtag>": ["X"],
    },
    "cle": {
        "<punctuation>": ["PU"],
        "<symbol>": ["SYM"],
        "<emoji>": ["SYM"],
        "<emoticon>": ["SYM"],
        "<number>": ["CD"],
        "<capitalized>": ["NNP"],
        "<mention>": ["NNP"],
        "<latin>": ["FF"],
        "<url>": ["FF"],
        "<email>": ["FF"],
        "<hashtag>": ["FF"],
        "بھی": ["PRT"],
        "ہی": ["PRT"],
        **{key: [tag] for tag, words in _QUANTITIES.items() for key in fold(words.split())},
    },
}
_FUTURE = re.compile(r"(.+[ےں]|ہو)_?(گا|گی|گے)")


def future_parts(form: str, tag: str) -> list[Row]:
    """UDTB joins most futures to their auxiliary, which ordinary text writes apart."""
    match = _FUTURE.fullmatch(form) if tag in ("VERB", "AUX") else None
    return [(match[1], tag), (match[2], "AUX")] if match else [(form, tag)]


def spaced_parts(form: str, tag: str) -> list[Row]:
    """MM-POST holds some names and compounds as one token, where the tokenizer gives several."""
    return [(part, tag) for part in form.split()] if tag in ("NN", "NNP") else [(form, tag)]


PARTS: dict[str, Callable[[str, str], list[Row]]] = {"upos": future_parts, "cle": spaced_parts}


def relabelled(corpus: Corpus, name: str) -> Corpus:
    def label(form: str, key: str, tag: str) -> str:
        allowed = FIXED[name].get(key) or FIXED[name].get(f"<{shape_of(form)}>") or [tag]
        return tag if tag in allowed else allowed[0]

    labels = list(map(label, corpus.forms, fold(corpus.forms), corpus.labels))
    return Corpus(corpus.columns[:1], labels, corpus.bounds, sources=corpus.sources)


def corrected(corpus: Corpus, name: str) -> Corpus:
    """Every other joined token is split, so that the model learns both ways of writing it."""
    joined = count()

    def rows(sentence: list[Row]) -> Iterator[Row]:
        for form, tag in sentence:
            parts = PARTS[name](form, tag)
            yield from parts if len(parts) > 1 and next(joined) % 2 else [(form, tag)]

    split = Corpus.of(list(rows(sentence)) for sentence in corpus.sentences())
    split.sources = corpus.sources
    return relabelled(split, name)
