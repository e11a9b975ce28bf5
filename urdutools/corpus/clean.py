"""Finds the posts that repeat an earlier one, are very short or are not in Urdu."""

from collections.abc import Collection

import numpy as np

from urdutools.arrays.hashing import mix
from urdutools.arrays.types import Array, Codes, Index, Mask
from urdutools.arrays.vocabulary import TypeCache
from urdutools.languages.identifier import LANGUAGES, LATIN, Identifier, main_languages
from urdutools.models.attributes import Words
from urdutools.script.shapes import SHAPE_NAMES
from urdutools.stages.tokenize import Tokenizer
from urdutools.tokens import Tokens, line_ends

DROPPED_LANGUAGES = tuple(name for name in LANGUAGES if name != "urdu")
# Urdu borrows English terms and whole titles in their own letters, so a bare majority of Latin words is not enough.
_MOST_LATIN_SHARE = 2 / 3

# Two posts are the same if they differ only in markers, and in tokens of other shapes than these.
_CONTENT_SHAPES = [SHAPE_NAMES.index(name) for name in ("word", "latin", "capitalized", "number", "hashtag")]
_MARKERS = ("RT", "RP")
_KEPT = 0  # The reason of a post that stays.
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


class Cleaner:
    def __init__(self, least_words: int, kept_languages: Collection[str] = ()) -> None:
        dropped_languages = [name for name in DROPPED_LANGUAGES if name not in kept_languages]
        self.reasons = ["", *dropped_languages, "short", "duplicate"]
        self._language_reasons = np.array(
            [self.reasons.index(name) if name in self.reasons else _KEPT for name in LANGUAGES]
        )
        self._identifier = Identifier()
        self._least_words = least_words
        self._seen = Seen()
        self._tokenizer = Tokenizer(lines=True)
        self._cache = TypeCache(self._describe)

    def __call__(self, text: bytes, first_lines: Index) -> Index:
        """Each post's index into `reasons`. Post `i` is the lines from `first_lines[i]` up to the next."""
        post_count = len(first_lines) - 1
        tokens = self._tokenizer(text)
        posts = _post_of_each_token(tokens, first_lines)
        content_hashes, is_word = self._cache.values(tokens.forms).T

        words = is_word.nonzero()[0]
        languages = self._identifier(tokens.forms, tokens.bounds).take(words)
        reasons = self._language_reasons.take(_post_languages(languages, posts.take(words), post_count))
        word_counts = np.bincount(posts, is_word, post_count)
        reasons[word_counts < self._least_words] = self.reasons.index("short")

        post_hashes = _hash_posts(posts, content_hashes, post_count)
        candidates = ((reasons == _KEPT) & (post_hashes > 0)).nonzero()[0]
        is_repeated = self._seen.add(post_hashes.take(candidates))
        reasons[candidates[is_repeated]] = self.reasons.index("duplicate")
        return reasons

    def _describe(self, forms: list[str]) -> tuple[Array, Index]:
        """(forms, 2): a form's hash if it is content, and whether it is a word."""
        words = Words(forms, "urdu")
        is_content = np.isin(words.shapes, _CONTENT_SHAPES) & ~np.isin(words.keys, _MARKERS)
        is_word = (words.is_word & is_content).astype(np.uint64)
        rows = np.stack((words.hashes * is_content, is_word), axis=1)
        return rows, np.ones(len(forms), np.intp)


def _post_languages(languages: Array, posts: Index, post_count: int) -> Index:
    """Each post's index into LANGUAGES, from the language and the post of each word."""
    is_latin = languages == LATIN
    main = main_languages(languages[~is_latin], posts[~is_latin], post_count)
    latin_counts = np.bincount(posts[is_latin], minlength=post_count)
    word_counts = np.bincount(posts, minlength=post_count)
    return np.where(latin_counts > _MOST_LATIN_SHARE * word_counts, LATIN, main)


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
