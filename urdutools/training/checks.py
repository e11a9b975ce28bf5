"""Refuses settings that would be ignored, or that would give a model that does harm."""

import re

from urdutools.corpus.corpus import Corpus, check_same_tagset
from urdutools.errors import InputError, OptionError
from urdutools.formats.table import CONLLU_FIELDS
from urdutools.training.settings import Settings

MAX_LABELS = 3000
_TAG_FIELDS = ("upos", "xpos", "feats", "deprel")
_TEXT_KEYS = ("spaceafter", "spacesafter", "spacesbefore", "tokenrange", "correctform")  # They rebuild the text.


def checked_field(name: str, corpus: Corpus) -> str:
    """The CoNLL-U field or MISC key that a user names, as it is written."""
    lowered = name.lower()
    if lowered in _TAG_FIELDS or (lowered == "lemma" and corpus.lemmas):
        return lowered
    if lowered == "lemma":
        raise OptionError("--field lemma needs lemmas to learn; name their column with --lemmas")
    if lowered in (*CONLLU_FIELDS, *_TEXT_KEYS) or not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name):
        raise OptionError(f"--field {name} cannot hold tags; give {', '.join(_TAG_FIELDS)}, or a MISC key such as NER")
    return "NER" if lowered == "ner" else name


def check_training(corpus: Corpus, labels: list[str], settings: Settings) -> None:
    check_same_tagset(corpus, settings.dev)
    if settings.silver and (strange := set(settings.silver.labels) - set(labels)):
        raise InputError(f"has the tag {min(strange)}, which the corpus lacks", ", ".join(settings.silver.sources))
    if len(labels) > MAX_LABELS:
        cause = f"has {len(labels)} different tags, over the limit of {MAX_LABELS}; check --column"
        raise InputError(cause, ", ".join(corpus.sources))
    if settings.silver and settings.decompose != "none":
        raise OptionError("--silver needs --decompose none")
    if settings.voting and settings.decompose == "none":
        raise OptionError("--voting needs --decompose single, pair or triple")
