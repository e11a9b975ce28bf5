"""Fast tools for Urdu text: normalize, tokenize, segment and tag."""

from typing import TYPE_CHECKING

from urdutools.errors import InputError, OptionError, UrduToolsError
from urdutools.forking import starting

if TYPE_CHECKING:
    from urdutools.api import Pipeline, Sentence, Tagger, analyse, normalize, segment, tokenize
    from urdutools.grammar.features import Reading

__version__ = "0.2.0"
__all__ = [
    "InputError",
    "OptionError",
    "Pipeline",
    "Reading",
    "Sentence",
    "Tagger",
    "UrduToolsError",
    "analyse",
    "normalize",
    "segment",
    "tokenize",
]


def __getattr__(name: str) -> object:
    """Imports the API on first use, so that a command loads only what it needs."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    with starting:
        from urdutools import api

    globals()[name] = getattr(api, name)
    return globals()[name]
