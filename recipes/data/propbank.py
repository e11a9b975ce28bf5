"""Reads Urdu PropBank, which is UDTB before its conversion to UD, without the articles of UDTB's dev and test."""

import re
import tarfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from urdutools.corpus.corpus import read_corpus
from urdutools.grammar.features import parse_features
from urdutools.script.keys import fold

_SENTENCE = re.compile(r"<Sentence id.*?</Sentence>", re.DOTALL)
_VALUE = re.compile(r"(\w+)='([^']*)'")
_BOM = "\N{ZERO WIDTH NO-BREAK SPACE}"
_GENDERS = {"m": "Masc", "f": "Fem"}
_NUMBERS = {"sg": "Sing", "pl": "Plur"}
_CASES = {"d": "Nom", "o": "Acc"}
_VOICES = {"active": "Act", "passive": "Pass"}
_MARKERS = {
    "یا": "Aspect=Perf|VerbForm=Part",
    "تا": "Aspect=Imp|VerbForm=Part",
    "نا": "VerbForm=Inf",
    "ہے": "Mood=Ind|Tense=Pres|VerbForm=Fin",
    "تھا": "Mood=Ind|Tense=Past|VerbForm=Fin",
    "گا": "Mood=Ind|Tense=Fut|VerbForm=Fin",
    **dict.fromkeys(("ئےں", "اےں", "ۓں", "او", "اوں"), "Mood=Sub|VerbForm=Fin"),
}
_SAME_SENTENCE = 0.8  # Two sentences that share this much of their tokens are one, differently corrected.


class Word(NamedTuple):
    form: str
    xpos: str
    lemma: str  # Of a verb, its stem.
    category: str
    gender: str
    number: str
    person: str
    case: str
    marker: str  # A verb's tense and aspect, or a pronoun's fused postposition.
    chunk: str  # The kind of its chunk, such as NP or VGF.
    voice: str  # Of its chunk.


Sentence = tuple[Word, ...]


def _sentence(text: str) -> Sentence:
    words: list[Word] = []
    chunk = voice = ""
    for line in text.replace(_BOM, "").split("\n"):
        cells = line.strip().split("\t")
        if len(cells) < 3:
            continue
        values = dict(_VALUE.findall(line))
        if cells[1] == "((":
            chunk = cells[2]
            voice = values.get("voicetype", "")
        elif not cells[1].startswith("NULL"):
            lemma, category, gender, number, person, case, marker, _ = ([""] * 8 + values.get("af", "").split(","))[-8:]
            parts = (lemma, category, gender, number, person, case, marker)
            words.append(Word(cells[1], cells[2], *parts, chunk, voice))
    return tuple(words)


def _articles(corpora: Path) -> Iterator[tuple[str, list[Sentence]]]:
    with tarfile.open(corpora / "propbank/propbank.tar.xz") as archive:
        for member in archive:
            if "Data/" in member.name and (stream := archive.extractfile(member)):
                text = stream.read().decode(errors="replace")
                article = re.sub(r".*/|_date.*", "", member.name)
                yield article, [sentence for sentence in map(_sentence, _SENTENCE.findall(text)) if sentence]


def keys_of(forms: Sequence[str]) -> tuple[str, ...]:
    return tuple(fold(forms))


def _udtb(corpora: Path, split: str) -> dict[tuple[str, ...], list[str]]:
    corpus = read_corpus([str(corpora / f"udtb-upos/{split}.tsv")])
    return {keys_of([form for form, _ in rows]): [tag for _, tag in rows] for rows in corpus.sentences()}


@cache
def _by_article(corpora: Path) -> dict[str, list[Sentence]]:
    articles: defaultdict[str, list[Sentence]] = defaultdict(list)
    for article, sentences in _articles(corpora):
        articles[article] += sentences
    return dict(sorted(articles.items()))


def all_sentences(corpora: Path) -> dict[tuple[str, ...], Sentence]:
    """By their keys. Those of UDTB's dev and test are among them."""
    sentences = (sentence for article in _by_article(corpora).values() for sentence in article)
    return {keys_of([word.form for word in sentence]): sentence for sentence in sentences}


@cache
def training_sentences(corpora: Path) -> list[tuple[Sentence, list[str] | None]]:
    """The distinct sentences of the other articles, each with its UPOS if UDTB's train split has it."""
    held_out = [Counter(keys) for split in ("dev", "test") for keys in _udtb(corpora, split)]
    holders = defaultdict(list)
    for number, keys in enumerate(held_out):
        for key in keys:
            holders[key].append(number)

    @cache
    def is_held_out(keys: tuple[str, ...]) -> bool:
        counts = Counter(keys)
        # A match must share one of any words that make up more than a fifth of the sentence, so the rarest will do.
        rarest = sorted(keys, key=lambda key: len(holders[key]))[: int(len(keys) * (1 - _SAME_SENTENCE)) + 2]
        return any(
            (counts & held_out[number]).total() >= _SAME_SENTENCE * max(len(keys), held_out[number].total())
            for number in {number for key in rarest for number in holders[key]}
        )

    tags = _udtb(corpora, "train")
    kept: dict[tuple[str, ...], Sentence] = {}
    for sentences in _by_article(corpora).values():
        by_keys = {keys_of([word.form for word in sentence]): sentence for sentence in dict.fromkeys(sentences)}
        if not any(map(is_held_out, by_keys)):
            kept |= by_keys
    return [(sentence, tags.get(keys)) for keys, sentence in kept.items()]


def with_upos(corpora: Path) -> list[tuple[Sentence, list[str]]]:
    """Where UDTB's train split lacks a sentence, a word gets the UPOS that it, or else its own tag, has there."""
    sentences = training_sentences(corpora)
    seen: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for sentence, tags in sentences:
        for word, key, tag in zip(sentence, keys_of([word.form for word in sentence]), tags or (), strict=False):
            seen[word.xpos, key][tag] += 1
            seen[word.xpos, ""][tag] += 1

    def likeliest(sentence: Sentence) -> list[str]:
        keys = keys_of([word.form for word in sentence])
        counts = (seen[word.xpos, key] or seen[word.xpos, ""] for word, key in zip(sentence, keys, strict=True))
        return [each.most_common(1)[0][0] if each else "X" for each in counts]

    return [(sentence, tags or likeliest(sentence)) for sentence, tags in sentences]


def universal_features(word: Word) -> dict[str, str]:
    """As far as they bear on the choice among a word's readings."""
    features = {
        "Gender": _GENDERS.get(word.gender),
        "Number": _NUMBERS.get(word.number),
        "Case": _CASES.get(word.case),
        "Person": word.person[0] if word.person[:1].isdigit() else None,
        "Polite": "Form" if word.person.endswith("h") else None,
        "AdpType": "Post" if word.category in ("psp", "nst") else None,
        "Voice": _VOICES.get(word.voice) if word.xpos == "VM" else None,
    }
    if word.xpos in ("VM", "VAUX"):
        features |= parse_features(_MARKERS.get(word.marker.strip("1"), "_"))
    return {name: value for name, value in features.items() if value}
