"""Builds the weights of the language identifier.

Each language has a model of its words: their counts, smoothed by a model of letter trigrams. A score is the
logarithm of the ratio of a language's probability to Urdu's.
"""

import sys
import tempfile
import unicodedata
from collections import Counter
from pathlib import Path

import numpy as np
import regex

from recipes.data.languages import PASSAGE, PINNED, URDU_FILES, lines_of, makhzan
from recipes.models.floors import shortfalls
from urdutools.arrays.types import Array, Index
from urdutools.languages.scores import (
    BUNDLED_WEIGHTS,
    MOST_SCORE,
    NAT,
    NEIGHBOURS,
    SYMBOL_BITS,
    Kind,
    Skeletons,
    Weights,
    trigram_hashes,
)
from urdutools.script import letters

LISTS = Path(__file__).parents[1] / "data/languages.txt"

_SYMBOLS = 1 << SYMBOL_BITS
_PATTERNS = {  # A later one outranks an earlier one.
    Kind.PAUSE: r"[\pP--[#@_%]]",
    Kind.STOP: rf"[{letters.FULL_STOP}{letters.QUESTION_MARK}.?!\N{{HORIZONTAL ELLIPSIS}}\p{{Pd}}]",
    Kind.OTHER_SCRIPT: r"[\pL--\p{Arabic}--\p{Common}]",
    Kind.LATIN: r"[\pL&&\p{Latin}]",
    Kind.DEVANAGARI: r"[\pL&&\p{Devanagari}]",
    Kind.IGNORED: r"[\pM\p{Cf} \N{ARABIC TATWEEL}\N{ARABIC SMALL WAW}\N{ARABIC SMALL YEH}]",
    Kind.EDGE: r"\n",
}
_SAME_LETTER = letters.LOOK_ALIKES | {
    letters.ARABIC_HEH: letters.HEH,
    letters.ASPIRATE_HEH: letters.HEH,
    "\N{ARABIC LETTER HEH WITH YEH ABOVE}": letters.HEH,
    "\N{ARABIC LETTER HEH GOAL WITH HAMZA ABOVE}": letters.HEH,
    "\N{ARABIC LETTER ALEF WASLA}": letters.ALEF,
}
_WORD = regex.compile(r"[\pL&&\p{Arabic}][[\pL&&\p{Arabic}]\pM\N{ARABIC TATWEEL}\u200c]*", regex.V1)
# An Arabic keyboard lacks these two letters. This share of the Urdu is counted as if typed without them.
_ARABIC_KEYBOARD = str.maketrans(
    {letters.BARI_YEH: letters.YEH, "\N{ARABIC LETTER NOON GHUNNA}": "\N{ARABIC LETTER NOON}"}
)
_KEYBOARD_SHARE = 0.1

_DISCOUNT = 0.75  # What each count gives up to the shorter context, as is usual.
_LISTED_WORDS = 35_000  # With the trigrams, as many as fit in a megabyte.
_FEWEST_TRIGRAMS = 3
# In nats. Small corpora give flat models, which would claim Urdu's rare words and names unless each word paid this.
# Persian would claim the lines of Urdu verse that are made of its words.
_HANDICAPS = {"punjabi": 0.5, "persian": 1.5, "kashmiri": 1.5, "balochi": 1.5, "brahui": 1.5, "torwali": 1.5}
# In nats, for the languages that are known only from LISTS.
_OWN_LETTER = 8
_URDU_WORD = -5
_OWN_WORD_SHARE = 0.01  # Of such a language's text, what each of its listed words is taken to make up.


def make_alphabet() -> Array:
    """Each code point's symbol. The last, which stands for all higher ones too, is neutral."""
    characters = "".join(map(chr, range(1 << 16)))
    alphabet = np.full(len(characters), Kind.NEUTRAL, np.uint8)
    for kind, pattern in _PATTERNS.items():
        alphabet[[ord(each) for each in regex.findall(pattern, characters, regex.V1)]] = kind
    symbols: dict[str, int] = {}
    for character in regex.findall(
        r"[[\p{Lo}&&\p{Arabic}]\N{ARABIC SIGN SINDHI AMPERSAND}\N{ARABIC SIGN SINDHI POSTPOSITION MEN}]",
        characters,
        regex.V1,
    ):
        letter = unicodedata.normalize("NFKC", character)[0]
        if character in letters.HONORIFIC_LIGATURES or letter in " \N{ARABIC TATWEEL}":
            continue
        symbol = symbols.setdefault(_SAME_LETTER.get(letter, letter), Kind.WORD + len(symbols))
        alphabet[ord(character)] = min(symbol, _SYMBOLS - 1)
    return alphabet


def count_words(text: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    for chunk, count in Counter(text.split()).items():
        for word in _WORD.findall(unicodedata.normalize("NFKC", chunk)):
            counts[word] += count
    return counts


def training_counts(corpora: Path) -> dict[str, Counter[str]]:
    marked = makhzan(corpora, "train")
    texts = {name: lines_of(corpora, name, "train") for name in PINNED}
    for code, name in (("ar", "arabic"), ("fa", "persian")):
        texts[name] += [passage for language, passage in PASSAGE.findall(marked) if language == code]
    urdu = [line for name in URDU_FILES for line in lines_of(corpora, name, "train")]
    texts["urdu"] = urdu + PASSAGE.sub(" ", marked).split("\n")
    counts = {name: count_words("\n".join(lines)) for name, lines in texts.items()}
    for word, count in list(counts["urdu"].items()):
        if (typed := word.translate(_ARABIC_KEYBOARD)) != word:
            counts["urdu"][typed] += int(count * _KEYBOARD_SHARE)
    return counts


def _smoothed(events: Index, counts: Array, shorter: Array) -> Array:
    """The probability of each n-gram's last symbol after the others, given that after a `shorter` context."""
    _, event_ids = np.unique(events, return_inverse=True)
    _, context_ids = np.unique(events >> SYMBOL_BITS, return_inverse=True)
    event_counts = np.bincount(event_ids, counts)
    event_contexts = np.zeros(len(event_counts), np.intp)
    event_contexts[event_ids] = context_ids
    totals = np.bincount(context_ids, counts).take(context_ids)
    spare = (_DISCOUNT * np.bincount(event_contexts, event_counts > 0)).take(context_ids) + 1
    return ((event_counts.take(event_ids) - _DISCOUNT).clip(0) + spare * shorter) / (totals + 1)


class WordModel:
    """A language's probabilities of the symbols, of some trigrams, and of some words."""

    def __init__(self, word_counts: Array, trigrams: Index, trigram_ids: Index, lengths: Index) -> None:
        counts = np.bincount(trigram_ids, (word_counts > 0).repeat(lengths))
        symbol_counts = np.bincount(trigrams % _SYMBOLS, counts, _SYMBOLS)
        # Smoothing in proportion to the corpus gives a letter that no language has the same odds in all.
        self.symbols = symbol_counts / symbol_counts.sum() + 1e-5
        bigrams = _smoothed(trigrams % _SYMBOLS**2, counts, self.symbols.take(trigrams % _SYMBOLS))
        self.trigrams = _smoothed(trigrams, counts, bigrams)
        spellings = np.exp(np.add.reduceat(np.log(self.trigrams).take(trigram_ids), lengths.cumsum() - lengths))
        self.unseen = _DISCOUNT * np.count_nonzero(word_counts) / word_counts.sum()
        self.words = (word_counts - _DISCOUNT).clip(0) / word_counts.sum() + self.unseen * spellings + 1e-300


def _quantized(nats: Array, most: int = np.iinfo(np.int8).max) -> Array:
    return np.rint(nats * NAT).clip(-most, most).astype(np.int8)


def fit(counts: dict[str, Counter[str]]) -> Weights:
    alphabet = make_alphabet()
    rows = [line.split() for line in LISTS.read_text("utf-8").splitlines() if not line.startswith("#")]
    own_letters = {name: alphabet[[ord(each) for each in own.strip("-")]] for name, own, *_ in rows}
    lists = {name: words for name, _, *words in rows}
    forms = sorted(set().union(*counts.values(), *lists.values()))
    skeletons = Skeletons(forms, alphabet)
    keys, words, form_ids = np.unique(skeletons.hashes(), return_index=True, return_inverse=True)
    ids = dict(zip(forms, form_ids.tolist(), strict=True))
    listed = {name: [ids[form] for form in each] for name, each in lists.items()}
    word_counts = {name: np.bincount(form_ids, [each[form] for form in forms]) for name, each in counts.items()}

    all_trigrams, lengths = skeletons.trigrams(words)
    trigrams, trigram_ids, trigram_counts = np.unique(all_trigrams, return_inverse=True, return_counts=True)
    models = {name: WordModel(each, trigrams, trigram_ids, lengths) for name, each in word_counts.items()}
    urdu = models["urdu"]

    # The rows of the trigrams, and then those of the symbols.
    last_symbols = np.append(trigrams % _SYMBOLS, np.arange(_SYMBOLS))
    letter_odds = np.zeros((len(last_symbols), len(NEIGHBOURS)))
    word_odds = np.zeros((len(keys), len(NEIGHBOURS)))
    for column, name in enumerate(NEIGHBOURS):
        each_word = -_HANDICAPS.get(name, 0)
        if model := models.get(name):
            word_odds[:, column] = np.log(model.words / urdu.words) + each_word
            letter_odds[:, column] = np.log(np.append(model.trigrams / urdu.trigrams, model.symbols / urdu.symbols))
            # A small corpus leaves more words unseen, which says little about the language: hence the limit.
            each_word += min(np.log(model.unseen / urdu.unseen), 1)
        else:
            letter_odds[:, column] = _OWN_LETTER * np.isin(last_symbols, own_letters[name])
            word_odds[:, column] = np.add.reduceat(letter_odds[trigram_ids, column], lengths.cumsum() - lengths)
            word_odds[:, column] += each_word
            word_odds[listed["urdu"], column] = _URDU_WORD
            word_odds[listed[name], column] = np.log(_OWN_WORD_SHARE / urdu.words[listed[name]])
        letter_odds[last_symbols == Kind.EDGE, column] += each_word
    word_odds[listed["formulas"]] = word_odds[listed["formulas"]].clip(max=0)
    word_scores = _quantized(word_odds, MOST_SCORE)

    common = (trigram_counts >= _FEWEST_TRIGRAMS).nonzero()[0]
    common = common[trigram_hashes(trigrams[common]).argsort()]
    trigram_scores = _quantized(np.concatenate((letter_odds[common], letter_odds[len(trigrams) :])))
    weights = Weights(alphabet, keys, word_scores, trigram_hashes(trigrams[common]), trigram_scores)

    # The words worth listing are the common ones that their trigrams misjudge.
    guesses = weights.by_trigrams(skeletons, words).clip(-MOST_SCORE, MOST_SCORE)
    worth = np.abs(guesses - word_scores).max(axis=1) * sum(word_counts.values())
    worth[[word for each in listed.values() for word in each]] = np.inf
    kept = np.sort(worth.argsort(kind="stable")[-_LISTED_WORDS:])
    return Weights(alphabet, keys[kept], word_scores[kept], weights.trigram_keys, trigram_scores)


def main(corpora: Path) -> None:
    weights = fit(training_counts(corpora))
    with tempfile.TemporaryDirectory() as folder:
        candidate = Path(folder, BUNDLED_WEIGHTS.name)
        np.savez(candidate, **vars(weights))
        if faults := shortfalls("languages", corpora, str(candidate)):
            raise SystemExit(f"the bundled weights are kept, as the new ones fall short: {'; '.join(faults)}")
        BUNDLED_WEIGHTS.write_bytes(candidate.read_bytes())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
