"""Finds the posts that repeat an earlier one, are very short or are in a neighbouring language."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from urdutools.arrays.hashing import mix
from urdutools.arrays.types import Array, Codes, Index, Mask
from urdutools.arrays.vocabulary import TypeCache
from urdutools.models.attributes import Words
from urdutools.script.keys import fold
from urdutools.script.shapes import SHAPE_NAMES
from urdutools.stages.tokenize import Tokenizer
from urdutools.streams.reader import read_lines
from urdutools.tokens import Tokens, line_ends

LANGUAGES = Path(__file__).parents[1] / "data/languages.txt"

# Two posts are the same if they differ only in markers, and in tokens of other shapes than these.
_CONTENT_SHAPES = [SHAPE_NAMES.index(name) for name in ("word", "latin", "capitalized", "number", "hashtag")]
_MARKERS = ("RT", "RP")
_LEAST_VOTES = 2  # Words that must speak for another language, besides being more than speak for Urdu.
_KEPT = 0  # The reason of a post that stays. Urdu is language 0, so a post's language is also its reason.
# Each run of hashes is more than this many times as long as the next, so that there are few to search.
_RUN_RATIO = 2


class Seen:
    """A set of hashes at eight bytes each: sorted runs, which merge as they come to be of like size."""

    def __init__(self) -> None:
        self._runs: list[Codes] = []

    def add(self, hashes: Codes) -> Mask:
        """Whether each was there already, or came earlier among these."""
        fresh, first_places = np.unique(hashes, return_index=True)
        for run in self._runs:
            is_absent = run.take(run.searchsorted(fresh), mode="clip") != fresh
            fresh = fresh[is_absent]
            first_places = first_places[is_absent]
        if len(fresh):
            self._add_run(fresh)
        repeated = np.ones(len(hashes), bool)
        repeated[first_places] = False
        return repeated

    def _add_run(self, run: Codes) -> None:
        while self._runs and len(self._runs[-1]) <= _RUN_RATIO * len(run):
            run = np.concatenate((run, self._runs.pop()))
            run.sort(kind="stable")  # Which merges sorted runs in linear time.
        self._runs.append(run)


class _Language(NamedTuple):
    """What gives a language away."""

    name: str
    letters: frozenset[str]
    words: set[str]  # Keys, and after `=` the forms that count only in that very spelling.

    def is_shown_by(self, forms: list[str], keys: list[str]) -> list[bool]:
        return [
            key in self.words or f"={form}" in self.words or not self.letters.isdisjoint(form)
            for form, key in zip(forms, keys, strict=True)
        ]


def _read_languages() -> list[_Language]:
    languages = []
    for _, line in read_lines(str(LANGUAGES)):
        if line.startswith("#"):
            continue
        name, letters, *words = line.split()
        keys = fold([word for word in words if not word.startswith("=")])
        languages.append(_Language(name, frozenset(letters.strip("-")), {*words, *keys}))
    return languages


class Cleaner:
    def __init__(self, least_words: int) -> None:
        self._languages = _read_languages()
        other_languages = [language.name for language in self._languages[1:]]
        self.reasons = ["", *other_languages, "short", "duplicate"]
        self._least_words = least_words
        self._seen = Seen()
        self._tokenizer = Tokenizer(lines=True)
        self._cache = TypeCache(self._describe)

    def __call__(self, text: bytes, first_lines: Index) -> Index:
        """Each post's index into `reasons`. Post `i` is the lines from `first_lines[i]` up to the next."""
        post_count = len(first_lines) - 1
        tokens = self._tokenizer(text)
        posts = _post_of_each_token(tokens, first_lines)
        content_hashes, is_word, language_bits = self._cache.values(tokens.forms).T

        reasons = self._vote_on_language(posts, language_bits, post_count)
        word_counts = np.bincount(posts, is_word, post_count)
        reasons[word_counts < self._least_words] = self.reasons.index("short")

        post_hashes = _hash_posts(posts, content_hashes, post_count)
        candidates = ((reasons == _KEPT) & (post_hashes > 0)).nonzero()[0]
        is_repeated = self._seen.add(post_hashes.take(candidates))
        reasons[candidates[is_repeated]] = self.reasons.index("duplicate")
        return reasons

    def _describe(self, forms: list[str]) -> tuple[Array, Index]:
        """(forms, 3): a form's hash if it is content, whether it is a word, and a bit for each language it shows."""
        words = Words(forms, "urdu")
        language_bits = np.zeros(len(forms), np.uint64)
        for bit, language in enumerate(self._languages):
            language_bits |= np.array(language.is_shown_by(forms, words.keys), np.uint64) << np.uint64(bit)
        is_content = np.isin(words.shapes, _CONTENT_SHAPES) & ~np.isin(words.keys, _MARKERS)
        is_word = (words.is_word & is_content).astype(np.uint64)
        rows = np.stack((words.hashes * is_content, is_word, language_bits), axis=1)
        return rows, np.ones(len(forms), np.intp)

    def _vote_on_language(self, posts: Index, language_bits: Codes, post_count: int) -> Index:
        """Each post's language. Urdu wins a tie."""
        votes = np.empty((len(self._languages), post_count))
        for bit in range(len(self._languages)):
            shows_language = (language_bits >> np.uint64(bit)) & 1
            votes[bit] = np.bincount(posts, shows_language, post_count)
        return np.where(votes.max(axis=0) >= _LEAST_VOTES, votes.argmax(axis=0), _KEPT)


def _post_of_each_token(tokens: Tokens, first_lines: Index) -> Index:
    """Each sentence of the tokens is one line."""
    sentence_starts = tokens.starts.take(tokens.bounds[:-1])
    lines = line_ends(tokens.data).searchsorted(sentence_starts)
    posts = first_lines.searchsorted(lines, "right") - 1
    return posts.repeat(tokens.sizes)


def _hash_posts(posts: Index, content_hashes: Codes, post_count: int) -> Codes:
    """A hash of each post's content tokens and their order, or 0 if it has none."""
    is_content = content_hashes > 0
    posts = posts[is_content]
    token_hashes = mix(content_hashes[is_content], np.zeros(1))
    first_tokens = posts.searchsorted(np.arange(post_count))
    places = np.arange(len(posts)) - first_tokens.take(posts)
    post_hashes = np.zeros(post_count, np.uint64)
    np.add.at(post_hashes, posts, mix(token_hashes, places))
    return post_hashes
